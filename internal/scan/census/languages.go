package census

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// language is where to look for the clients that no scanner reads.
type language struct {
	name string
	// read is set where a scanner reads the language, though not these clients.
	read bool
	// scripted is set where it passes over tools and examples, which are then not named either.
	scripted   bool
	extensions []string
	// manifests holds the names of the files that mark a project, or with a leading * their ends.
	manifests []string
	clients   []client
}

// client is a library. Either sign may be nil.
type client struct {
	name string
	// word is in every source file that imported matches.
	word               string
	imported, required func() *regexp.Regexp
	// readIfFound is set for one that a scanner reads, so that it is named only where nothing came of that.
	readIfFound bool
}

// sign is compiled on first use, as most scans need none.
func sign(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?m)" + pattern) })
}

func npm(name string) client {
	quoted := regexp.QuoteMeta(name)
	return byEither(name, name, `(?:from|require\(|import\(?)\s*['"](?:npm:)?`+quoted+`['"/]`, `"`+quoted+`"\s*:`)
}

func pypi(module string) client {
	name := strings.ReplaceAll(module, "_", "-")
	return byEither(name, module, `^\s*(?:from|import)\s+`+module+`\b`, `(?i)(?:^|["'])\s*`+strings.ReplaceAll(module, "_", "[-_]")+`\s*(?:[\[=<>~!"';]|$)`)
}

// byImport is a client that only source shows, because its package serves other brokers or other clients too.
func byImport(name, word, pattern string) client {
	return client{name: name, word: word, imported: sign(pattern)}
}

// read is for a client that a scanner reads.
func read(c client) client {
	c.readIfFound = true
	return c
}

func byEither(name, word, imported, required string) client {
	return client{name: name, word: word, imported: sign(imported), required: sign(required)}
}

func byManifest(name, pattern string) client { return client{name: name, required: sign(pattern)} }

func composer(name string) client { return byManifest(name, `"`+regexp.QuoteMeta(name)+`[\w/-]*"\s*:`) }

var (
	jvmManifests = []string{"pom.xml", "build.gradle", "build.gradle.kts", "build.sbt"}
	jvmClients   = []client{
		byImport("Spring AMQP", "springframework.amqp", `^import\s+org\.springframework\.amqp`),
		byImport("the Java client", "rabbit", `^import\s+[\w.]*rabbit`),
	}
	nodeClients = []client{
		npm("rabbitmq-client"), npm("@cloudamqp/amqp-client"),
		npm("rascal"), npm("amqp-ts"), npm("rabbot"), npm("foo-foo-mq"), npm("rabbitmq-stream-js-client"), npm("rabbitmq-amqp-js-client"),
		read(npm("@golevelup/nestjs-rabbitmq")), read(npm("amqp-connection-manager")), read(npm("amqplib")),
		read(byImport("Nest's RabbitMQ transport", "Transport.RMQ", `Transport\.RMQ`)),
	}
)

