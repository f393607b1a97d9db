package diff

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

func field(name, spelling, kind, ref string) facts.TypeField {
	return facts.TypeField{JSON: name, Type: spelling, Kind: kind, Ref: ref}
}

func typeOf(id string, fields ...facts.TypeField) catalog.Type {
	return catalog.Type{ID: id, Fields: fields}
}

// sending gives a catalogue whose one event is published as the first roots types.
func sending(roots int, types ...catalog.Type) *catalog.Catalog {
	p := catalog.Publisher{Service: "s"}
	for _, t := range types[:roots] {
		p.Payloads = append(p.Payloads, t.ID)
	}
	slices.Sort(p.Payloads)
	return &catalog.Catalog{Types: types, Events: []*catalog.Event{{Publishers: []catalog.Publisher{p}}}}
}

func TestPayloads(t *testing.T) {
	id, n := field("id", "string", "string", ""), field("n", "int", "integer", "")
	toA, toB := field("a", "*A", "object", "A"), field("b", "*B", "object", "B")
	for _, c := range []struct {
		name          string
		before, after *catalog.Catalog
		want          string
	}{
		{"renamed and reordered", sending(1, typeOf("A", id, n)), sending(1, typeOf("B", n, id)), ""},
		{"a named string", sending(1, typeOf("A", id)), sending(1, typeOf("A", field("id", "ID", "string", ""))), ""},
		{"a narrower number", sending(1, typeOf("A", n)), sending(1, typeOf("A", field("n", "int8", "integer", ""))), "A: changed n;"},
		{
			"unnamed structs take each other's lines",
			sending(2, typeOf("struct at a.go:8", id), typeOf("struct at a.go:9", n)),
			sending(2, typeOf("struct at a.go:9", id), typeOf("struct at a.go:10", n)), "",
		},
		{
			"an envelope wraps another type",
			sending(2, typeOf("M", id), typeOf("A", id, n)), sending(2, typeOf("M", id), typeOf("Z", n)), "Z: removed id;",
		},
		{
			"one object becomes a map of them",
			sending(1, typeOf("A", toB), typeOf("B", id)),
			sending(1, typeOf("A", field("b", "map[string]*B", "object", "B")), typeOf("B", id)), "A: changed b;",
		},
		{"recursive and the same", sending(1, typeOf("A", toB), typeOf("B", toA)), sending(1, typeOf("A", toB), typeOf("B", toA)), ""},
		{
			"recursive and changed",
			sending(1, typeOf("A", toB), typeOf("B", toA)), sending(1, typeOf("A", toB), typeOf("B", toA, n)), "A: changed b;B: changed a added n;",
		},
	} {
		d, got := Compare(c.before, c.after), ""
		for _, p := range d.Payloads {
			got += p.Name + ":"
			for _, f := range p.Fields {
				got += fmt.Sprint(" ", f.Change, " ", f.Name)
			}
			got += ";"
		}
		if got != c.want || len(d.Events) > 0 {
			t.Errorf("%s: got %q and %+v, want %q and no event", c.name, got, d.Events, c.want)
		}
	}
}

func TestOrderOfBindingsIsNoChange(t *testing.T) {
	via := func(hops ...catalog.Hop) *catalog.Catalog {
		return &catalog.Catalog{Events: []*catalog.Event{{Deliveries: []*catalog.Delivery{{Via: hops}}}}}
	}
	if a, b := (catalog.Hop{Key: "a.*"}), (catalog.Hop{Key: "#"}); !Compare(via(a, b), via(b, a)).Empty() || Compare(via(a, b), via(a)).Empty() {
		t.Error("only the set of bindings should count")
	}
}

// tangle has n events, each with a type that holds the next one twice, in a ring.
// Every event so depends on every type, by more paths than could be listed.
func tangle(n int, verdict facts.Verdict, last ...facts.TypeField) *catalog.Catalog {
	c := &catalog.Catalog{}
	for i := range n {
		id, next := fmt.Sprint("T", i), fmt.Sprint("T", (i+1)%n)
		c.Types = append(c.Types, typeOf(id, field("left", next, "object", next), field("right", next, "object", next)))
		c.Events = append(c.Events, &catalog.Event{
			EventRef: catalog.EventRef{Key: id}, Publishers: []catalog.Publisher{{Service: "p", Payloads: []string{id}}},
			Deliveries: []*catalog.Delivery{{Queue: "q", Service: "s", Verdict: verdict, Decodes: []string{"T0"}}},
		})
	}
	c.Types[n-1].Fields = append(c.Types[n-1].Fields, last...)
	return c
}

func TestWorkIsLinear(t *testing.T) {
	work := func(n int) float64 {
		before, after := tangle(n, facts.Handled), tangle(n, facts.Unhandled, field("new", "int", "integer", ""))
		return testing.AllocsPerRun(1, func() {
			if d := Compare(before, after); len(d.Payloads) != n || d.Summary.NewlyUnhandled != n {
				t.Fatalf("%d events give %d payloads and %+v", n, len(d.Payloads), d.Summary)
			}
		})
	}
	if small, large := work(1_000), work(10_000); large > 12*small {
		t.Errorf("ten times the events take %.0f times the allocations", large/small)
	}
}

func BenchmarkCompare(b *testing.B) {
	for _, n := range []int{1_000, 10_000} {
		before, after := tangle(n, facts.Handled), tangle(n, facts.Unhandled, field("new", "int", "integer", ""))
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				Compare(before, after)
			}
		})
	}
}

func TestReadsWhatWindowsWrites(t *testing.T) {
	const text = "{\"version\": 1,\r\n\"events\": [{\"key\": \"café\"}]}\r\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, content := range []string{"\ufeff" + text, wide} {
		path := filepath.Join(t.TempDir(), "catalog.json")
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
		for _, name := range []string{path, "-"} {
			if c, err := Read(name, strings.NewReader(content)); err != nil || c.Events[0].Key != "café" {
				t.Errorf("%q gives %+v, %v", content, c, err)
			}
		}
	}
}
