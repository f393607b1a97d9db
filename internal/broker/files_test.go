package broker

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/evcatalog/evcatalog/internal/model/topology"
)

// files holds texts by slash path.
type files map[string]string

// read writes the files to a new folder and reads one of them, or with "." all.
func (f files) read(t *testing.T, name string) (topology.Topology, error) {
	t.Helper()
	dir := t.TempDir()
	for path, text := range f {
		path = filepath.Join(dir, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	root, _ := filepath.EvalSymlinks(dir)
	return ReadFiles([]string{filepath.Join(dir, name)}, FileOptions{Root: root})
}

// expect reads the files and compares every item, with its position, to a line of want.
func (f files) expect(t *testing.T, name, want string) {
	t.Helper()
	read, err := f.read(t, name)
	if err != nil {
		t.Fatal(err)
	}
	if got := strings.Join(describe(read), "\n"); got != strings.TrimSpace(strings.ReplaceAll(want, "\t", "")) {
		t.Errorf("got:\n%s\nwant:%s", got, want)
	}
}

func describe(t topology.Topology) (lines []string) {
	add := func(origins []topology.Origin, arguments map[string]any, parts ...any) {
		if len(arguments) > 0 {
			text, _ := json.Marshal(arguments)
			parts = append(parts, string(text))
		}
		lines = append(lines, strings.Join(strings.Fields(origins[0].At.String()+" "+fmt.Sprintln(parts...)), " "))
	}
	for _, e := range t.Exchanges {
		add(e.Origins, e.Arguments, "exchange", e.Vhost, e.Name, e.Type)
	}
	for _, q := range t.Queues {
		add(q.Origins, q.Arguments, "queue", q.Vhost, q.Name, q.Type)
	}
	for _, b := range t.Bindings {
		add(b.Origins, b.Arguments, "bind", b.Vhost, b.Exchange, "->", b.To, b.Destination, b.Key)
	}
	for _, p := range t.Policies {
		add(p.Origins, p.Definition, "policy", p.Vhost, p.Name, p.Pattern, p.ApplyTo, p.Priority)
	}
	for _, l := range t.Links {
		add(l.Origins, nil, l.Kind, l.Name, l.From.Host, l.From.Vhost, l.From.Queue, "->", l.To.Host, l.To.Vhost, l.To.Exchange)
	}
	for _, p := range t.Unseen {
		lines = append(lines, p.At.String()+" ! "+p.Message)
	}
	return lines
}

var waysToSave = map[string]func(string) string{
	"byte-order mark": func(s string) string { return "\ufeff" + s },
	"CRLF":            func(s string) string { return strings.ReplaceAll(s+"\n", "\n", "\r\n") },
	"blank lines":     func(s string) string { return "\n\n" + strings.ReplaceAll(s, "\n", "\n\n") + "\n\n" },
	"PowerShell's UTF-16": func(s string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
		return encoded
	},
}

// itemsIn counts an export's items without the readers under test.
func itemsIn(text string) (count int) {
	var list []json.RawMessage
	var lists map[string]json.RawMessage
	if json.Unmarshal([]byte(text), &list) == nil {
		return len(list)
	} else if json.Unmarshal([]byte(text), &lists) != nil {
		return strings.Count(text, "\n") - strings.Count(text, "Listing") - 1
	}
	for _, name := range []string{"exchanges", "queues", "bindings", "policies", "parameters"} {
		if json.Unmarshal(lists[name], &list) == nil {
			count += len(list)
		}
	}
	return count
}

func TestRealExportsAreReadWholeHoweverSaved(t *testing.T) {
	paths, _ := filepath.Glob("testdata/exports/*")
	if len(paths) == 0 {
		t.Fatal("no exports")
	}
	for _, path := range paths {
		name := filepath.Base(path)
		t.Run(name, func(t *testing.T) {
			text, _ := os.ReadFile(path)
			clean, err := files{name: string(text)}.read(t, name)
			if strings.Contains(name, "consumers") {
				if err == nil || !strings.Contains(err.Error(), "holds no RabbitMQ topology") {
					t.Errorf("got %v, want a refusal", err)
				}
				return
			}
			if got, want := len(describe(clean)), itemsIn(string(text)); err != nil || got != want {
				t.Fatalf("read %d of %d items: %v", got, want, err)
			}
			for way, save := range waysToSave {
				if saved, err := (files{name: save(string(text))}).read(t, name); err != nil || !reflect.DeepEqual(Export(saved), Export(clean)) {
					t.Errorf("with %s it reads differently: %v", way, err)
				}
			}
			exported, _ := json.Marshal(Export(clean))
			if again, err := (files{name: string(exported)}).read(t, name); err != nil || !reflect.DeepEqual(Export(again), Export(clean)) {
				t.Errorf("its export reads differently: %v", err)
			}
			if strings.Contains(string(exported), "PASSWORD") {
				t.Error("its export holds a password")
			}
		})
	}
}

func TestListings(t *testing.T) {
	files{"b.txt": "$ for v in ...\nListing bindings for vhost a b...\nrouting_key\tdestination_name\tsource_name\nk\tq\tx\n" +
		"Listing bindings for vhost /...\nsource_name\tdestination_name\trouting_key\nfan\tq\n" +
		"Listing exchanges for vhost / ...\nname\ttype\nfan\tfanout\n" +
		"Timeout: 60.0 seconds ...\nListing queues for vhost / ...\nname\ttype\targuments\nq\tquorum\t[{<<\"x-delivery-limit\">>,long,5}]\n",
	}.expect(t, "b.txt", `
		b.txt:10 exchange / fan fanout
		b.txt:14 queue / q quorum {"x-delivery-limit":5}
		b.txt:4 bind a b x -> q k
		b.txt:7 bind / fan -> q`)
	files{"silent": "h\texchange\tq\tqueue\t\t[{\"x-match\",\"any\"},{\"on\",true},{\"n\",-1.5}]\n"}.expect(t, "silent",
		`silent:1 bind / h -> queue q {"n":-1.5,"on":true,"x-match":"any"}`)
	files{"b.tsv": "\"source_name\"\t\"destination_name\"\t\"routing_key\"\r---\t---\t---\r\"x\"\t\"q\"\t\"k\"\r"}.expect(t, "b.tsv", "b.tsv:3 bind / x -> q k")
	files{"b.csv": "Bindings;;\nSource_Name;Destination_Name;Routing_Key\nx;q;\"a;b\"\n;;\n"}.expect(t, "b.csv", "b.csv:3 bind / x -> q a;b")
}

func TestLinksKeepNoCredentials(t *testing.T) {
	for uri, want := range map[string]string{
		"amqp://u:s3cret@far/v":               "far v",
		"amqp://u:s3/c#r@et@far:5671":         "far:5671 /",
		"amqps://far/v?password=s3cret":       "far v",
		"amqps://far/v?password=s3@cret":      "another broker /",
		"amqp://u:s3cret":                     "another broker /",
		"u:s3cret@far":                        "another broker /",
		"amqp://":                             "/",
		"amqp://u:s3cret@127.0.0.1:5672/v":    "v",
		"amqp://u:s3cret@localhost:5673/next": "localhost:5673 next",
	} {
		text := `{"parameters": [{"component": "shovel", "name": "s", "value": {"src-uri": "amqp://localhost", "src-queue": "q", "dest-uri": "` + uri + `"}}]}`
		files{"d.json": text}.expect(t, "d.json", "d.json:1 shovel s / q -> "+want)
	}
}

func TestAFolderIsSearchedForTopologies(t *testing.T) {
	files{
		"rabbit/definitions.json":   `{"exchanges": [{"name": "x", "type": "topic"}]}`,
		"k8s/queue.yml":             "apiVersion: rabbitmq.com/v1beta1\nkind: Queue\nspec: {name: q}",
		"infra/main.tf":             `resource "rabbitmq_queue" "t" { name = "t" }`,
		"k8s/templates/deploy.yaml": "{{- if .Values.on }}\nkind: Deployment",
		"k8s/cluster.yaml":          "apiVersion: rabbitmq.com/v1beta1\nkind: RabbitmqCluster\nspec: {replicas: 3}",
		"tsconfig.json":             "{ // not JSON\n}",
		"function.json":             `{"bindings": [{"type": "httpTrigger"}]}`,
		"_site/catalog.json":        `{"version": 1, "summary": {}, "exchanges": [{"name": "stale"}]}`,
		".terraform/m/main.tf":      `resource "rabbitmq_queue" "hidden" { name = "hidden" }`,
	}.expect(t, ".", `
		rabbit/definitions.json:1 exchange / x topic
		k8s/queue.yml:1 queue / q
		infra/main.tf:1 queue / t`)
}

func TestPositionsHideWhereTheMachineKeepsAFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "d.json")
	if err := os.WriteFile(path, []byte(`{"queues": [{"name": "q"}]}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if read, err := ReadFiles([]string{path}, FileOptions{}); err != nil || !slices.Equal(describe(read), []string{"d.json:1 queue / q"}) {
		t.Errorf("got %q, %v", describe(read), err)
	}
}

func TestBadFilesAreRefusedWithLineAndCause(t *testing.T) {
	const queue = "apiVersion: rabbitmq.com/v1beta1\nkind: Queue\n"
	for _, c := range []struct{ name, text, want string }{
		{"d.json", "{\n\"queues\": [\n{\"name\": \"q\"},\n]}", "d.json:4: not valid JSON"},
		{"d.json", "{\n\"queues\": [{\"name\"", "d.json:2: not valid JSON"},
		{"d.json", "oops", "d.json:1: not valid JSON"},
		{"d.json", strings.Repeat("[", 20_000), "d.json:1: not valid JSON"},
		{"d.json", " \n", "d.json is empty"},
		{"d.json", `{"name": "a package"}`, "holds no RabbitMQ topology"},
		{"d.json", "{\n\"queues\": {}}", "d.json:2: queues must be a list"},
		{"d.json", "{\"queues\": [\n{\"name\": 7}]}", "d.json:2: name must not be a JSON number"},
		{"d.json", "{\"bindings\": [\n{\"source\": \"x\"}]}", "d.json:2: a binding needs a source and a destination"},
		{"d.json", "{\"users\": [\n{\"password\": ${PASSWORD:-s3cret}}]}", "d.json:2: ${ marks an unrendered template"},
		{"d.json", "{\"queues\": [\n{\"name\": \"${ENV}.orders\"}]}", "d.json:2: ${ENV} marks an unrendered template"},
		{"q.yaml", queue + "spec:\n\tname: q", "q.yaml:4: not valid YAML"},
		{"q.yaml", queue + "spec:\n  name: {{ .Values.name }}", "q.yaml:4: {{ marks an unrendered template"},
		{"q.yaml", "{{- range .Values.queues }}\n" + queue, "q.yaml:1: {{ marks an unrendered template"},
		{"q.yaml", queue + "spec:\n  name: \"{{ .Values.name }}\"", "q.yaml:1: {{ .Values.name }} marks an unrendered template"},
		{"q.yaml", queue + "spec:\n  durable: true", "q.yaml:1: this Queue has no spec.name"},
		{"q.yaml", queue + "spec:\n  name: 7", "q.yaml:1: spec.name must not be a number"},
		{"q.yaml", queue + "spec: &a\n  name: *a", "q.yaml:1: not a valid manifest"},
		{"q.yaml", "&a\nkind: List\nitems: [*a]", "holds no RabbitMQ topology"},
		{"q.yaml", queue + "spec: " + strings.Repeat("[", 20_000), "q.yaml:3: not valid YAML"},
		{"q.yaml", "apiVersion: scheduling.volcano.sh/v1beta1\nkind: Queue\nspec: {name: q}", "holds no RabbitMQ topology"},
		{"m.tf", "resource \"rabbitmq_queue\" \"q\" {\n  name = \n}", "m.tf:2: not valid HCL"},
		{"m.tf", "resource \"rabbitmq_queue\" \"q\" {\n{% if x %}\n}", "m.tf:2: this is an unrendered template"},
		{"m.tf", "locals {\n a = " + strings.Repeat("(", 100_000), "m.tf:2: the expression is nested more than"},
		{"m.tf", "module \"m\" {\n source = \"./\"\n}", "m.tf:1: modules are nested more than"},
		{"m.tf", "resource \"rabbitmq_queue\" \"q\" {\n count = 1e12\n}", "m.tf:1: the configuration makes more than"},
		{"b.txt", "source_name\tdestination_name\trouting_key\nx\n", "b.txt:2: this row has 1 columns"},
		{"b.txt", "source_name\tdestination_name\nx\tq\n", "b.txt:1: a column is missing"},
		{"b.txt", "source_name   destination_name   routing_key\n", "b.txt:1: the columns are not separated by tabs"},
		{"b.csv", "source_name,destination_name,routing_key\nx,\"q", "b.csv:2: not valid CSV"},
		{"b.txt", "Error: unable to perform an operation on node", "holds no RabbitMQ topology"},
	} {
		if _, err := (files{c.name: c.text}).read(t, c.name); err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%.60q: got %v, want %q", c.text, err, c.want)
		}
	}
}
