//go:build unix

package rules_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// example is a file in testdata, named after its rule. Its sections are:
//
//	SERVICE/main.go   the body of a main function, which has ch, msg and work
//	any other path    a file as it is; definitions.json is read, and broker.json is loaded into a real node
//	change            for a rule that needs --against, the lines of a case that make the head; each case is then a change too
//	output            what check prints for the example, without the summary
//	case NAME         a variation, a line for each change and each finding; with no finding it is a near miss
//
// The lines of a case are "FILE: OLD => NEW", "FILE += LINE", "rm FILE" and "want SEVERITY RULE TEXT".
type example struct {
	path    string
	archive *txtar.Archive
	files   map[string]string
	output  *txtar.File
	change  string
	cases   []txtar.File
}

func readExample(t *testing.T, rule string) *example {
	t.Helper()
	e := &example{path: filepath.Join("testdata", rule+".txtar"), files: map[string]string{}}
	var err error
	if e.archive, err = txtar.ParseFile(e.path); err != nil {
		t.Fatal(err)
	}
	for i, f := range e.archive.Files {
		switch {
		case f.Name == "output":
			e.output = &e.archive.Files[i]
		case f.Name == "change":
			e.change = string(f.Data)
		case strings.HasPrefix(f.Name, "case "):
			e.cases = append(e.cases, f)
		default:
			e.files[f.Name] = string(f.Data)
		}
	}
	return e
}

// vary applies a case to the files, and gives the findings that it wants.
func vary(t *testing.T, files map[string]string, script string) (want []string) {
	t.Helper()
	for line := range strings.Lines(script) {
		line = strings.TrimSuffix(line, "\n")
		name, change, _ := strings.Cut(line, " ")
		switch old, replacement, _ := strings.Cut(change, " =>"); {
		case name == "want":
			want = append(want, change)
		case name == "rm":
			delete(files, change)
		case strings.HasPrefix(change, "+= "):
			files[name] += strings.TrimPrefix(change, "+= ") + "\n"
		default:
			if name = strings.TrimSuffix(name, ":"); !strings.Contains(files[name], old) {
				t.Fatalf("%s does not hold %q", name, old)
			}
			files[name] = strings.ReplaceAll(files[name], old, strings.TrimPrefix(replacement, " "))
		}
	}
	return want
}

// The first line is where the reference shows the file's name, so that line numbers agree.
const (
	opening = `package main; import ("encoding/json"; "log"; "os"; amqp "github.com/rabbitmq/amqp091-go"; %s); ` +
		`var _, _, _, _ = json.Marshal, log.Print, os.Getenv, amqp.Persistent; func main() {` + "\n"
	common = `package main
import ("os"; amqp "github.com/rabbitmq/amqp091-go")
var conn, _ = amqp.Dial("amqp://localhost")
var ch, _ = conn.Channel()
var msg = amqp.Publishing{DeliveryMode: amqp.Persistent}
func work(v any) error { _, err := os.Stdout.Write(v.([]byte)); return err }
`
)

func writeFiles(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	write := func(name, text string) {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	write("go.mod", "module example.com/system\n\ngo 1.22\n")
	for name, text := range files {
		if filepath.Base(name) == "main.go" {
			imports := ""
			if strings.Contains(text, "contracts.") {
				imports = `"example.com/system/contracts"`
			}
			text = strings.Replace(opening, "%s", imports, 1) + text + "}\n"
			write(filepath.Join(filepath.Dir(name), "common.go"), common)
		}
		write(name, text)
	}
}
