package answer

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/base/spelling"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/routing"
)

// candidate is a name by which something can be asked for.
type candidate struct {
	kind Kind
	name facts.Name
	// declared is where code declares it, if it is a constant or a type, which may come with a qualifier.
	declared catalog.At
	// subject is the same for all the names of one thing.
	subject string
	answer  func() Answer
}

// closeness is how well a query fits a name. Only the closest are answered.
type closeness int

const (
	unrelated closeness = iota
	inOtherCase
	// inOtherPackage is a name in code whose qualifier is not that of its file. An import may give a package any name.
	inOtherPackage
	fillsTemplate
	inCode
	exact
)

// Find answers for the things of a kind, or with "" of any, that a name stands for. If there are none, the error suggests near names.
func Find(c *catalog.Catalog, query string, kind Kind) (*Answers, error) {
	all := slices.DeleteFunc(candidates(catalog.NewIndex(c)), func(c candidate) bool { return kind != "" && c.kind != kind })
	best := unrelated
	for _, c := range all {
		best = max(best, c.fit(query))
	}
	if best == unrelated {
		return nil, notFound(query, kind, all)
	}
	found, answered := &Answers{Version: catalog.Version, Query: query}, map[string]bool{}
	for _, c := range all {
		if c.fit(query) != best || answered[c.subject] {
			continue
		}
		a := c.answer()
		if best == fillsTemplate {
			a.FoundBy = "its template fits " + query
		} else if !c.declared.IsZero() && c.kind != Payload {
			a.FoundBy = "the constant " + c.name.Text
		}
		answered[c.subject], found.Answers = true, append(found.Answers, a)
	}
	return found, nil
}

func candidates(x *catalog.Index) (all []candidate) {
	add := func(kind Kind, name facts.Name, answer func() Answer) candidate {
		all = append(all, candidate{kind: kind, name: name, subject: fmt.Sprint(len(all)), answer: answer})
		return all[len(all)-1]
	}
	for _, e := range x.EventsAndTypes() {
		kind, name := Event, facts.Name{Text: e.Title(), Template: e.Template}
		if e.Type != "" {
			kind, name.Template = Type, false
		}
		alias := add(kind, name, func() Answer { return ofEvent(x, e) })
		for _, c := range e.Constants() {
			alias.name, alias.declared = facts.Literal(c.Name), c.At
			all = append(all, alias)
		}
	}
	for _, s := range x.Services {
		add(Service, facts.Literal(s.Name), func() Answer { return ofService(x, s) })
	}
	for _, q := range x.Queues {
		add(Queue, facts.Name{Text: q.Name, Template: q.Template}, func() Answer { return ofQueue(x, q) })
	}
	for _, e := range x.Exchanges {
		add(Exchange, facts.Name{Text: catalog.ExchangeTitle(e.Name), Template: e.Template}, func() Answer { return ofExchange(x, e) })
	}
	for _, t := range x.Types {
		add(Payload, facts.Literal(t.Name), func() Answer { return ofPayload(x, t) })
		all[len(all)-1].declared = t.At
	}
	return all
}

var qualifierEnd = regexp.MustCompile(`::|[./\\]`)

func (c candidate) fit(query string) closeness {
	switch name := c.name.Text; {
	case !c.declared.IsZero():
		return c.fitInCode(query)
	case name == query:
		return exact
	case c.name.Template && !c.name.Unresolved() && routing.SameName(c.name, facts.Literal(query)) != routing.No:
		return fillsTemplate
	case strings.EqualFold(name, query):
		return inOtherCase
	}
	return unrelated
}

func (c candidate) fitInCode(query string) closeness {
	asked := qualifierEnd.Split(strings.TrimSuffix(strings.TrimSuffix(query, "::class"), ".class"), -1)
	own, last := qualifierEnd.Split(c.declared.File+"/"+c.name.Text, -1), len(asked)-1
	switch {
	case asked[last] != own[len(own)-1] && last == 0 && strings.EqualFold(asked[last], own[len(own)-1]):
		return inOtherCase
	case asked[last] != own[len(own)-1]:
		return unrelated
	case last > 0 && !slices.ContainsFunc(own, func(part string) bool { return strings.EqualFold(part, asked[last-1]) }):
		return inOtherPackage
	}
	return inCode
}

// notFound suggests the names that hold the query, and those that a few slips would turn into it.
func notFound(query string, kind Kind, all []candidate) error {
	const most = 5
	distance, lower := map[string]int{}, strings.ToLower(query)
	for _, c := range all {
		name := strings.ToLower(c.name.Text)
		if edits := spelling.Distance(lower, name); edits <= max(2, len(query)/4) {
			distance[c.name.Text] = edits
		} else if strings.Contains(name, lower) {
			distance[c.name.Text] = len(query) + edits
		}
	}
	near := slices.SortedFunc(maps.Keys(distance), func(a, b string) int { return cmp.Or(distance[a]-distance[b], cmp.Compare(a, b)) })
	problem := fmt.Sprintf("there is no %s called %q", cmp.Or(kind, "event, type, constant, service, queue or exchange"), query)
	if len(near) == 0 {
		return fmt.Errorf("%s. To see where a new key would go, use evcatalog route", problem)
	}
	return fmt.Errorf("%s; the nearest: %s", problem, prose.QuotedList(near[:min(len(near), most)]))
}
