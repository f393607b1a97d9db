package interpret

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// effort keeps large applications, in which everything may lead to a bus, from being followed over and over.
type effort struct {
	// followed holds the costly calls that have run and gave nothing of use, and those without a result that are running.
	followed map[followedCall]bool
	// abandoned counts how often a method that cannot matter has used up its budget.
	abandoned map[*ir.Method]int
	spent     bool
}

type followedCall struct {
	method    *ir.Method
	receiver  *Object
	arguments string
}

// costlySteps is what a call must take before a second one like it is skipped.
const costlySteps = 300

// signature identifies a call by all that could make it find something else. It reports false for one that must run anyway.
func (m *Machine) signature(method *ir.Method, c *Call) (followedCall, bool) {
	o, _ := c.Receiver.(*Object)
	// Once a message is known to cause work, only another test of its key or type can change its verdict.
	if m.Language.Dynamic || o == nil || !o.Managed && !o.Placeholder || m.Thorough || len(c.Named) > 0 || m.recorder != nil && !m.recorder.Worked(m.path) {
		return followedCall{}, false
	}
	var described strings.Builder
	for _, arg := range c.Args {
		if m.mayDecide(arg) || !describeArgument(&described, arg, 0) {
			return followedCall{}, false
		}
	}
	if o.Placeholder { // it is one of many, of which only the class and the names that were put in it are known
		described.WriteString(o.Type.Name)
		for _, name := range slices.Sorted(maps.Keys(o.Fields)) {
			if text, isText := o.Fields[name].(*Text); isText {
				describeArgument(&described, text, 0)
			}
		}
		o = nil
	}
	return followedCall{method, o, described.String()}, true
}

func describeArgument(to *strings.Builder, v Value, depth int) bool {
	if depth > 3 || to.Len() > 2000 {
		return false
	}
	ok := true
	switch v := v.(type) {
	case *Closure:
		return false
	case *Text:
		for _, p := range v.Pieces {
			to.WriteString(p.Text + "|")
		}
		if _, fixed := Fixed(v); fixed { // each place that passes a key is a publish of its own
			fmt.Fprint(to, v.origin.at)
		}
	case *Object:
		if to.WriteString(v.Type.Name); !v.Managed && !v.Placeholder {
			fmt.Fprint(to, v.At, v.origin.at)
			for _, name := range slices.Sorted(maps.Keys(v.Fields)) {
				ok = ok && describeArgument(to, v.Fields[name], depth+1)
			}
		}
	case *List:
		for _, e := range v.Entries {
			ok = ok && describeArgument(to, e.Key, depth+1) && describeArgument(to, e.Value, depth+1)
		}
	case *Choice:
		for _, a := range v.Alternatives {
			ok = ok && describeArgument(to, a.Value, depth+1)
		}
	case *Encoded:
		ok = describeArgument(to, v.Value, depth+1)
	case Number:
		fmt.Fprint(to, v)
	case Bool:
		fmt.Fprint(to, v == True, v == False)
	default:
		to.WriteString(TypeOf(v).Name)
	}
	to.WriteByte(';')
	return ok
}

// informative reports whether a result may hold a name.
func informative(v Value) bool {
	switch v := v.(type) {
	case *Text, *Closure, *Static:
		return true
	case *Object:
		return !v.Placeholder && (v.Case != nil || v.Class == nil || v.Class.File.Language.Dynamic || lexicon.Carrier.Has(v.Class.Name))
	case *List:
		return slices.ContainsFunc(v.Entries, func(e Entry) bool { return informative(e.Value) })
	case *Choice:
		return slices.ContainsFunc(v.Alternatives, func(a Alternative) bool { return informative(a.Value) })
	}
	return false
}

// maxCondition gives the size above which a condition is replaced by one that holds more often.
func (m *Machine) maxCondition() int {
	if m.coarse {
		return 1
	} else if m.Language.Dynamic && m.recorder == nil { // without types far more is unknown, and so tested to no purpose
		return 12
	}
	return 48
}

// simplifyPath forgets which of a block's tests of other things than the message have led here.
func (m *Machine) simplifyPath(entry *logic.Cond) {
	if m.path != entry && m.path.Size() > entry.Size()+m.maxCondition() {
		m.path, m.frame.widened = m.space.And(entry, m.space.Project(m.path)), true
	}
}

