package pages

import (
	"cmp"
	"html/template"
	"maps"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/render/diagram"
)

// One table of events by services would grow with their product, and be nearly empty.
// So above wholeUpTo columns, the events are dealt into tables of up to partColumns.
const (
	wholeUpTo   = 30
	partColumns = 18
)

const publishes = "publishes"

var symbols = map[string]string{
	publishes: "P", string(facts.Handled): "✓", string(facts.Ignored): "–",
	string(facts.Unhandled): "✕", string(facts.CatchAll): "≈", string(facts.Unknown): "?",
}

type matrixView struct {
	frame
	Legend []mark
	Tables []matrixTable
}

type matrixTable struct {
	Columns []diagram.Node
	Rows    []matrixRow
}

type matrixRow struct {
	Event *catalog.Event
	// Shared is set where another event has the same key.
	Shared bool
	Cells  template.HTML
}

// mark is a role or a verdict.
type mark string

// HTML gives its symbol.
func (m mark) HTML() template.HTML {
	name := string(m) // one of the symbols' keys
	return template.HTML(`<span class="mark ` + name + `" role="img" title="` + name + `" aria-label="` + name + `">` + symbols[name] + "</span>")
}

// linkTo gives its symbol as a link to the part of an event's page that has its evidence.
func (m mark) linkTo(page string) string {
	name, section := string(m), "#receivers"
	if m == publishes {
		section = "#publishers"
	}
	return `<a class="mark ` + name + `" href="` + template.HTMLEscapeString(page) + section + `" title="` + name + `" aria-label="` + name + `">` +
		symbols[name] + "</a>"
}

func marksOf(e *catalog.Event) map[diagram.Node][]mark {
	marks := map[diagram.Node][]mark{}
	for _, name := range e.PublisherNames() {
		marks[serviceNode(name)] = []mark{publishes}
	}
	for _, r := range e.Receipts() {
		if column := diagram.Receiver(r); !slices.Contains(marks[column], mark(r.Verdict)) {
			marks[column] = append(marks[column], mark(r.Verdict))
		}
	}
	return marks
}

func (l *linker) matrix() view {
	v := &matrixView{Legend: []mark{publishes}}
	for _, s := range sharesOf(l.Summary) {
		v.Legend = append(v.Legend, mark(s.Verdict))
	}
	everyone, uses := map[diagram.Node]bool{}, map[string]int{}
	events := l.EventsAndTypes()
	marks := make([]map[diagram.Node][]mark, len(events))
	for i, e := range events {
		uses[e.Title()]++
		marks[i] = marksOf(e)
		for column := range marks[i] {
			everyone[column] = true
		}
	}
	start, columns := 0, map[diagram.Node]bool{}
	for i, row := range marks {
		added := slices.DeleteFunc(slices.Collect(maps.Keys(row)), func(n diagram.Node) bool { return columns[n] })
		if len(everyone) > wholeUpTo && len(added) > 0 && len(columns) > 0 && len(columns)+len(added) > partColumns {
			v.Tables = append(v.Tables, l.tableOf(events[start:i], marks[start:i], columns, uses))
			start, columns = i, map[diagram.Node]bool{}
		}
		for column := range row {
			columns[column] = true
		}
	}
	if start < len(events) {
		v.Tables = append(v.Tables, l.tableOf(events[start:], marks[start:], columns, uses))
	}
	return v
}

func (l *linker) tableOf(events []*catalog.Event, marks []map[diagram.Node][]mark, columns map[diagram.Node]bool, uses map[string]int) matrixTable {
	t := matrixTable{Columns: slices.SortedFunc(maps.Keys(columns), func(a, b diagram.Node) int {
		return cmp.Or(cmp.Compare(b.Kind, a.Kind), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Vhost, b.Vhost)) // services before queues
	})}
	for i, e := range events {
		var cells strings.Builder
		for _, column := range t.Columns {
			cells.WriteString("<td>")
			for _, m := range marks[i][column] {
				cells.WriteString(m.linkTo(l.toEvent(e.EventRef).URL))
			}
			cells.WriteString("</td>")
		}
		t.Rows = append(t.Rows, matrixRow{e, uses[e.Title()] > 1, template.HTML(cells.String())})
	}
	return t
}
