package eval

import (
	"go/token"
	"go/types"
	"hash/maphash"
	"math"
	"slices"

	"github.com/evcatalog/evcatalog/internal/scan/bounds"
	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/golang/load"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// invoke calls a function that has a declaration.
func (m *machine) invoke(f *function, c *call) value {
	b := f.body
	if v, ok := m.callKnown(f, c); ok {
		return v
	}
	carries := m.carried(c.args...) | m.carried(f.receiver)
	if b.pkg.Origin != load.Model {
		m.do(b.role().limit(b.callAct()))
	}
	m.noteHandedOn(f, c, carries)
	if m.message != nil && b.pkg.Damaged(b.node) {
		m.loseMessage(c.pos, b.name()+" has a syntax error")
	}
	used := m.effort.usage[b]
	if used == nil {
		used = &usage{}
		m.effort.usage[b] = used
		m.result.Entered[b.node] = true
	}
	used.delivered = used.delivered || m.message != nil
	decisive := m.relevant[b] || m.probing || carries >= carriesKey || m.message != nil && !m.message.recorder.Worked(m.path)
	essential := decisive || b.object == nil || slices.ContainsFunc(c.args, holdsFunction)
	enter := func() value {
		if (used.costly() || m.effort.lean() && used.exceeds(leanRepeatSteps)) && !m.probing {
			return m.effort.enterOnce(f, c, used, carries, essential)
		}
		return m.effort.enterWithin(f, c, used, essential)
	}
	switch {
	case m.effort.repeatsItself(f, c, used):
		return m.effort.unfollowed(b, c, 0, b.name()+" calls itself")
	case m.effort.depth >= maxCallDepth || len(used.active) > 1 && len(used.active) >= m.effort.recursion() && !m.probing || m.exhausted():
		if m.relevant[b] && m.effort.depth >= maxCallDepth {
			m.effort.giveUp(bounds.Depth.Reached(m.position(c.pos)))
		}
		return m.effort.unfollowed(b, c, carries, "calls of "+b.name()+" nest too deeply to follow")
	case !essential && m.effort.isNotWorthEntering(b, used):
		return m.effort.unfollowed(b, c, carries, b.name()+" does too much to follow")
	case m.relevant[b]:
		return m.effort.enterIndispensable(enter)
	case !decisive && b.object != nil && m.effort.dispensableEnd == math.MaxInt:
		return m.effort.enterDispensable(b, c, carries, enter)
	}
	return enter()
}

// isNotWorthEntering judges a function that leads to no client by what it has cost so far.
func (ef *effort) isNotWorthEntering(b *body, used *usage) bool {
	return ef.spent() > ef.incidentalEnd || used.steps > overusedSteps && used.costly() ||
		ef.lean() && used.exceeds(leanCallSteps) && !givesString(b.signature)
}

func givesString(signature *types.Signature) bool {
	for r := range signature.Results().Variables() {
		if isBasic(r.Type(), types.IsString) || isBasic(element(r.Type()), types.IsString) {
			return true
		}
	}
	return false
}

// enterDispensable makes a call that leads to no client, and leaves it if it gets tangled, so that the task can go on.
func (ef *effort) enterDispensable(b *body, c *call, carries carried, enter func() value) value {
	if !ef.tangledCalls[c.pos] {
		entry := ef.path
		ef.dispensableEnd = ef.space.Work + dispensableNodes
		v := enter()
		finished := ef.space.Work <= ef.dispensableEnd
		if ef.dispensableEnd = math.MaxInt; finished {
			return v
		}
		ef.path, ef.tangledCalls[c.pos] = entry, true
	}
	ef.eachFunction(c, func(f *function) {
		if ef.relevant[f.body] {
			ef.callBack(f, target{name: b.name()}, phaseCallback, c.pos)
		}
	})
	return ef.unfollowed(b, c, carries, b.name()+" does too much to follow")
}

// enterIndispensable keeps a call that may lead to a client from counting toward the dispensable call that makes it.
func (ef *effort) enterIndispensable(enter func() value) value {
	if ef.dispensableEnd == math.MaxInt {
		return enter()
	}
	left := ef.dispensableEnd - ef.space.Work
	ef.dispensableEnd = math.MaxInt
	v := enter()
	ef.dispensableEnd = ef.space.Work + left
	return v
}

func holdsFunction(v value) bool {
	_, ok := v.(*function)
	return ok
}

// repeatsItself reports whether the same call is already in progress.
func (ef *effort) repeatsItself(f *function, c *call, used *usage) bool {
	if len(used.active) == 0 || ef.probing {
		return false
	}
	fingerprint := ef.fingerprint(f, c.args)
	return slices.ContainsFunc(used.active, func(active *frame) bool { return ef.fingerprint(active.fn, active.args) == fingerprint })
}

// unfollowed gives the results of a call that is not entered.
func (ef *effort) unfollowed(b *body, c *call, carries carried, why string) value {
	if !ef.relevant[b] {
		ef.lend(c)
	}
	ef.handOver(c.pos, carries, why)
	return ef.unknownResults(b.signature, &unknown{name: b.name(), pos: c.pos, why: why, carries: carries &^ (carriesKey | carriesDelivery)})
}

func (m *machine) unknownResults(signature *types.Signature, like *unknown) value {
	var results []value
	for r := range signature.Results().Variables() {
		u := *like
		u.kind = max(u.kind, result)
		u.setType(m.resolve(r.Type()))
		results = append(results, &u)
	}
	return tupleOf(results...)
}

// enterOnce spares a costly call that has been made before.
//
// It rests on two calls with one key doing the same. The key holds all that can change a fact: the names among the
// arguments, the site where those are evidence, the message, and the messages that get here while the verdict is open.
// Facts are a set, so the repeat would add none. Only its work and its publishes are replayed, as those count for each path.
func (ef *effort) enterOnce(f *function, c *call, used *usage, carries carried, essential bool) value {
	type key struct {
		call       uint64
		site, from token.Pos
		message    *delivering
		reach      *logic.Cond
		command    *body
	}
	k := key{call: ef.fingerprint(f, c.args), message: ef.message, command: ef.frame.command}
	if slices.ContainsFunc(c.args, func(v value) bool { _, ok := v.(*text); return ok }) {
		k.site = c.pos
	}
	if ef.relevant[f.body] && !ef.own[f.body.pkg] {
		if k.from = ef.ownCall(); ef.own[ef.frame.pkg] {
			k.from = c.pos
		}
	}
	if carries >= carriesContent && ef.message != nil && (carries >= carriesKey || !ef.message.recorder.Worked(ef.path)) {
		k.reach = ef.space.Project(ef.path)
	}
	hash := maphash.Comparable(ef.seed, k)
	// Each call of a constructor makes its own object, up to a point.
	const maxObjects = 8
	if r := ef.memo[hash]; r != nil {
		if r.repeats++; r.repeats > maxObjects || !ef.holdsState(r.result) {
			if r.worked {
				ef.do(dispatch.Work)
			}
			ef.noteSends(r.sends)
			return r.result
		}
		return ef.enterWithin(f, c, used, essential)
	}
	works, outer, sends := ef.works, ef.sends, &dispatch.Sends{}
	outer.Add(sends)
	ef.sends = sends
	v := ef.enterWithin(f, c, used, essential)
	if ef.sends = outer; ef.path != logic.False {
		ef.memo[hash] = &remembered{result: v, worked: ef.works > works, sends: sends, callee: f, args: c.args}
	}
	return v
}

func (m *machine) holdsState(v value) (found bool) {
	m.walk(v, 1, func(v value) bool {
		switch v.(type) {
		case pointer, table, *channel, *function:
			found = true
		}
		return !found
	})
	return found
}

// enterWithin enters a function and keeps the accounts.
func (ef *effort) enterWithin(f *function, c *call, used *usage, essential bool) value {
	start, incidentalEnd := ef.spent(), ef.incidentalEnd
	if ef.relevant[f.body] {
		ef.incidentalEnd = math.MaxInt
	} else if incidentalEnd == math.MaxInt || essential {
		ef.incidentalEnd = start + incidentalSteps
	}
	v := ef.enterOnShortPath(f, c, used)
	if ef.incidentalEnd = incidentalEnd; ef.relevant[f.body] && incidentalEnd != math.MaxInt {
		ef.incidentalEnd += ef.spent() - start
	}
	used.calls++
	used.steps += ef.spent() - start
	return v
}

// enterOnShortPath forgets, for the length of a call, what a long path says of anything but the message.
// Every test within would cost as much as the path is long. The arguments have been narrowed by it already.
func (ef *effort) enterOnShortPath(f *function, c *call, used *usage) value {
	const maxEntryPath = 24
	entry, message := ef.path, ef.message
	if ef.probing || !ef.space.Tangled(entry, ef.detail(maxEntryPath)) {
		return ef.enter(f, c, used)
	}
	ef.path = ef.space.And(ef.space.Project(entry), ef.space.Maybe())
	v := ef.enter(f, c, used)
	if ef.message == message {
		ef.path = ef.space.And(entry, ef.space.Project(ef.path))
	}
	return v
}
