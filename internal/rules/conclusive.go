package rules

import (
	"errors"
	"fmt"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// NoService says why a scan may have found none.
const NoService = "no scanned code touches AMQP, or no program runs the code that does. Name the folder that holds the services, " +
	"pass --tags if a build tag selects the broker, or describe your client library under libraries: in evcatalog.yaml"

// NoParser says why a scan has left out whole applications.
const NoParser = "this build of evcatalog reads only Go. " +
	"Install a C compiler and build it with CGO_ENABLED=1, or name only the folders of the Go services"

func lacksParser(c *catalog.Catalog) bool {
	return slices.ContainsFunc(c.Problems, func(p catalog.Problem) bool { return p.NoParser })
}

// NotEmpty gives an error if a catalogue has nothing in it.
func NotEmpty(c *catalog.Catalog) error {
	switch {
	case len(c.Services)+len(c.Events)+len(c.Exchanges)+len(c.Queues) > 0:
		return nil
	case lacksParser(c):
		return errors.New("there is nothing to catalogue: " + NoParser)
	}
	return errors.New("there is nothing to catalogue: " + whyNoService(c))
}

func whyNoService(c *catalog.Catalog) string {
	for _, what := range []facts.Omission{facts.OmitsService, facts.OmitsFile} {
		if omitted := c.Omitted(what); len(omitted) > 0 {
			return fmt.Sprintf("%s: %s; %s", omitted[0].At.FileLine(), omitted[0].Message, omitted[0].Fix)
		}
	}
	if len(c.Unreached) > 0 {
		return fmt.Sprintf("%s: %s; if it does run, describe its service in evcatalog.yaml", c.Unreached[0].At.FileLine(), c.Unreached[0].Message)
	}
	return NoService
}

// Conclusive gives an error if a check of the catalogue, or of the service in focus,
// would pass only because it had nothing to judge, or could not read an application.
func Conclusive(c *catalog.Catalog, severities map[string]catalog.Severity) error {
	if severities[unhandledEvent.ID] == Off {
		return NotEmpty(c)
	}
	if lacksParser(c) {
		return errors.New("not every service was checked: " + NoParser)
	}
	if i := slices.IndexFunc(c.Findings, func(f catalog.Finding) bool { return f.Inconclusive }); i >= 0 {
		return fmt.Errorf("not every service was checked: %s cannot be read. Correct it, or exclude its service in evcatalog.yaml", c.Findings[i].At.File)
	}
	if scannedServices(c) == 0 && c.Summary.Unhandled == 0 {
		return errors.New("nothing was checked: " + whyNoService(c))
	}
	concerned := func(name string) bool { return c.Focus == "" || name == c.Focus }
	judged := func(d *catalog.Delivery) bool { return d.Verdict != facts.Unknown && concerned(d.Service) }
	for _, e := range c.EventsAndTypes() {
		if slices.ContainsFunc(e.Deliveries, judged) {
			return nil
		}
	}
	if slices.ContainsFunc(c.Problems, func(p catalog.Problem) bool { return p.Stopped }) {
		return errors.New("nothing was checked: the scan gave up before any delivery was judged; the warning says where")
	}
	if i := slices.IndexFunc(c.Unresolved, func(u catalog.Unresolved) bool {
		return u.Kind == "consumer" && u.Part == "library" && concerned(u.Service)
	}); i >= 0 {
		return errors.New("nothing was checked: " + c.Unresolved[i].Lost.Message + "; " + remedy(c.Unresolved[i]))
	}
	consumes := slices.ContainsFunc(c.Queues, func(q *catalog.Queue) bool {
		return q.Role == "" && !q.Replies && slices.ContainsFunc(consumersOf(q), concerned)
	})
	if !consumes || slices.ContainsFunc(c.Findings, func(f catalog.Finding) bool { return f.Rule == unroutableEvent.ID }) {
		return nil
	}
	return errors.New("nothing was checked: no delivery to a scanned consumer could be judged. If the bindings are kept outside the code, " +
		"pass --broker or --definitions; if the events are, pass --contracts or scan their publishers too, with --tags if those need a build tag")
}
