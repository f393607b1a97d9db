package interpret

import (
	"path"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/bounds"
	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// overload picks the method that fits the arguments best, or nil.
func (m *Machine) overload(class *ir.Class, c *Call) (best *ir.Method) {
	bestScore := -1 << 30
	for _, method := range m.Methods(class, c.Name) {
		score, fits := m.language.Fit(class, method, c)
		if !fits {
			continue
		}
		if score *= 2; method.Body != nil { // a body only breaks a tie
			score++
		}
		if score > bestScore {
			best, bestScore = method, score
		}
	}
	return best
}

// Run calls a method that has source. One that cannot lead to the framework gets a small budget.
// A call that is skipped or cut short counts as work, and leaves unknown any message that it was given
// before other work: a bound must never make a gap.
func (m *Machine) Run(method *ir.Method, c *Call) Value {
	this, captured := c.Receiver, (*frame)(nil)
	o, isObject := this.(*Object)
	if isObject {
		captured = o.captured
	}
	if method.Static {
		this = nil
	}
	return m.runWithin(method, c, this, captured)
}

func (m *Machine) runWithin(method *ir.Method, c *Call, this Value, captured *frame) Value {
	o, isObject := c.Receiver.(*Object)
	if m.recorder != nil && !m.observing && lexicon.OwnObserving.Has(method.Name) && lexicon.Instrument.Has(path.Base(ir.ShortName(method.Class.Name))) {
		m.observing = true
		defer func() { m.observing = false }()
	}
	if (isObject && o.Managed || method.Static) && method.Name != ir.Constructor {
		m.Do(dispatch.Call)
	}
	if m.recorder != nil && annotated(method, lexicon.Evicting) {
		m.Do(dispatch.Work)
	}
	limit, entry, start, lent := m.limit, m.path, m.steps, m.lent
	call, repeatable := m.signature(method, c)
	if m.Language.Dynamic {
		call, repeatable = m.dynamicSignature(method, c, this, captured)
	}
	if repeatable && !m.followed[call] && m.putOff(method, call, func() { m.runWithin(method, c, this, captured) }) {
		m.noteSpared(call)
		return m.refine(m.derived(method.Name, method.Name+" is followed on its own", c.Args...), method.Returns)
	} else if known := m.results[call]; known != nil && repeatable {
		m.noteSpared(call)
		return known
	}
	irrelevant := !m.Thorough && !m.Graph.relevant[method] && !slices.ContainsFunc(c.Args, m.mayDecide)
	if repeatable && (m.followed[call] || irrelevant && m.idle(method, c)) || irrelevant && m.abandoned[method] >= 2 {
		if irrelevant {
			m.abandon(method, c)
		} else {
			m.noteSpared(call)
		}
		return m.refine(m.derived(method.Name, method.Name+" is too large to follow", c.Args...), m.lateBound(method.Returns))
	}
	if repeatable && m.Graph.relevant[method] {
		defer m.gatherSends(call)()
	}
	switch {
	case irrelevant:
		m.limit = min(limit, m.steps+m.irrelevantBudget(method, c))
	case m.Language.Dynamic && m.recorder == nil && m.Graph.relevant[method] && limit < m.ceiling: // its caller only seemed not to matter
		m.limit = m.ceiling
		defer func(own int) { m.lent, m.limit = lent+m.steps-start, min(own+m.steps-start, m.ceiling) }(limit)
		limit = m.ceiling
	case m.isHandling():
		m.limit, m.handling = min(limit, m.steps+max((limit-m.steps)/8, irrelevantSteps)), true
		defer func() { m.handling = false }()
	}
	isService := (isObject && o.Managed || method.Static) && !m.Thorough
	if isService && entry.Size() > m.maxCondition() { // each test within would cost as much as the path is long
		m.path = m.space.And(m.space.Project(entry), m.space.Maybe())
	}
	// Decorators that may each wrap any other would otherwise be followed in every order.
	// A dynamic program that reconnects sets everything up again, which adds nothing.
	setsUp := m.Language.Dynamic && len(c.Args) == 0 && m.Graph.relevant[method]
	if repeatable && (method.Returns.Name == "void" || setsUp) {
		m.followed[call] = true
	}
	result := m.run(method, this, m.ClassOf(TypeOf(c.Receiver)), c, captured)
	delete(m.followed, call)
	gaveUp := m.exhausted()
	if m.limit = min(limit+m.lent-lent, max(limit, m.ceiling)); gaveUp && !m.exhausted() {
		m.path = entry
		m.abandoned[method]++
		m.abandon(method, c)
		result = m.derived(method.Name, method.Name+" is too large to follow", c.Args...)
	} else if repeatable && !gaveUp && (m.steps-start > costlySteps || setsUp && Absent(result)) && !informative(result) && entry != logic.False {
		m.followed[call] = true
	}
	if isService && !m.exhausted() {
		result = m.forget(entry, result)
	}
	if _, several := result.(*Choice); m.Language.Dynamic && repeatable && !gaveUp && m.steps-start > costlySteps && informative(result) && !several &&
		AsList(result) == nil && m.recorder == nil {
		m.results[call] = result
	}
	// A key that an event gives for itself is fixed where the event is made.
	if text, ok := result.(*Text); ok && isObject && !o.Managed && text.origin.frame != nil && text.origin.frame.this == c.Receiver {
		moved := *text
		moved.origin, result = o.origin, &moved
	}
	return m.refine(result, m.lateBound(method.Returns))
}

// isHandling reports whether a call is the first since a message has found its branch or its work. Such a call gets a share
// of the consumer's steps, so that one large handler cannot hide the others. Its publishes are found when it is followed on its own.
func (m *Machine) isHandling() bool {
	return m.recorder != nil && !m.handling && !m.preparing && (m.recorder.Selective(m.path) || m.recorder.Worked(m.path))
}

// mayDecide reports whether an argument can make a call matter: code to run, or what the consumer selects on.
func (m *Machine) mayDecide(arg Value) bool {
	if f, isClosure := arg.(*Closure); isClosure {
		return !m.Language.Dynamic || m.recorder != nil || m.leadsOn(f)
	}
	selects, _ := m.taint(arg, 0)
	return selects
}

// mayChoose reports whether a call could tell messages apart: by its code, its arguments, or the methods of the payload's class.
func (m *Machine) mayChoose(method *ir.Method, c *Call) bool {
	return m.Graph.mayChoose(method) || slices.ContainsFunc(c.Args, func(arg Value) bool {
		r, received := arg.(*Received)
		return m.mayDecide(arg) || received && r.ClassIn != nil
	})
}

// irrelevantBudget is larger for a call that gets the whole payload before any work is done, as that may still choose among messages.
func (m *Machine) irrelevantBudget(method *ir.Method, c *Call) int {
	isPayload := func(arg Value) bool {
		r, received := arg.(*Received)
		return received && r.Subject.Field == facts.FieldBody && r.Subject.Path == ""
	}
	if m.recorder == nil || !slices.ContainsFunc(c.Args, isPayload) || m.recorder.Worked(m.path) || m.recorder.Selective(m.path) ||
		!m.mayChoose(method, c) {
		if m.Language.Dynamic {
			return m.dynamicBudget(method)
		}
		return irrelevantSteps
	}
	return dispatcherSteps
}

// abandon accounts for a call that was not followed to its end.
func (m *Machine) abandon(method *ir.Method, c *Call) {
	m.lend(c)
	if m.recorder != nil && !m.recorder.Worked(m.path) && m.derived("", "", c.Args...).FromMessage && m.mayChoose(method, c) {
		m.Lose("the code that gets the message is too large or too deep to follow")
	}
	m.Do(dispatch.Work)
}

func (m *Machine) run(method *ir.Method, this Value, static *ir.Class, c *Call, captured *frame) Value {
	caller, running := m.frame, 0
	for f := caller; f != nil; f = f.caller {
		if f.method == method {
			running++
		}
	}
	if running > 1 || caller.depth > maxCallDepth {
		if running <= 1 {
			if m.abandon(method, c); m.Graph.relevant[method] {
				m.Report(bounds.Depth.Reached(caller.at))
			}
		}
		return m.derived(methodName(method), "the calls that lead here are too deep to follow", c.Args...)
	}
	f, entry := &frame{method: method, this: this, static: static, captured: captured, caller: caller, depth: caller.depth + 1, at: method.At}, m.path
	if m.recorder != nil {
		f.tests = m.recorder.Tests()
		f.receives = caller.method.Body == nil || f.tests == 0 && m.describeArguments(c).Takes == dispatch.Whole
		m.noteHandedOn(method, c)
	}
	m.frame, m.entered[method] = f, true
	m.declareLocals(method)
	for i, param := range method.Params {
		v := m.parameter(param, i, c)
		if m.declare(param.Name, v); param.Promoted {
			m.setMember(this, param.Name, v)
		}
	}
	m.eval(method.Body)
	if m.exhausted() { // it may still be followed on its own
		delete(m.entered, method)
	}
	result := m.resume(entry, f.returned)
	for i, param := range method.Params {
		if param.ByReference {
			c.Assign(i, m.name(param.Name))
		}
	}
	if m.frame = caller; f.yielded != nil {
		return f.yielded
	}
	return result
}

func (m *Machine) parameter(param *ir.Field, place int, c *Call) Value {
	v := c.Arg(place, param.Name)
	switch {
	case param.Keywords:
		return m.keywords(c)
	case v == nil && c.Named[otherKeywords] != nil && !param.Variadic && (param.Value == nil || IsReceived(c.Named[otherKeywords])):
		v = m.Index(c.Named[otherKeywords], Literal(param.Name))
	case param.Variadic && m.traits.ListsFillVariadics && len(c.Args) == place+1 && (AsList(v) != nil || TypeOf(v).Name == "array"):
		return v
	case param.Variadic:
		rest := &List{}
		for _, arg := range c.Args[min(place, len(c.Args)):] {
			rest.Entries = append(rest.Entries, Entry{Value: m.refine(arg, param.Type)})
		}
		return rest
	case param.Value != nil && (v == nil || m.traits.EntriesAreMembers && Absent(v)):
		return m.eval(param.Value)
	case v == nil && m.Language.Dynamic:
		return Null{}
	case v == nil:
		v = m.Unknown(param.Name, param.Name+" is a parameter that a library fills")
	}
	return m.refine(m.language.Copy(v), param.Type)
}

// guard gives the current path as the condition of an entry.
func (m *Machine) guard() *logic.Cond {
	if m.path == logic.True {
		return nil
	}
	return m.path
}

// RunScript runs the statements of a file, with some variables set.
func (m *Machine) RunScript(script *ir.Method, variables map[string]Value) Value {
	for name, v := range variables {
		m.declare(name, v)
	}
	return m.run(script, nil, script.Class, &Call{}, m.frame)
}

// Params gives a lambda's parameters.
func (c *Closure) Params() []*ir.Field {
	if c.method == nil {
		return nil
	}
	return c.method.Params
}
