package interpret

import (
	"cmp"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// Consume follows what code does with one message of which nothing is known.
func (m *Machine) Consume(in *ir.Class, at facts.Position, receive func()) facts.Dispatch {
	var result facts.Dispatch
	finished := m.Enter(in, at, func() {
		recorder := dispatch.NewRecorder(m.space)
		m.recorder, m.failures = recorder, failures{space: m.space, recorder: recorder}
		m.handler = handlerPlace{at: at, shared: m.Shared[at.File] || m.Shared[in.File.Path]}
		receive()
		m.failures.weigh()
		m.sending.walks = append(m.sending.walks, recorder)
		result = recorder.Dispatch(m.handler.at)
		result.Walk = len(m.sending.walks)
	})
	if !finished {
		return facts.Dispatch{Default: facts.Outcome{Verdict: facts.Unknown, At: at, Reason: "the consumer is too large to follow"}}
	}
	return result
}

// Consuming reports whether a consumer is being followed.
func (m *Machine) Consuming() bool { return m.recorder != nil }

func (m *Machine) recording() bool { return m.recorder != nil && m.catching == 0 && !m.halted() }

// Do records an act of the consumer, if one is being followed.
func (m *Machine) Do(act dispatch.Act) { m.record(dispatch.Deed{Act: act}) }

func (m *Machine) record(deed dispatch.Deed) {
	act := deed.Act
	if m.preparing && act != dispatch.Observe {
		act = dispatch.Classify
	}
	if m.observing {
		act = min(act, dispatch.Observe)
	}
	if m.recorder == nil || m.halted() {
		return
	}
	if m.catching == 0 {
		exceptional := deed.Exceptional || m.troubled > 0
		m.recorder.Record(m.ordinary(), dispatch.Deed{Act: act, Parks: deed.Parks, Exceptional: exceptional, OneOfSeveral: m.guessed > 0})
	}
	if act == dispatch.Work || act >= dispatch.Call && m.path.ReadsMessage() {
		m.effects++
	}
	if act == dispatch.Work && !deed.Exceptional {
		m.failures.noteWork(m.path, m.catching > 0)
	}
}

// Preparing runs code that may choose among messages but does not handle them, such as a serializer.
func (m *Machine) Preparing(run func()) {
	defer func(was bool) { m.preparing = was }(m.preparing)
	m.preparing = true
	run()
}

// Attempt runs code whose failure does not end the caller's path.
func (m *Machine) Attempt(run func()) {
	entry := m.path
	run()
	m.path = entry
}

// Lose records that the messages on the current path go where they cannot be followed.
func (m *Machine) Lose(why string) { m.LoseAt(m.frame.at, why) }

// LoseAt is Lose for another place.
func (m *Machine) LoseAt(at facts.Position, why string) {
	if m.recorder == nil || m.halted() {
		return
	}
	if path := m.ordinary(); m.catching == 0 && path != logic.False {
		m.recorder.Lose(path, facts.Step{At: at, What: why})
	} else {
		m.failures.noteWork(m.path, m.catching > 0)
	}
}

// Doubt is called with values that decide what runs next, and that are not known.
func (m *Machine) Doubt(values ...Value) {
	for _, v := range values {
		if selects, _ := m.taint(v, 0); selects {
			const why = "it chooses by the message's key or type, in a way that cannot be followed"
			if m.Lose(why); m.recording() {
				m.recorder.LoseChoice(m.ordinary(), facts.Step{At: m.Here(), What: why})
			}
		}
	}
}

func (m *Machine) test(form dispatch.Form, at facts.Position, cases []dispatch.Case) {
	if !m.recording() {
		return
	}
	if len(cases) == 0 || cases[0].Taken.ReadsMessage() {
		m.tests++
		m.failures.noteTest(m.path)
	}
	if path := m.ordinary(); path != logic.False {
		m.recorder.Test(path, form, at, cases)
	}
}

// Handler is code that a framework chooses for some messages.
type Handler struct {
	When *logic.Cond
	At   facts.Position
	Run  func()
	// Family is as in dispatch.Case.
	Family bool
}

// Select runs each handler for its messages, and then otherwise, which may be nil, for those that have none.
func (m *Machine) Select(at facts.Position, handlers []Handler, otherwise func()) {
	var cases []dispatch.Case
	rest := logic.True
	for _, h := range handlers {
		if rest = m.space.Without(rest, h.When); h.When != logic.True {
			cases = append(cases, dispatch.Case{Taken: h.When, Skipped: m.space.Not(h.When), At: h.At, Family: h.Family})
		}
	}
	if len(cases) > 0 || len(handlers) == 0 {
		m.test(dispatch.Registry, at, cases)
	}
	entry := m.path
	for _, h := range handlers {
		m.under(h.When, func() { m.runHandler(h, len(handlers)) })
		m.path = entry // one handler's failure does not keep a message from the others
	}
	if otherwise != nil {
		m.under(rest, otherwise)
	}
}

// Where runs a function for the messages that meet a condition.
func (m *Machine) Where(when *logic.Cond, run func()) { m.under(when, run) }

// Messages gives the condition on the message under which the current path is taken.
func (m *Machine) Messages() *logic.Cond { return m.space.Project(m.path) }

// Conditions gives the operations on conditions.
func (m *Machine) Conditions() *logic.Space { return m.space }

// Decoded gives a part of the body as an object of a type, and records that the consumer reads that type.
func (m *Machine) Decoded(subject facts.Subject, t ir.Type) *Received {
	if class := m.ClassOf(t); class != nil && class.Instantiable() && m.recording() {
		m.recorder.Decode(m.path, m.schemas.describe(class))
	}
	// What type a part of the body was sent as is not known.
	body := &Received{Subject: subject, Type: t, ByName: subject.Field == facts.FieldBody && subject.Path == "" && subject.Edits == nil}
	if field, _ := m.language.TypeTag(m.ClassOf(t)); field != "" {
		body.ClassIn = &body.child(field).Subject
		m.Tests.SpellClasses(*body.ClassIn, func(class string) string {
			_, tag := m.language.TypeTag(m.Class(class))
			return cmp.Or(tag, class)
		})
	}
	return body
}

// runHandler keeps one of many handlers from using up the steps of all. What it would publish is found when it is followed on its own.
func (m *Machine) runHandler(h Handler, among int) {
	limit, entry, tests, start := m.limit, m.path, m.tests, m.steps
	m.limit = min(limit, m.steps+max(entrySteps/2/among, irrelevantSteps))
	h.Run()
	gaveUp := m.exhausted()
	if m.limit = min(limit+min(m.steps-start, irrelevantSteps), programSteps); gaveUp {
		if m.path = entry; m.tests > tests {
			m.LoseAt(h.At, "this handler is too large to follow")
		}
		m.Do(dispatch.Call)
		if m.tests == tests {
			m.Do(dispatch.Work)
		}
	}
}
