package formats_test

import (
	"encoding"
	"encoding/json"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/tools/txtar"

	"github.com/evcatalog/evcatalog/internal/config"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

var update = flag.Bool("update", false, "rewrite schema/catalog.schema.json")

const schemaFile = "../../schema/catalog.schema.json"

// schema is the part of JSON Schema that the records need.
type schema struct {
	Schema      string            `json:"$schema,omitempty"`
	Title       string            `json:"title,omitempty"`
	Description string            `json:"description,omitempty"`
	Ref         string            `json:"$ref,omitempty"`
	Type        string            `json:"type,omitempty"`
	Format      string            `json:"format,omitempty"`
	Const       int               `json:"const,omitempty"`
	Enum        json.RawMessage   `json:"enum,omitempty"`
	Items       *schema           `json:"items,omitempty"`
	Required    []string          `json:"required,omitempty"`
	Properties  map[string]schema `json:"properties,omitempty"`
	Definitions map[string]schema `json:"$defs,omitempty"`
}

func enum[T ~string](values ...T) (reflect.Type, schema) {
	listed, _ := json.Marshal(values)
	return reflect.TypeFor[T](), schema{Enum: listed}
}

// generator derives the schema from the records. A later release may add fields, so it forbids none.
type generator struct {
	special     map[reflect.Type]schema
	definitions map[string]schema
}

func generate() schema {
	g := generator{definitions: map[string]schema{}, special: map[reflect.Type]schema{
		reflect.TypeFor[time.Time]():  {Type: "string", Format: "date-time"},
		reflect.TypeFor[catalog.At](): {Type: "string", Description: "path:line, a path, or empty"},
	}}
	add := func(t reflect.Type, s schema) { g.special[t] = s }
	add(enum(facts.Handled, facts.CatchAll, facts.Ignored, facts.Unhandled, facts.Unknown))
	add(enum(catalog.Error, catalog.Warning, catalog.Notice))
	add(enum(catalog.Live, catalog.Pending, catalog.Stale))
	add(enum(catalog.DeadLetter, catalog.Parking, catalog.Retry, catalog.Delay))
	add(enum(catalog.ByBinding, catalog.ByName, catalog.ByAlternate, catalog.ByShovel))
	root := g.object(reflect.TypeFor[catalog.Catalog]())
	root.Schema, root.Title, root.Definitions = "https://json-schema.org/draft/2020-12/schema", "catalog.json", g.definitions
	root.Description = "What evcatalog export prints. docs/catalog.md says what the fields mean."
	root.Properties["version"] = schema{Const: catalog.Version}
	return root
}

func (g generator) of(t reflect.Type) schema {
	if s, ok := g.special[t]; ok {
		return s
	}
	switch kind := t.Kind(); {
	case kind == reflect.Pointer:
		return g.of(t.Elem())
	case kind == reflect.String, t.Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		return schema{Type: "string"}
	case kind == reflect.Slice:
		return schema{Type: "array", Items: new(g.of(t.Elem()))}
	case kind == reflect.Struct:
		if _, known := g.definitions[t.Name()]; !known {
			g.definitions[t.Name()] = schema{} // it may refer to itself
			g.definitions[t.Name()] = g.object(t)
		}
		return schema{Ref: "#/$defs/" + t.Name()}
	}
	return schema{Type: map[reflect.Kind]string{reflect.Bool: "boolean", reflect.Int: "integer", reflect.Map: "object"}[t.Kind()]}
}

func (g generator) object(t reflect.Type) schema {
	s := schema{Type: "object", Properties: map[string]schema{}}
	for f := range t.Fields() {
		switch name, options, _ := strings.Cut(f.Tag.Get("json"), ","); {
		case name == "-", !f.IsExported():
		case f.Anonymous && name == "":
			embedded := g.object(f.Type)
			maps.Copy(s.Properties, embedded.Properties)
			s.Required = append(s.Required, embedded.Required...)
		default:
			if s.Properties[name] = g.of(f.Type); options == "" {
				s.Required = append(s.Required, name)
			}
		}
	}
	return s
}

func TestSchemaIsUpToDate(t *testing.T) {
	want, err := json.MarshalIndent(generate(), "", "  ")
	if want = append(want, '\n'); err == nil && *update {
		err = os.WriteFile(schemaFile, want, 0o666)
	}
	if got, _ := os.ReadFile(schemaFile); err != nil || string(got) != string(want) {
		t.Errorf("run go test ./test/formats -update (%v)", err)
	}
}

func TestRealCataloguesFitTheSchema(t *testing.T) {
	compiled, err := jsonschema.NewCompiler().Compile(schemaFile)
	if err != nil {
		t.Fatal(err)
	}
	check := func(name string, c any) {
		if err := compiled.Validate(asJSON(t, c)); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	programs, _ := filepath.Glob("../scanner/testdata/*.txtar")
	topologies, _ := filepath.Glob("../../internal/broker/testdata/exports/*definitions*.json")
	if len(programs) == 0 || len(topologies) == 0 {
		t.Fatal("the fixtures have moved")
	}
	for _, name := range programs {
		archive, _ := txtar.ParseFile(name)
		files, _ := txtar.FS(archive)
		dir := t.TempDir()
		if err := os.CopyFS(dir, files); err != nil {
			t.Fatal(err)
		}
		check(name, run(t, config.Config{}, dir))
	}
	for _, name := range append(topologies, "../topology/testdata/terraform", "../topology/testdata/operator") {
		check(name, run(t, config.Config{Definitions: []string{name}}, "../topology/testdata/mail"))
	}
	c := frozen(t)
	check("joined facts", c)
	old, _ := os.ReadFile("catalog.json")
	check("the first release's", json.RawMessage(old))
	if c.Events[0].Deliveries[0].Verdict = "fine"; compiled.Validate(asJSON(t, c)) == nil {
		t.Error("the schema lets any verdict pass")
	}
}