// manyWays is the number of ways above which each does not keep its own tests: joining them doubles the cost for each.
const manyWays = 6

// widened forgets what one of many ways has tested since its start, other than the message.
// End must imply start. The result lies between the two, and holds for the same messages as end.
func (m *Machine) widened(start, end *logic.Cond) *logic.Cond {
	if end == start {
		return end
	}
	return m.space.And(start, m.space.Project(end))
}

// maxChoiceCondition is the size above which the conditions of a choice are dropped rather than built further.
const maxChoiceCondition = 1000

// withoutConditions gives any of the alternatives' values, or nil if the message has a part in which it is.
func (m *Machine) withoutConditions(alternatives []Alternative) Value {
	flat := &Choice{}
	for _, a := range alternatives {
		inner := []Alternative{a}
		if c, nested := a.Value.(*Choice); nested {
			inner = c.Alternatives
		}
		for _, b := range inner {
			if a.When.ReadsMessage() || b.When.ReadsMessage() {
				return nil
			} else if a.When != logic.False && b.Value != nil {
				flat.Alternatives = append(flat.Alternatives, b)
			}
		}
	}
	m.steps += len(flat.Alternatives)
	if len(flat.Alternatives) > maxAlternatives {
		return m.derived("value", "it has too many possible values", flat)
	}
	return m.anyOf(flat)
}

// simplified keeps a choice from carrying conditions that cost more than they tell.
func (m *Machine) simplified(c *Choice) Value {
	tooLarge := len(c.Alternatives) > 8 && !informative(c)
	for _, a := range c.Alternatives {
		if a.When.ReadsMessage() {
			return c
		}
		// A choice among many values is large for a good reason.
		tooLarge = tooLarge || a.When.Size() > m.path.Size()+4*m.maxCondition()+2*len(c.Alternatives)
	}
	if !tooLarge {
		return c
	}
	return m.anyOf(c)
}

// anyOf keeps a choice's values without their conditions.
func (m *Machine) anyOf(c *Choice) Value {
	var values []Value
	for _, a := range c.Alternatives {
		values = append(values, a.Value)
	}
	if !slices.ContainsFunc(values, func(v Value) bool {
		return informative(v) || IsReceived(v) || AsList(v) != nil || isObject(v)
	}) {
		return m.asUnknown(c)
	}
	return m.oneOf(values)
}

// asUnknown gives one unknown value for a choice among values that hold no name.
func (m *Machine) asUnknown(c *Choice) Value {
	if slices.ContainsFunc(c.Alternatives, func(a Alternative) bool { _, isObject := a.Value.(*Object); return isObject }) {
		return c
	}
	u := m.derived("value", "it depends on too much to be followed", c)
	for _, a := range c.Alternatives {
		if one, ok := a.Value.(*Unknown); ok && u.Type.Name == "" {
			u.Name, u.Type, u.Lost, u.Injected, u.fieldOf = one.Name, one.Type, one.Lost, one.Injected, one.fieldOf
		}
	}
	return u
}

// forget drops what a service's method tested on the way to a result that holds no name.
// The path only grows by that, and keeps every test of the message, so no publish or verdict is lost.
func (m *Machine) forget(entry *logic.Cond, result Value) Value {
	if m.path != logic.False {
		m.path = m.space.And(entry, m.space.Project(m.path))
	}
	if selects, fromMessage := m.taint(result, 0); selects || fromMessage || informative(result) {
		return result
	}
	switch v := result.(type) {
	case *Choice:
		return m.asUnknown(v)
	case Bool:
		if v.When.Size() > 3 {
			return Bool{m.space.Maybe()}
		}
	}
	return result
}

// idle reports whether a service's method can give no name, and is given nothing in which to put one.
func (m *Machine) idle(method *ir.Method, c *Call) bool {
	return slices.Contains(m.traits.NamelessTypes, method.Returns.Name) && method.Class != m.frame.method.Class &&
		!slices.ContainsFunc(c.Args, func(arg Value) bool {
			_, isText := arg.(*Text)
			return AsList(arg) != nil || !isText && informative(arg)
		})
}
