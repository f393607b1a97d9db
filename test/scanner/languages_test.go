//go:build cgo

package scanner_test

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	scanner "github.com/evcatalog/evcatalog/internal/scan"
	"github.com/evcatalog/evcatalog/test/synthetic"
)

var objectFixtures = []string{
	"symfony_publishing", "symfony_handlers", "symfony_doubts", "symfony_functions",
	"spring_topology", "spring_publishing", "spring_listeners", "spring_java21", "spring_system",
}

func TestPHPAndJavaNeedNoGoCommandAndTakeWindowsFiles(t *testing.T) {
	t.Setenv("PATH", "")
	for _, name := range objectFixtures {
		t.Run(name, func(t *testing.T) {
			archive := fixture(t, name)
			dir := write(t, archive)
			for _, f := range txtar.Parse([]byte(archive)).Files {
				if err := os.WriteFile(filepath.Join(dir, f.Name), []byte("\ufeff"+strings.ReplaceAll(string(f.Data), "\n", "\r\n")), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			verify(t, archive, scan(t, dir))
		})
	}
}

func TestSecretsReachNoFact(t *testing.T) {
	found := scanFacts(t, `-- php/.env --
DSN='amqp://user:s3cret/s3cret?s3cret@mq/%2f/events?password=s3cret'
OTHER=amqp://user:pa$s3cret%s3cret%@mq
-- php/config/packages/messenger.yaml --
framework: {messenger: {transports: {a: '%env(DSN)%', b: {dsn: '%env(resolve:OTHER)%', options: {password: s3cret, exchange: {name: '%env(DSN)%'}}}}}}
-- php/config/packages/broken.yaml --
password: *s3cret
-- php/src/Empty.php --
-- java/src/main/resources/application.properties --
app.key=s3cret
-- java/src/main/java/App.java --
import org.springframework.amqp.rabbit.core.RabbitTemplate;
@Component class App {
    @Value("${app.key}") String key;
    @Value("${other:s3cret}") String other;
    @Autowired RabbitTemplate rabbit;
    public void run() {
        rabbit.convertAndSend("events", "sent", key, m -> {
            m.getMessageProperties().setHeader("a", key);
            m.getMessageProperties().setHeader("b", "Bearer " + other);
            m.getMessageProperties().setHeader("X-Api-Key", "s3cret");
            m.getMessageProperties().setHeader("version", "2");
            return m;
        });
    }
}
`, scanner.Options{})
	text, _ := json.Marshal(found)
	if len(found.Services) != 2 || strings.Contains(string(text), "s3cret") || !strings.Contains(string(text), `"path":"version","value":"2"`) {
		t.Errorf("%s", text)
	}
}

func TestLinksOutOfTheRootsAreNotRead(t *testing.T) {
	dir := write(t, `-- app/config/packages/messenger.yaml --
framework: {messenger: {transports: {a: {dsn: 'amqp://mq', options: {exchange: {name: !php/const Keys::NAME}}}}}}
-- app/src/Empty.php --
-- outside/Keys.php --
<?php class Keys { const NAME = 'outside'; }
`)
	if err := os.Symlink(filepath.Join(dir, "outside/Keys.php"), filepath.Join(dir, "app/src/Keys.php")); err != nil {
		t.Skip(err)
	}
	for root, want := range map[string]string{"": "outside", "app": "{Keys.NAME}"} {
		if c := scan(t, filepath.Join(dir, root)); c.Bindings[0].Exchange != want {
			t.Errorf("scanning %q gives the exchange %s, not %s", root, c.Bindings[0].Exchange, want)
		}
	}
}

func TestMixedExample(t *testing.T) {
	c := scan(t, "../../examples/mixed")
	var got []string
	for _, e := range c.Events {
		for _, d := range e.Deliveries {
			got = append(got, strings.Join([]string{e.Publishers[0].Service, e.Key, d.Service, string(d.Verdict)}, " "))
		}
	}
	want := []string{
		"orders order.paid billing handled", "orders order.paid loyalty handled", "orders order.paid reports handled", "orders order.paid shipping handled",
		"orders order.placed billing handled", "orders order.placed mailer handled", "orders order.placed reports handled",
		"orders order.placed shipping ignored",
		"orders order.refunded billing unhandled", "orders order.refunded loyalty handled", "orders order.refunded shipping ignored",
		"shipping shipment.sent mailer handled",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s", strings.Join(got, "\n"))
	}
	paid, fields := c.Events[0], map[string][]facts.TypeField{}
	for _, described := range c.Types {
		fields[described.ID] = described.Fields
	}
	amount := facts.TypeField{Name: "amount", JSON: "amount", Type: "int", Kind: "integer", Doc: "In the currency's smallest unit."}
	if paid.Doc != "The payment has been captured." || !slices.Contains(fields[paid.Publishers[0].Payloads[0]], amount) {
		t.Errorf("doc %q, fields %+v", paid.Doc, fields)
	}
}

func TestOneServiceAloneHasTheSameFacts(t *testing.T) {
	keys := func(dir string) (found []string) {
		all, err := scanner.Scan(t.Context(), []string{dir}, scanner.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range all.Constants {
			found = append(found, c.Value)
		}
		billing := all.Services[slices.IndexFunc(all.Services, func(s facts.Service) bool { return s.Name == "billing" })]
		for _, b := range billing.Consumers[0].Dispatch.Branches {
			if b.Verdict == facts.Handled {
				found = append(found, b.When.Values[0].Text)
			}
		}
		return found
	}
	if alone, together := keys("../../examples/mixed/billing"), keys("../../examples/mixed"); len(alone) != 5 || !slices.Equal(alone, together) {
		t.Errorf("alone %q, together %q", alone, together)
	}
}

// FuzzObjectLanguages replaces one file of a fixture, which takes in every parser and the evaluator.
func FuzzObjectLanguages(f *testing.F) {
	var archives []string
	var names [][2]string
	for _, name := range objectFixtures {
		archives = append(archives, fixture(f, name))
		for _, file := range txtar.Parse([]byte(fixture(f, name))).Files {
			f.Add(uint(len(names)), string(file.Data[:len(file.Data)*2/3]))
			names = append(names, [2]string{archives[len(archives)-1], file.Name})
		}
	}
	for i, name := range names {
		f.Add(uint(i), map[string]string{
			".php": "<?php class A extends A { const X = self::X . A::X; function __invoke(A $a) { while (true) { $a = [$a, $a]; $this($a); } } } " +
				strings.Repeat("[", 2000),
			".java": "import org.springframework.amqp.*; @Component class A extends A.B { static final String X = X + X; " +
				"@Bean Queue q(Queue q) { return q(q(q)); } }",
			".yaml": "a: &a [*a, *a]\nb: &b {<<: *b}\nparameters: {region: '%region%%region%'}",
			".yml":  "app: &a {queue: '${app.queue}${app.queue}', x: *a, y: *a}",
		}[filepath.Ext(name[1])])
	}
	f.Fuzz(func(t *testing.T, which uint, text string) {
		name := names[which%uint(len(names))]
		dir := write(t, name[0])
		err := os.WriteFile(filepath.Join(dir, name[1]), []byte(text), 0o666)
		first, firstErr := scanner.Scan(t.Context(), []string{dir}, scanner.Options{})
		second, _ := scanner.Scan(t.Context(), []string{dir}, scanner.Options{})
		a, _ := json.Marshal(first)
		b, jsonErr := json.Marshal(second)
		if err = cmp.Or(err, firstErr, jsonErr); err != nil || string(a) != string(b) {
			t.Errorf("%v; two scans give\n%s\n%s", err, a, b)
		}
	})
}

// BenchmarkObjectLanguages checks 100,000 lines.
func BenchmarkObjectLanguages(b *testing.B) {
	const events = 100_000 / synthetic.ClassLines
	for name, generate := range map[string]func(string, int) error{
		"symfony": synthetic.WriteSymfony, "spring": synthetic.WriteSpring, "node": synthetic.WriteNode, "python": synthetic.WritePython,
	} {
		b.Run(name, func(b *testing.B) {
			dir := b.TempDir()
			if err := generate(dir, events); err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				if c := scan(b, dir); c.Summary.Handled != events {
					b.Fatalf("%+v", c.Summary)
				}
			}
		})
	}
}
