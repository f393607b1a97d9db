// Package symfony reads applications that use Symfony Messenger with its AMQP transport.
//
// Transports, routing and service tags come from the configuration of the prod
// environment. Publishes and handlers come from following the code, with the
// bus, envelopes and stamps modelled here.
//
// It also hosts PHP's own clients. An application without Symfony is read as one whose configuration is empty.
package symfony

import (
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/php"
	"github.com/evcatalog/evcatalog/internal/scan/php/amqp"
	"github.com/evcatalog/evcatalog/internal/scan/source"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/application"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/naming"
)

var (
	kernelConfig  = regexp.MustCompile(`^(.*)[/\\]config[/\\](packages[/\\][^/\\]+\.(ya?ml|php)|bundles\.php)$`)
	classicConfig = regexp.MustCompile(`^(.*)[/\\]app[/\\]config[/\\]config(_prod)?\.ya?ml$`)
	commentLine   = regexp.MustCompile(`(?m)^\s*(#|//|;).*$`)
	saysAMQP      = regexp.MustCompile(`(?i)amqp|rabbit|binding_keys|\bexchange\b['"]?\s*(:|=>)`)
)

// Find gives the Symfony applications in a tree that seem to use AMQP.
func Find(l *application.Loader) (apps []*application.Application) {
	var dirs []string
	packages := map[string]*manifest{}
	for _, path := range l.Files {
		switch {
		case filepath.Base(path) == "composer.json" && !inTests(l.Relative(path)):
			m := readManifest(l, filepath.Dir(path))
			packages[m.dir] = m
		case strings.Contains(path, "config") && kernelConfig.MatchString(path) && !inTests(l.Relative(path)):
			dirs = append(dirs, kernelConfig.FindStringSubmatch(path)[1])
		case strings.Contains(path, "config_prod") && classicConfig.MatchString(path) && !inTests(l.Relative(path)):
			dirs = append(dirs, classicConfig.FindStringSubmatch(path)[1])
		}
	}
	clients := clientUsers(l, packages)
	for dir := range clients {
		if !slices.ContainsFunc(dirs, func(kernel string) bool { return source.Within(dir, kernel) }) && !isRequired(packages[dir], packages) {
			dirs = append(dirs, dir)
		}
	}
	slices.Sort(dirs)
	dirs = slices.Compact(dirs)
	for _, dir := range dirs {
		p := &project{Loader: l, dir: dir, manifest: &manifest{dir: dir}, packages: packages, others: dirs}
		for above := dir; l.Scanned(above) && above != filepath.Dir(above); above = filepath.Dir(above) {
			if packages[above] != nil {
				p.manifest = packages[above]
				break
			}
		}
		client := cmp.Or(clients[dir], clients[p.manifest.dir])
		for name := range p.manifest.Require {
			for library, file := range clients {
				if packages[library] != nil && packages[library].Name == name {
					client = max(client, file)
				}
			}
		}
		p.usesClient = client != ""
		if evidence := cmp.Or(p.messengerConfig(), client); evidence != "" {
			apps = append(apps, p.application(evidence))
		}
	}
	return apps
}

var clientUse = regexp.MustCompile(`PhpAmqpLib\\|AMQP(?:Exchange|Queue)\(|(?m)^` + bundleKey + `:`)

// clientUsers gives a file that uses one of PHP's own clients, for each Composer package that has one. Code in no package is its folder's.
func clientUsers(l *application.Loader, packages map[string]*manifest) map[string]string {
	users := map[string]string{}
	for _, path := range l.Files {
		isBundleConfig := strings.Contains(path, "rabbit") && kernelConfig.MatchString(path) ||
			strings.Contains(path, "config.y") && classicConfig.MatchString(path)
		if extension := filepath.Ext(path); extension != ".php" && !isBundleConfig || inTests(l.Relative(path)) {
			continue
		}
		if text := l.Peek(path); (strings.Contains(text, "AMQP") || strings.Contains(text, bundleKey)) && clientUse.MatchString(text) {
			dir := filepath.Dir(path)
			for above := dir; l.Scanned(above) && above != filepath.Dir(above); above = filepath.Dir(above) {
				if packages[above] != nil {
					dir = above
					break
				}
			}
			users[dir] = cmp.Or(users[dir], path)
		}
	}
	return users
}

func isRequired(library *manifest, packages map[string]*manifest) bool {
	return library != nil && slices.ContainsFunc(slices.Collect(maps.Values(packages)), func(m *manifest) bool { return m.Require[library.Name] != "" })
}

var testFolder = regexp.MustCompile(`(?i)(^|/)(tests?|spec|features|fixtures)/|(^|/)var/cache/`)

func inTests(relative string) bool { return testFolder.MatchString(relative) }

// project is one application's folder.
type project struct {
	*application.Loader
	dir      string
	manifest *manifest
	// packages holds the Composer packages in the tree by folder, and others the folders of all applications.
	packages map[string]*manifest
	others   []string
	// uninstalled holds the contracts that it requires, and that are not on this machine.
	uninstalled []string
	// autoloaded holds the folders of its manifest. It is worked out on first use.
	autoloaded []string
	// usesClient is set where it reaches the broker by other means than Messenger.
	usesClient bool
}

