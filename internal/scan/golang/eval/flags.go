package eval

import (
	"cmp"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/rows"
)

// flag gives a Boolean that is certain here, or nil.
func (m *machine) flag(v value) *bool {
	b, ok := v.(boolean)
	if !ok || m.space.Overlap(m.path, b.when) && !m.space.Implies(m.path, b.when) {
		return nil
	}
	return new(m.space.Implies(m.path, b.when))
}

// numberIs gives what a test says of every number that v can be here, or nil.
func (m *machine) numberIs(v value, test func(int64) bool) (verdict *bool) {
	for i, a := range alternativesOf(m.narrow(v)) {
		n, ok := a.value.(number)
		if !ok {
			return nil
		}
		agree(&verdict, new(test(n.n)), i == 0)
	}
	return verdict
}

// agree sets a flag, which stays known only while every path gives it one value.
func agree(flag **bool, next *bool, first bool) {
	if first {
		*flag = next
	} else if *flag != nil && (next == nil || *next != **flag) {
		*flag = nil
	}
}

// limits reports whether a prefetch count is any but zero. One that is known
// only at run time is taken to be there for a reason.
func (cl *client) limits(count value) bool {
	zero := cl.numberIs(count, func(n int64) bool { return n == 0 })
	return zero == nil || !*zero
}

func (cl *client) noteSending(s *facts.Sending, c clientCall, first bool) {
	const persistent = 2
	agree(&s.Persistent, cl.numberIs(cl.argument(c, c.row.DeliveryMode), func(n int64) bool { return n == persistent }), first)
	agree(&s.Mandatory, cl.flag(cl.argument(c, c.row.Mandatory)), first)
	confirmed := cl.flag(cl.argument(c, c.row.Confirmed))
	if c.row.Mandatory != "" && c.row.Confirmed == "" {
		confirmed = cl.modes.modeOf(c, &cl.modes.confirms)
	}
	cl.modes.confirms.agree(&s.Confirmed, confirmed, first)
}

func (cl *client) noteReceiving(to *consumer, c clientCall, first bool) {
	if to.described = c.row.AutoAck != ""; !to.described {
		return
	}
	var prefetch *bool
	switch {
	case c.row.Does == rows.Get:
		prefetch = new(true)
	case c.row.Prefetch != "":
		prefetch = cl.numberIs(cl.argument(c, c.row.Prefetch), func(n int64) bool { return n > 0 })
	default:
		prefetch = cl.modes.modeOf(c, &cl.modes.prefetches)
	}
	agree(&to.AutoAck, cl.flag(cl.argument(c, c.row.AutoAck)), first)
	cl.modes.prefetches.agree(&to.Prefetch, prefetch, first)
}

func (cl *client) mergeReceiving(into *facts.Receiving, other facts.Receiving) {
	agree(&into.AutoAck, other.AutoAck, false)
	cl.modes.prefetches.agree(&into.Prefetch, other.Prefetch, false)
	agree(&into.CountsAttempts, other.CountsAttempts, false)
	into.Requeues, into.Nacks = cmp.Or(into.Requeues, other.Requeues), into.Nacks || other.Nacks
}
