package python

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/engine/script"
	"github.com/evcatalog/evcatalog/internal/scan/engine/syntax"
)

// match gives a switch where every case only names values, and else a chain of tests.
func (l *lowerer) match(n *syntax.Node) *ir.Node {
	keep, subject := l.Temporary(n, l.expression(several(n, "tuple", func(part *syntax.Node) bool { return part.Field == "subject" })))
	cases := slices.DeleteFunc(slices.Clone(n.Get("body").All()), func(c *syntax.Node) bool { return !c.Is("case_clause") })
	asSwitch, first := ir.Make(ir.Switch, n, "", subject), &ir.Node{Kids: make([]*ir.Node, 3)}
	last := first
	for _, c := range cases {
		p := &pattern{lowerer: l}
		test := p.test(several(c, "tuple_pattern", func(part *syntax.Node) bool { return part.Is("case_pattern") }), subject)
		body := l.block(c.Get("consequence"))
		if guard := c.Get("guard"); guard != nil {
			p.structured, test = true, both(c, test, script.Test(l.expression(guard.At(0))))
		}
		if p.structured || asSwitch == nil {
			asSwitch = nil
		} else {
			asSwitch.Kids = append(asSwitch.Kids, ir.Make(ir.Case, c, "",
				append([]*ir.Node{ir.Make(ir.Block, c, "", append(p.captures, body)...)}, p.values...)...))
		}
		branch := ir.Make(ir.If, c, "", cmp.Or(test, ir.Make(ir.Boolean, c, "true")), body, nil)
		last.Kids[2], last = ir.Make(ir.Block, c, "", append(p.captures, branch)...), branch
	}
	return ir.Make(ir.Block, n, "", keep, cmp.Or(asSwitch, first.Kids[2]))
}

// several gives the one child that is chosen, or a node of a kind for those that commas part.
func several(n *syntax.Node, kind string, chosen func(*syntax.Node) bool) *syntax.Node {
	parts := slices.DeleteFunc(slices.Clone(n.Children), func(part *syntax.Node) bool { return !chosen(part) })
	if len(parts) == 1 {
		return parts[0]
	}
	return &syntax.Node{Kind: kind, Line: n.Line, Column: n.Column, Children: parts}
}

// pattern is one case's.
type pattern struct {
	*lowerer
	// values holds what it compares the subject with, and captures the statements that bind its names.
	values, captures []*ir.Node
	// structured is set where it looks into the subject.
	structured bool
}

// both joins two tests, of which either may be nil for always.
func both(n *syntax.Node, a, b *ir.Node) *ir.Node {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return ir.Make(ir.Binary, n, "&&", a, b)
}

// test gives nil for a pattern that takes everything.
func (p *pattern) test(n *syntax.Node, subject *ir.Node) (test *ir.Node) {
	switch {
	case n == nil, n.Text == "_", n.Is("splat_pattern"), n.Is("union_pattern") && strings.HasSuffix(strings.ReplaceAll(n.Text, " ", ""), "|_"):
		return nil
	case n.Is("case_pattern"):
		return p.test(n.At(0), subject)
	case n.Is("as_pattern"):
		p.captures = append(p.captures, ir.Make(ir.Assign, n, "", p.target(n.At(-1)), subject))
		return p.test(n.At(0), subject)
	case n.Is("dotted_name") && len(n.Children) == 1:
		p.captures = append(p.captures, ir.Make(ir.Assign, n, "", p.target(n.At(0)), subject))
		return nil
	case n.Is("union_pattern"):
		for _, alternative := range n.Children {
			if next := cmp.Or(p.test(alternative, subject), ir.Make(ir.Boolean, n, "true")); test == nil {
				test = next
			} else {
				test = ir.Make(ir.Binary, n, "||", test, next)
			}
		}
		return test
	case n.Is("dict_pattern"), n.Is("list_pattern"), n.Is("tuple_pattern"), n.Is("class_pattern"):
		p.structured = true
		return p.parts(n, subject)
	}
	p.values = append(p.values, p.expression(n))
	return ir.Make(ir.Binary, n, "==", subject, p.values[len(p.values)-1])
}

func (p *pattern) parts(n *syntax.Node, subject *ir.Node) (test *ir.Node) {
	var key *ir.Node
	for i, part := range n.Children {
		switch inner := part.At(0); {
		case n.Is("class_pattern") && i == 0:
			test = script.Builtin(n, "isinstance", subject, p.expression(part))
		case inner.Is("keyword_pattern"):
			test = both(n, test, p.test(inner.At(1), ir.Make(ir.Member, part, inner.At(0).String(), subject)))
		case n.Is("class_pattern"):
			test = both(n, test, p.test(part, ir.Make(ir.Opaque, part, "", subject)))
		case part.Field == "key":
			key = p.expression(part)
		case n.Is("dict_pattern"):
			test = both(n, test, p.test(part, ir.Make(ir.Index, part, "", subject, key)))
		default:
			test = both(n, test, p.test(part, ir.Make(ir.Index, part, "", subject, ir.Make(ir.Number, part, strconv.Itoa(i)))))
		}
	}
	if test == nil {
		return ir.Make(ir.Opaque, n, "")
	}
	return test
}
