package config_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/evcatalog/evcatalog/internal/config"
	"github.com/evcatalog/evcatalog/internal/pipeline"
)

func TestManualsExampleIsReadWholeHoweverItIsSaved(t *testing.T) {
	manual, err := os.ReadFile("../../docs/corrections.md")
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(string(manual), "```yaml\n")
	example, _, _ = strings.Cut(example, "```")
	path := filepath.Join(t.TempDir(), config.FileName)
	read := func(text string) config.Config {
		t.Helper()
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		c, err := pipeline.ReadConfig(path)
		if err != nil {
			t.Fatal(err)
		}
		return c
	}
	c := read(example)
	if len(c.Services) != 3 || len(c.Libraries) != 2 ||
		c.Definitions[0] != filepath.Join(filepath.Dir(path), "rabbitmq/definitions.json") {
		t.Errorf("got %+v", c)
	}
	want := map[string][]string{"AMQP_EXCHANGE": {"app.events"}, "QUEUE_NAME": {"mailer.events"}, "region": {"eu", "us"}}
	if got := c.ValuesFor("mailer", "cmd/mailer"); !reflect.DeepEqual(got, want) {
		t.Errorf("mailer's values are %v", got)
	}
	saved := "\ufeff" + strings.NewReplacer("\n", "\r\n", "services:", "Services:").Replace(example)
	if again := read(saved); !reflect.DeepEqual(again, c) {
		t.Errorf("with a byte-order mark, CRLF and a capital: got %+v", again)
	}
	if empty := read("# nothing yet\n"); !reflect.DeepEqual(empty, config.Config{Path: path}) {
		t.Errorf("an empty file gives %+v", empty)
	}
}
