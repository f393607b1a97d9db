// Package logic represents the conditions under which code runs, as reduced
// multi-valued decision diagrams: equal conditions are the same pointer, so
// comparing them and testing for "never" cost nothing.
//
// A variable either reads the message being consumed or is opaque: anything
// else that the code branches on. Opaque variables keep values that were
// chosen together from mixing, and are projected away before a condition
// leaves the scanner.
package logic

import (
	"hash/maphash"
	"math"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// Var is something that takes one of many string values.
type Var struct {
	// Newer variables sit nearer the root, so adding one to a path costs little. Subjects sit above them
	// all: what each case of a dispatch has learnt then lies side by side, and is not multiplied out.
	rank int
	// Test is nil for an opaque variable. With OpEquals and no values, the
	// variable is the subject itself; otherwise it is Yes when the test holds.
	Test *facts.Condition

	// nodes and memo hold the conditions and the operations that have this variable
	// at their root. Kept here, they are small enough to stay in the processor's cache,
	// and are freed with a variable that nothing mentions any more.
	nodes, memo table
	memoAge     int
}

// Yes is the value of a Boolean variable that holds.
const Yes = "true"

// Cond is a condition. The zero value is not usable.
type Cond struct {
	id    uint32
	size  int32
	v     *Var
	edges []edge // sorted by value; none leads to other
	other *Cond
	// opaque and message say which kinds of variable occur below.
	opaque, message bool

	negated, projected *Cond
	// single backs edges where there is one, as there nearly always is.
	single [1]edge
}

type edge struct {
	value string
	to    *Cond
}

// The two constant conditions.
var (
	False = &Cond{id: 0}
	True  = &Cond{id: 1}
)

// Size is the number of nodes that c would have as a tree, up to a ceiling.
func (c *Cond) Size() int { return int(c.size) }

// ReadsMessage reports whether c depends on the message.
func (c *Cond) ReadsMessage() bool { return c.message }

// IsOneVariable reports whether c depends on a single variable.
func (c *Cond) IsOneVariable() bool {
	return c.v != nil && c.other.v == nil && !slices.ContainsFunc(c.edges, func(e edge) bool { return e.to.v != nil })
}

func (c *Cond) rank() int {
	if c.v == nil {
		return 0
	}
	return c.v.rank
}

// under gives c where v, which must not be below c's root, has a value.
func (c *Cond) under(v *Var, value string) *Cond {
	if c.v != v {
		return c
	}
	if len(c.edges) == 1 {
		if c.edges[0].value == value {
			return c.edges[0].to
		}
		return c.other
	}
	i, found := slices.BinarySearchFunc(c.edges, value, func(e edge, value string) int { return strings.Compare(e.value, value) })
	if found {
		return c.edges[i].to
	}
	return c.other
}

// split gives the edges that c has on v, and what any other value leads to.
func (c *Cond) split(v *Var) ([]edge, *Cond) {
	if c.v != v {
		return nil, c
	}
	return c.edges, c.other
}

// Space owns variables and the conditions over them. It is not safe for
// concurrent use.
type Space struct {
	vars  int
	count uint32
	seed  maphash.Seed
	// remembered counts the entries of the memos that are of this age.
	remembered, memoAge int
	// Work counts the nodes and edges built. Once it passes Limit, operations
	// return at once, with results that mean nothing.
	Work, Limit int
}

// NewSpace returns an empty space.
func NewSpace() *Space {
	return &Space{Limit: math.MaxInt, count: 2, seed: maphash.MakeSeed()}
}

// subjectRank is above the number of variables that a run has steps to make.
const subjectRank = 1 << 30

// NewVar adds a variable; test is nil for an opaque one.
func (s *Space) NewVar(test *facts.Condition) *Var {
	s.vars++
	v := &Var{rank: s.vars, Test: test}
	if v.isSubject() {
		v.rank += subjectRank
	}
	return v
}

// Is holds when v has the value.
func (s *Space) Is(v *Var, value string) *Cond {
	return s.node(v, []edge{{value, True}}, False)
}

// Maybe is a condition that nothing else is related to.
func (s *Space) Maybe() *Cond { return s.Is(s.NewVar(nil), Yes) }

const sizeCeiling = 1 << 30

// node gives the one condition with these parts. It changes edges, but does not keep it.
func (s *Space) node(v *Var, edges []edge, other *Cond) *Cond {
	s.Work += 1 + len(edges)/16
	const prime = 1099511628211
	hash, kept := uint64(other.id), 0
	for _, e := range edges {
		if e.to == other {
			continue
		}
		edges[kept] = e
		kept++
		if hash = hash*prime ^ uint64(e.to.id); e.value != Yes {
			hash = hash*prime ^ maphash.String(s.seed, e.value)
		}
	}
	if edges = edges[:kept]; kept == 0 {
		return other
	}
	if c := v.nodes.find(hash, func(c *Cond) bool { return c.other == other && slices.Equal(c.edges, edges) }); c != nil {
		return c
	}
	c := &Cond{id: s.count, v: v, other: other}
	c.edges = append(c.single[:0], edges...)
	c.opaque, c.message = v.Test == nil || other.opaque, v.Test != nil || other.message
	size := 1 + other.Size()
	for i, e := range edges {
		if i == 0 || e.to != edges[i-1].to {
			size = min(size+e.to.Size(), sizeCeiling)
		}
		c.opaque, c.message = c.opaque || e.to.opaque, c.message || e.to.message
	}
	c.size = int32(size)
	s.count++
	v.nodes.add(hash, c)
	return c
}

// fewEdges is room on the stack for the edges of most nodes.
type fewEdges [2]edge

func (room *fewEdges) with(edges []edge) []edge { return append(room[:0], edges...) }

// Not negates c.
func (s *Space) Not(c *Cond) *Cond {
	switch {
	case c == True:
		return False
	case c == False:
		return True
	case c.negated == nil:
		edges := new(fewEdges).with(c.edges)
		for i, e := range edges {
			edges[i].to = s.Not(e.to)
		}
		c.negated = s.node(c.v, edges, s.Not(c.other))
		c.negated.negated = c
	}
	return c.negated
}

// And holds when both do.
func (s *Space) And(a, b *Cond) *Cond { return s.combine(opAnd, False, True, a, b) }

// Or holds when either does.
func (s *Space) Or(a, b *Cond) *Cond { return s.combine(opOr, True, False, a, b) }

// Without holds when a does and b does not.
func (s *Space) Without(a, b *Cond) *Cond { return s.And(a, s.Not(b)) }

// AnyOf is Or over many conditions, in n log n rather than n² steps.
func (s *Space) AnyOf(conds []*Cond) *Cond {
	switch len(conds) {
	case 0:
		return False
	case 1:
		return conds[0]
	}
	half := len(conds) / 2
	return s.Or(s.AnyOf(conds[:half]), s.AnyOf(conds[half:]))
}

func (s *Space) combine(op operator, absorbing, neutral, a, b *Cond) *Cond {
	switch {
	case a == absorbing || b == absorbing || a.negated == b:
		return absorbing
	case a == neutral || a == b:
		return b
	case b == neutral || s.Work > s.Limit:
		return a
	}
	key := op.on(root(a, b), min(a.id, b.id), max(a.id, b.id))
	if c := s.recall(key); c != nil {
		return c
	}
	v := key.root
	aEdges, aOther := a.split(v)
	bEdges, bOther := b.split(v)
	// Values that only one side names change nothing when the other absorbs them.
	if aOther == absorbing && (bOther != absorbing || len(aEdges) < len(bEdges)) {
		bEdges = nil
	} else if bOther == absorbing {
		aEdges = nil
	}
	edges := mergeValues(new(fewEdges)[:0], aEdges, bEdges)
	for i, e := range edges {
		edges[i].to = s.combine(op, absorbing, neutral, a.under(v, e.value), b.under(v, e.value))
	}
	c := s.node(v, edges, s.combine(op, absorbing, neutral, aOther, bOther))
	s.remember(key, c)
	return c
}

// root gives the variable that comes first in two conditions, neither of them constant.
func root(a, b *Cond) *Var {
	if b.v.rank > a.v.rank {
		return b.v
	}
	return a.v
}

// mergeValues appends the values that are in a or b, in order.
func mergeValues(merged, a, b []edge) []edge {
	if len(a)+len(b) > cap(merged) {
		merged = make([]edge, 0, len(a)+len(b))
	}
	for len(a) > 0 && len(b) > 0 {
		order := strings.Compare(a[0].value, b[0].value)
		if order <= 0 {
			merged, a = append(merged, a[0]), a[1:]
		} else {
			merged = append(merged, b[0])
		}
		if order >= 0 {
			b = b[1:]
		}
	}
	return append(append(merged, a...), b...)
}
