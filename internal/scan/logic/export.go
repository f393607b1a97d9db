package logic

import "github.com/evcatalog/evcatalog/internal/model/facts"

func (v *Var) isSubject() bool {
	return v.Test != nil && v.Test.Op == facts.OpEquals && len(v.Test.Values) == 0
}

// Export writes a projected condition as data. The result has about c.Size()
// comparisons.
func (c *Cond) Export() facts.Condition {
	switch c {
	case True:
		return facts.Condition{Op: facts.OpAll}
	case False:
		return facts.Condition{Op: facts.OpAny}
	}
	var order []*Cond
	values := map[*Cond][]facts.Name{}
	for _, e := range c.edges {
		if values[e.to] == nil {
			order = append(order, e.to)
		}
		values[e.to] = append(values[e.to], facts.Literal(e.value))
	}
	var ways, otherwise []facts.Condition
	for _, to := range order {
		test := *c.v.Test
		if c.v.isSubject() {
			test.Values = values[to]
		}
		if to != False {
			ways = append(ways, join(facts.OpAll, test, to.Export()))
		}
		// Saying "a or b" rather than "a, or b and not a" keeps the result
		// decidable when only one of the two can be evaluated.
		if to != True {
			otherwise = append(otherwise, facts.Condition{Op: facts.OpNot, Of: []facts.Condition{test}})
		}
	}
	if c.other != False {
		ways = append(ways, join(facts.OpAll, append(otherwise, c.other.Export())...))
	}
	return join(facts.OpAny, ways...)
}

// join flattens operands that have the same operator.
func join(op facts.Op, operands ...facts.Condition) facts.Condition {
	joined := facts.Condition{Op: op}
	for _, operand := range operands {
		if operand.Op == op {
			joined.Of = append(joined.Of, operand.Of...)
		} else {
			joined.Of = append(joined.Of, operand)
		}
	}
	if len(joined.Of) == 1 {
		return joined.Of[0]
	}
	return joined
}