// messengerConfig gives a file that configures Messenger, if anything also speaks of AMQP.
func (p *project) messengerConfig() (path string) {
	mentions := p.manifest.Require["symfony/amqp-messenger"] != "" || p.manifest.Require["ext-amqp"] != "" || p.manifest.Require["symfony/amqp-pack"] != ""
	for _, file := range p.configFiles() {
		if text := commentLine.ReplaceAllString(p.Peek(file), ""); strings.Contains(text, "messenger") || strings.Contains(text, "imports") {
			if mentions = mentions || saysAMQP.MatchString(text); path == "" || strings.Contains(filepath.Base(file), "messenger") {
				path = file
			}
		}
	}
	if path == "" || !mentions && !p.hasBrokerAddress() {
		return ""
	}
	return path
}

func (p *project) application(evidence string) *application.Application {
	module := p.manifest.Name
	if module == "" || strings.HasPrefix(module, "symfony/") {
		module = "app"
	}
	app := &application.Application{
		Program: naming.Program{Dir: p.Relative(p.dir), Module: filepath.Base(module)}, Language: php.Language, Framework: "Symfony", Manifest: evidence,
		Signs:   []string{`Component\Messenger`},
		Runtime: []string{"php", "composer"}, AlwaysComposed: true,
		Sinks: interpret.Sinks{
			Names:    []string{"dispatch", "send", "handle", "AmqpStamp", "TransportNamesStamp"},
			Anywhere: append([]string{"dispatchMessage"}, amqp.Sinks...), Packages: []string{`Symfony\Component\Messenger`},
		},
	}
	skipped := []string{"config", "var", "migrations", "templates", "public", "bin"}
	if p.usesClient { // a worker may be a plain script
		skipped, app.Signs = skipped[:4], append(app.Signs, "AMQP")
		app.Sinks.Anywhere = append(app.Sinks.Anywhere, "publish", "consume")
	}
	for _, path := range p.Under(p.dir) {
		first, _, _ := strings.Cut(filepath.ToSlash(path[len(p.dir)+1:]), "/")
		if !slices.Contains(skipped, first) && p.isOwn(path) {
			app.Sources = append(app.Sources, path)
		}
	}
	app.Sources = phpFiles(p.dir, app.Sources)
	app.Libraries = p.libraries(app.Sources)
	app.Uninstalled = p.uninstalled
	deployment := &deployment{project: p}
	app.Evaluate = func(r *application.Run) { read(r, p, deployment) }
	return app
}

// isOwn leaves out what belongs to another application or package within this one's folder.
func (p *project) isOwn(path string) bool {
	for dir := filepath.Dir(path); dir != p.dir; dir = filepath.Dir(dir) {
		if _, isApplication := slices.BinarySearch(p.others, dir); isApplication || p.packages[dir] != nil && !p.autoloadsFrom(dir) {
			return false
		}
	}
	return true
}

// autoloadsFrom reports whether the application's own manifest names a folder within a package, as that of a monorepo does.
func (p *project) autoloadsFrom(pkg string) bool {
	if p.autoloaded == nil {
		p.autoloaded = p.manifest.folders()
	}
	return slices.ContainsFunc(p.autoloaded, func(dir string) bool { return source.Within(pkg, dir) })
}

func phpFiles(dir string, all []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(path string) bool {
		relative := filepath.ToSlash(strings.TrimPrefix(path, dir))
		// Below src, a folder named Tests may well be the business; a test's own name is the surer sign.
		return filepath.Ext(path) != ".php" || strings.HasSuffix(path, "Test.php") && strings.Contains(relative, "/Tests/") ||
			!strings.HasPrefix(relative, "/src/") && inTests(relative)
	})
}

// manifest is a composer.json.
type manifest struct {
	Name     string
	Require  map[string]string
	Autoload struct {
		Namespaces map[string]json.RawMessage `json:"psr-4"`
	}
	Repositories json.RawMessage
	dir          string
}

func readManifest(l *application.Loader, dir string) *manifest {
	m, path := &manifest{dir: dir}, filepath.Join(dir, "composer.json")
	text := l.Peek(path)
	if err := json.Unmarshal([]byte(text), m); !json.Valid([]byte(text)) && err != nil && strings.Contains(text, "symfony/") {
		l.Report(facts.Problem{At: l.At(path, 0), Message: "composer.json is not valid JSON, so its packages were not read", Fix: "correct the file"})
	}
	return m
}

// folders gives where the package's namespaces are.
func (m *manifest) folders() (dirs []string) {
	for _, namespace := range slices.Sorted(maps.Keys(m.Autoload.Namespaces)) {
		relative := []string{""}
		if json.Unmarshal(m.Autoload.Namespaces[namespace], &relative[0]) != nil {
			_ = json.Unmarshal(m.Autoload.Namespaces[namespace], &relative) // anything else is Composer's to reject
		}
		for _, dir := range relative {
			dirs = append(dirs, filepath.Join(m.dir, dir))
		}
	}
	return dirs
}
