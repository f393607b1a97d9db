package report

import (
	"fmt"
	"time"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

// running gives the summary's lines on the broker's numbers and the traffic.
func running(c *catalog.Catalog) (lines []string) {
	const shown = 5
	for _, alert := range c.Alerts[:min(len(c.Alerts), shown)] {
		lines = append(lines, "now: "+alert.Message)
	}
	if more := len(c.Alerts) - shown; more > 0 {
		lines = append(lines, "now: "+prose.Count(more, "more alert")+", which the site lists")
	}
	if c.Traffic != nil {
		lines = append(lines, "traffic: "+Traffic(c))
	}
	return lines
}

// Traffic says in a few words what the recorded traffic holds.
func Traffic(c *catalog.Catalog) string {
	seen, added := 0, 0
	for _, e := range c.Events {
		if e.Traffic != nil {
			seen++
		}
		if e.Observed {
			added++
		}
	}
	text := prose.Count(seen, "event") + " seen"
	if added > 0 {
		text += fmt.Sprintf(", %d of them not in the code", added)
	}
	if t := c.Traffic; !t.From.IsZero() {
		text += ", from " + t.From.UTC().Format(time.DateTime) + " to " + t.To.UTC().Format(time.DateTime) + " UTC"
	}
	return text
}
