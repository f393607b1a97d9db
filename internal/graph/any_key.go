package graph

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topology"
	"github.com/evcatalog/evcatalog/internal/routing"
)

// A site must answer for keys that nobody has typed yet, and it must answer as Explain does. So the
// judge is run here on a key that is left open, once for each way in which its tests can come out.
// The site's script only has to make those tests.

// maxSuppositions bounds the runs for one key.
const maxSuppositions = 2000

// supposition answers the tests of a message whose exchange, and perhaps whose key, is left open.
type supposition struct {
	openKey bool
	answers map[string]bool
	// equalled holds the subjects that are supposed to equal a name, and so equal no other.
	equalled map[string]bool
	// asked is the first test that has no answer yet.
	asked *catalog.KeyTest
}

func describeTest(t catalog.KeyTest) string {
	return fmt.Sprintf("%v %s %q", t.Subject, t.Op, t.Pieces)
}

// compareWith is compareNames for what a subject reads of the message.
func (m message) compareWith(s facts.Subject, op facts.Op, value, operand facts.Name) routing.Answer {
	s, open := m.source(s), m.supposing
	plain := op == facts.OpEquals && len(s.Edits) == 0 && !operand.Template // such a key is judged by its name
	undecidable := operand.Template && !slices.Contains([]facts.Op{facts.OpEquals, facts.OpTopic, facts.OpPrefix, facts.OpSuffix}, op)
	if open == nil || undecidable || s.Field != facts.FieldExchange && (s.Field != facts.FieldKey || !open.openKey || plain) {
		return compareNames(op, value, operand)
	}
	test := catalog.KeyTest{Subject: s, Op: op, Pieces: strings.Split(operand.Shape(), facts.Hole)}
	holds, answered := open.answers[describeTest(test)]
	if !answered && open.asked == nil && (op != facts.OpEquals || !open.equalled[fmt.Sprint(s)]) {
		open.asked = &test
	}
	if holds && operand.Template {
		return routing.Maybe
	}
	return routing.AnswerOf(holds)
}

// VerdictsForAnyKey gives one entry for each service that consumes a queue.
func (g *Graph) VerdictsForAnyKey(queue catalog.Ref) (all []catalog.KeyVerdicts) {
	for consumers := range byService(g.consumers[topology.Ref(queue)]) {
		decide := func(key string) *catalog.Decision {
			open, runs := &supposition{openKey: key == unnamedKey, answers: map[string]bool{}, equalled: map[string]bool{}}, 0
			m := message{key: facts.Literal(key), unpublished: true, links: &g.links, supposing: open}
			return open.decide(&runs, func() facts.Outcome {
				return g.corrected(judgeAll(consumers, m).Outcome, consumers[0].service, queue.Name, m)
			})
		}
		v := catalog.KeyVerdicts{Service: consumers[0].service, Named: map[string]*catalog.Decision{}, Other: decide(unnamedKey)}
		for _, key := range namedKeys(consumers) {
			if d := decide(key); d == nil || d.Test != nil || !reflect.DeepEqual(d, v.Other) {
				v.Named[key] = d
			}
		}
		all = append(all, v)
	}
	return all
}

func (open *supposition) decide(runs *int, judge func() facts.Outcome) *catalog.Decision {
	if *runs++; *runs > maxSuppositions {
		return nil
	}
	open.asked = nil
	outcome := judge()
	test := open.asked
	if test == nil {
		return &catalog.Decision{Verdict: outcome.Verdict, Silent: outcome.Silent && outcome.Verdict == facts.Unhandled}
	}
	d, id, subject := &catalog.Decision{Test: test}, describeTest(*test), fmt.Sprint(test.Subject)
	equalled := open.equalled[subject]
	open.answers[id], open.equalled[subject] = true, equalled || test.Op == facts.OpEquals
	d.Yes = open.decide(runs, judge)
	open.answers[id], open.equalled[subject] = false, equalled
	d.No = open.decide(runs, judge)
	if delete(open.answers, id); reflect.DeepEqual(d.Yes, d.No) {
		return d.No
	}
	return d
}

// namedKeys gives those that one service's consumers may treat otherwise than any other.
func namedKeys(consumers []consumer) []string {
	keys := map[string]bool{"": true}
	for _, c := range consumers {
		for _, b := range c.dispatch.Branches {
			b.When.Tests(func(test facts.Condition) {
				for i := 0; test.Op == facts.OpEquals && i < len(test.Values); i++ {
					keys[test.Values[i].Text] = true
				}
			})
		}
		for _, hint := range c.dispatch.Hints {
			keys[hint.Key] = true
		}
	}
	return slices.Sorted(maps.Keys(keys))
}
