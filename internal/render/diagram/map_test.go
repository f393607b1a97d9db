package diagram

import (
	"fmt"
	"strings"
	"testing"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

func TestAnArrowBetweenDomainsCountsAnEventOnce(t *testing.T) {
	c, e := &catalog.Catalog{}, &catalog.Event{EventRef: catalog.EventRef{Key: "order.paid"}}
	for i := range 10 {
		sender, receiver := fmt.Sprint("sender", i), fmt.Sprint("receiver", i)
		c.Services = append(c.Services, &catalog.Service{Name: sender, Dir: "shop/" + sender}, &catalog.Service{Name: receiver, Dir: "office/" + receiver})
		e.Publishers = append(e.Publishers, catalog.Publisher{Service: sender})
		e.Deliveries = append(e.Deliveries, &catalog.Delivery{Service: receiver, Queue: receiver, Verdict: facts.Handled})
	}
	c.Events = []*catalog.Event{e}
	for _, label := range []string{`" 1 event "`, `" 1 unhandled "`} {
		if dot := NewMap(catalog.NewIndex(c)).Overview().DOT(nil); !strings.Contains(dot, label) {
			t.Errorf("no arrow says %s:\n%s", label, dot)
		}
		e.Deliveries[0].Verdict = facts.Unhandled
	}
}
