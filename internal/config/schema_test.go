package config_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v4"

	"github.com/evcatalog/evcatalog/internal/config"
	"github.com/evcatalog/evcatalog/internal/pipeline"
	"github.com/evcatalog/evcatalog/internal/rules"
	"github.com/evcatalog/evcatalog/internal/rules/convention"
)

func TestSchemaAgreesWithTheReader(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile("../../schema/evcatalog.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	valid := []string{"broker: http://localhost\nbroker-ca: a\nbroker-cert: b\nbroker-key: c", "retired: [a.b]", "ignore: {key: a, reason: b}", "rules:"}
	for _, page := range []string{"corrections.md", "adopting.md", "repositories.md"} {
		manual, err := os.ReadFile("../../docs/" + page)
		if err != nil {
			t.Fatal(err)
		}
		for _, example := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllSubmatch(manual, -1) {
			valid = append(valid, string(example[1]))
		}
	}
	for _, rule := range rules.All {
		valid = append(valid, "rules: {"+rule.ID+": error}")
	}
	for _, preset := range convention.Presets() {
		valid = append(valid, "conventions: "+preset)
	}
	invalid := []string{
		"version: 2", "rule: {}", "rules: {unhandled: off}", "rules: {no-prefetch: fatal}", "ignore: [{queue: q}]", "ignore: [{reason: r}]",
		"conventions: mine", "conventions: {key: a}", "services: {a: {name: b}}", "libraries: [{call: a.B, does: send}]",
		"source-url: javascript:alert(1)//{path}", "source-url: https://example.com/", "source-url: https://me:secret@example.com/{path}",
		"management-url: ftp://example.com", "management-url: https://me:secret@example.com", "docs: {a: b}", "services: {a: {owners: {b: c}}}",
	}
	for _, text := range slices.Concat(valid, invalid) {
		path := filepath.Join(t.TempDir(), config.FileName)
		var document any
		if err := cmp.Or(os.WriteFile(path, []byte(text), 0o666), yaml.Unmarshal([]byte(text), &document)); err != nil {
			t.Fatal(err)
		}
		asJSON, _ := json.Marshal(document)
		document, _ = jsonschema.UnmarshalJSON(bytes.NewReader(asJSON))
		_, readErr := pipeline.ReadConfig(path)
		if want, schemaErr := slices.Contains(valid, text), schema.Validate(document); (readErr == nil) != want || (schemaErr == nil) != want {
			t.Errorf("%s\nshould be valid: %v\nreader: %v\nschema: %v", text, want, readErr, schemaErr)
		}
	}
}
