package report

import (
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

// traces shows how each name was reached, and each verdict.
func (t *Terminal) traces(c *catalog.Catalog) {
	for _, b := range c.Bindings {
		for _, o := range b.Origins {
			if o.Service != "" {
				t.evidence(o.Evidence, "%s binds %s to %s with %q", o.Service, b.Destination, b.Exchange, b.Key)
			}
		}
	}
	for _, q := range c.Queues {
		for _, consumer := range q.Consumers {
			t.evidence(consumer.Evidence, "%s consumes %s", consumer.Service, q.Name)
		}
	}
	for _, e := range c.Events {
		for _, p := range e.Publishers {
			t.evidence(p.Evidence, "%s publishes %s to %s", p.Service, e.Quoted(), catalog.ExchangeTitle(e.Exchange))
		}
		for _, d := range e.Deliveries {
			t.line(0, t.place(bold, d.At), t.paint(plain, "%s reaches %s: %s", e.Quoted(), d.Queue, d.Describe()))
			if d.Decider.Message != "" {
				t.note(1, d.Decider)
			}
		}
	}
	t.line(0)
}

func (t *Terminal) evidence(e catalog.Evidence, format string, args ...any) {
	t.line(0, t.place(bold, e.At), t.paint(plain, format, args...))
	for _, n := range e.Trace {
		t.note(1, n)
	}
	if len(e.Defaults) > 0 {
		t.note(1, catalog.Note{Message: "by the default of " + strings.Join(e.Defaults, " and ")})
	}
	if e.Inferred != "" {
		t.note(1, catalog.Note{Message: e.Inferred})
	}
}
