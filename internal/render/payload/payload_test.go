package payload

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

func decode(t *testing.T, text []byte) any {
	t.Helper()
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		t.Fatalf("%v:\n%s", err, text)
	}
	return value
}

// agree checks that the example fits the schema, and that both are small.
func agree(t *testing.T, types map[string]catalog.Type, id string) (schema *jsonschema.Schema, text string) {
	t.Helper()
	marshalled, err := json.Marshal(Schema(types, id))
	example, compiler := Example(types, id), jsonschema.NewCompiler()
	if compiler.AssertFormat(); err == nil {
		err = compiler.AddResource("schema.json", decode(t, marshalled))
	}
	if err == nil {
		schema, err = compiler.Compile("schema.json")
	}
	if err == nil {
		err = schema.Validate(decode(t, example))
	}
	if err != nil {
		t.Fatalf("%v\n%.2000s\n%.2000s", err, marshalled, example)
	}
	if len(marshalled) > 256<<10 || len(example) > 256<<10 {
		t.Errorf("the schema has %d bytes and the example %d", len(marshalled), len(example))
	}
	return schema, string(marshalled)
}

func TestOrder(t *testing.T) {
	objects := &facts.Element{Kind: "object"}
	types := map[string]catalog.Type{
		"order": {Name: "shop.Order", Doc: "An order.", Fields: []facts.TypeField{
			{JSON: "orderID", Kind: "string", Format: "uuid", Doc: "Unique."},
			{JSON: "placed_at", Kind: "string", Format: "date-time"},
			{JSON: "lines", Kind: "array", Ref: "line", Element: objects, Nullable: true},
			{JSON: "emails", Kind: "object", Element: &facts.Element{Kind: "array", Element: &facts.Element{Kind: "boolean"}}},
			{JSON: "parent", Kind: "object", Ref: "order", Optional: true, Nullable: true},
			{JSON: "parts", Kind: "array", Ref: "order", Element: objects},
		}},
		"line": {Name: "shop.Line[a/b.Заказ]", Fields: []facts.TypeField{
			{JSON: "total_cents", Kind: "integer"}, {JSON: "customerEmail", Kind: "string", Optional: true},
		}},
	}
	schema, text := agree(t, types, "order")
	if want := `"description":"An order.","type":"object","properties":{"orderID":{"description":"Unique.",` +
		`"type":"string","format":"uuid"},"placed_at":`; !strings.Contains(text, want) {
		t.Errorf("got %s", text)
	}
	example := strings.Join(strings.Fields(string(Example(types, "order"))), "")
	if want := `"lines":[{"total_cents":1999,"customerEmail":"ada@example.com"}],"emails":{"key":[true]},"parts":[]}`; !strings.HasSuffix(example, want) {
		t.Errorf("got %s", example)
	}
	for _, c := range []struct {
		old, new string
		valid    bool
	}{
		{`"parts":[]`, `"parts":[],"parent":null,"new":1`, true}, {`1999`, `"1999"`, false}, {`[true]`, `[1]`, false},
		{`"parts":[]`, `"parts":[{}]`, false}, {`"placed_at"`, `"other"`, false}, {sampleTime, "today", false},
	} {
		if err := schema.Validate(decode(t, []byte(strings.Replace(example, c.old, c.new, 1)))); (err == nil) != c.valid {
			t.Errorf("with %s: %v", c.new, err)
		}
	}
	agree(t, types, "unknown")
}

func TestNestingIsBounded(t *testing.T) {
	for _, c := range []struct{ depth, width int }{{60, 8}, {5000, 1}} {
		for _, optional := range []bool{false, true} {
			types := map[string]catalog.Type{}
			for level := range c.depth {
				next := catalog.Type{Name: "Same"}
				for i := range c.width {
					next.Fields = append(next.Fields, facts.TypeField{JSON: fmt.Sprint("f", i), Kind: "object", Ref: fmt.Sprint(level + 1), Optional: optional})
				}
				types[fmt.Sprint(level)] = next
			}
			agree(t, types, "0")
		}
	}
}

func TestAnyTangleOfTypes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	kinds := []string{"object", "object", "object", "array", "string", "integer", "number", "boolean", "any"}
	for range 200 {
		types := map[string]catalog.Type{}
		for id := range 8 {
			next := catalog.Type{Name: "T", Open: random.IntN(5) == 0}
			for range random.IntN(8) {
				f := facts.TypeField{
					JSON: fmt.Sprint("f/~", random.IntN(9)), Kind: kinds[random.IntN(len(kinds))], Ref: fmt.Sprint(random.IntN(9)),
					Optional: random.IntN(3) == 0, Nullable: random.IntN(3) == 0, Doc: "Text.",
				}
				if f.Kind == "array" || f.Kind == "object" && random.IntN(4) == 0 {
					f.Element = &facts.Element{Kind: kinds[random.IntN(len(kinds))]}
				}
				next.Fields = append(next.Fields, f)
			}
			types[fmt.Sprint(id)] = next
		}
		agree(t, types, "0")
	}
}