var languages = []*language{
	{
		name: "Node", read: true, scripted: true, extensions: []string{".js", ".mjs", ".cjs", ".ts", ".mts", ".cts"},
		manifests: []string{"package.json"}, clients: nodeClients,
	},
	{name: "Python", read: true, scripted: true, extensions: []string{".py"},
		manifests: []string{"pyproject.toml", "requirements.txt", "Pipfile", "setup.py"}, clients: []client{
			pypi("aioamqp"), pypi("amqpstorm"), pypi("rabbitpy"), pypi("nameko"), pypi("rstream"),
			byImport("Celery", "amqp", `(?i)broker\w*\s*=.*amqps?://`), byImport("Dramatiq", "RabbitmqBroker", `RabbitmqBroker\(`),
			read(pypi("aio_pika")), read(pypi("pika")), read(pypi("aiormq")), read(pypi("kombu")),
			read(byImport("FastStream", "faststream", `^\s*from\s+faststream\.rabbit`)),
		}},
	{name: "C#", extensions: []string{".cs", ".fs"}, manifests: []string{"*.csproj", "*.fsproj"}, clients: []client{
		byEither("MassTransit", "UsingRabbitMq", `\.UsingRabbitMq\(`, `"MassTransit\.RabbitMQ"`),
		byEither("EasyNetQ", "EasyNetQ", `using\s+EasyNetQ`, `"EasyNetQ`),
		byEither("RabbitMQ.Client", "RabbitMQ.", `(?:using|open)\s+RabbitMQ\.`, `(?i)PackageReference\s+Include="[\w.]*RabbitMQ[\w.]*"`),
	}},
	{name: "Ruby", extensions: []string{".rb"}, manifests: []string{"Gemfile", "*.gemspec"}, clients: []client{
		byEither("Bunny", "Bunny", `\bBunny\.(?:new|run)`, `^[^#\n]*['"]bunny['"]`),
		byManifest("Sneakers", `^[^#\n]*['"](?:sneakers|kicks)['"]`), byManifest("Hutch", `^[^#\n]*['"]hutch['"]`),
		byManifest("an AMQP gem", `^[^#\n]*['"](?:amqp|amqp-client|march_hare)['"]`),
	}},
	{name: "Rust", extensions: []string{".rs"}, manifests: []string{"Cargo.toml"}, clients: []client{
		byEither("lapin", "lapin", `\blapin::`, `^(?:deadpool-)?lapin\b`), byEither("amqprs", "amqprs", `\bamqprs::`, `^amqprs\b`),
		byManifest("an AMQP crate", `^(?:amiquip|rabbitmq-stream-client)\b`),
	}},
	{name: "C", extensions: []string{".c", ".h", ".cc", ".cpp", ".cxx", ".hpp"}, manifests: []string{"CMakeLists.txt", "Makefile", "meson.build"},
		clients: []client{
			byImport("rabbitmq-c", "amqp", `#\s*include\s*[<"](?:rabbitmq-c/)?amqp\.h`), byImport("AMQP-CPP", "amqpcpp", `#\s*include\s*[<"]amqpcpp`),
			byImport("SimpleAmqpClient", "SimpleAmqpClient", `#\s*include\s*[<"]SimpleAmqpClient`),
		}},
	{name: "Elixir", extensions: []string{".ex"}, manifests: []string{"mix.exs"}, clients: []client{
		byManifest("Broadway", `\{:broadway_rabbitmq,`), byEither("AMQP", "AMQP.", `\bAMQP\.(?:Basic|Connection)`, `\{:(?:amqp|tackle|gen_rmq),`),
	}},
	{name: "Erlang", manifests: []string{"rebar.config"}, clients: []client{byManifest("amqp_client", `\bamqp_client\b`)}},
	{name: "Dart", manifests: []string{"pubspec.yaml"}, clients: []client{byManifest("dart_amqp", `^\s+dart_amqp:`)}},
	{name: "Clojure", manifests: []string{"project.clj", "deps.edn"}, clients: []client{byManifest("Langohr", `novemberain/langohr`)}},
	{name: "Perl", extensions: []string{".pl", ".pm"}, manifests: []string{"cpanfile"}, clients: []client{
		byImport("an AMQP module", "Rabbit", `^\s*use\s+(?:Net|AnyEvent)::[\w:]*Rabbit`),
	}},
	{name: "Kotlin", extensions: []string{".kt"}, manifests: jvmManifests, clients: jvmClients},
	{name: "Scala", extensions: []string{".scala"}, manifests: jvmManifests, clients: jvmClients},
	{name: "Groovy", extensions: []string{".groovy"}, manifests: jvmManifests, clients: jvmClients},
	{name: "Java", read: true, extensions: []string{".java"}, manifests: jvmManifests, clients: []client{
		byManifest("SmallRye Messaging", `(?:quarkus|smallrye)[\w-]*messaging-rabbitmq`), byManifest("Camel", `camel-(?:spring-)?rabbitmq`),
		byImport("a channel of the Java client", "rabbitmq",
			`\.basicConsume\(|\.queueBind\(|import com\.rabbitmq\.client\.(?:ConnectionFactory|\*);[\s\S]*\.basicPublish\(`),
		byImport("a reactive client", "rabbitmq", `^import\s+(?:reactor|io\.vertx|io\.micronaut)\.rabbitmq`),
		byImport("the stream client", "rabbitmq", `^import\s+com\.rabbitmq\.(?:stream|client\.amqp)\.`),
		// Any class with the word in its name, outside org.springframework.
		{name: "a library that has no source here", word: "Rabbit", imported: sign(`^import\s+(?:[^o\s]|o[^r]|org\.[^s])[\w.]*Rabbit\w*;`), readIfFound: true},
	}},
	{name: "PHP", read: true, extensions: []string{".php", ".yaml", ".yml", ".neon"}, manifests: []string{"composer.json"}, clients: []client{
		composer("enqueue/amqp"), composer("bunny/bunny"), composer("swarrot/"),
		composer("jwage/phpamqplib"), composer("vladimir-yuldashev/laravel-queue-rabbitmq"), composer("bschmitt/laravel-amqp"),
		{name: "php-amqplib", word: "PhpAmqpLib", imported: sign(`PhpAmqpLib\\`), readIfFound: true},
		{name: "ext-amqp", word: "AMQP", imported: sign(`new \\?AMQP(?:Exchange|Queue)\(`), readIfFound: true},
	}},
}

func (l *language) isManifest(path string) bool {
	name := filepath.Base(path)
	return slices.ContainsFunc(l.manifests, func(manifest string) bool {
		return manifest == name || manifest[0] == '*' && strings.HasSuffix(name, manifest[1:])
	})
}

// languageOf gives the language of a source file or a manifest, or nil. Of those that share a manifest, it is the last.
func languageOf(path string) *language {
	extension := filepath.Ext(path)
	for _, l := range slices.Backward(languages) {
		if slices.Contains(l.extensions, extension) || l.isManifest(path) {
			return l
		}
	}
	return nil
}
