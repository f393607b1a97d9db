package diagram

import (
	"encoding/xml"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

// picture is what a reader sees of an SVG.
type picture struct {
	Width int      `xml:"width,attr"`
	Edges []string `xml:"g>g>text"`
	Nodes []struct {
		Lines []string `xml:"text"`
		URL   string   `xml:"href,attr"`
	} `xml:"g>g>g>a"`
}

func pair(from, label string) *Diagram {
	d := newDiagram(catalog.NewIndex(&catalog.Catalog{}), "", Node{}, room{})
	d.connect(Node{Kind: Service, Ref: catalog.Ref{Name: from}}, Node{Kind: Service, Ref: catalog.Ref{Name: "to"}}, label, ordinary)
	return d
}

func read(t *testing.T, svg []byte, err error) (p picture) {
	t.Helper()
	if err == nil {
		err = xml.Unmarshal(svg, &p)
	}
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestReusedLayoutsShowWhatGraphvizWould(t *testing.T) {
	names := []string{"0", "0001", "12345", "two  spaces", `<b>&amp;"\N'`, "заказы", ">0000</text>", `href="0"`, strings.Repeat("long.", 12)}
	for c := byte('!'); c <= '~'; c++ {
		names = append(names, strings.Repeat(string(c), 25))
	}
	var link linksByLength
	var r Renderer
	for _, name := range names {
		d := pair(name, name)
		svg, err := r.SVG(t.Context(), d, link)
		got := read(t, svg, err)
		svg, err = layOut(t.Context(), d.DOT(link))
		want := read(t, svg, err)
		if !reflect.DeepEqual(got.Nodes, want.Nodes) || !slices.Equal(got.Edges, want.Edges) || len(got.Nodes) == 0 {
			t.Errorf("got %+v, want %+v", got, want)
		}
		const slack = 2 * digitsPerStep * digitWidth * 13 / 1000 // for the node and for the edge
		if got.Width < want.Width-2 || got.Width > want.Width+slack {
			t.Errorf("the graph for %s is %d wide, but needs %d", name, got.Width, want.Width)
		}
	}
	if len(r.layouts) > len(names)/2 {
		t.Errorf("%d graphs took %d layouts", len(names), len(r.layouts))
	}
}

type linksByLength struct{}

func (linksByLength) Node(n Node) string {
	return "page.html?a&length=" + strings.Repeat("i", len(n.Name))
}
func (l linksByLength) Flow(from, _ Node) string   { return l.Node(from) }
func (l linksByLength) Bindings(_, to Node) string { return l.Node(to) }
