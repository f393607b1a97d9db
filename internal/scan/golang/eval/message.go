package eval

import (
	"go/token"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// consumer is one subscription to a queue.
type consumer struct {
	facts.Consumer
	// site is the client call, and frame the function that makes it.
	site    token.Pos
	frame   *frame
	channel *channel
	// delivery is nil until the code is seen to take a message.
	delivery *delivering
	// described is set where the library's ways of settling a message are known.
	described bool
}

// delivering is the one symbolic message that a consumer gets.
type delivering struct {
	recorder *dispatch.Recorder
	envelope *unknown
	// variables holds the tests made of the message, by their description.
	variables map[string]*logic.Var
	// since is the serial of the last cell that existed before the message.
	since      int
	receivedAt token.Pos
	// handedOn is set once receivedAt has moved to a callback.
	handedOn bool
	// lastNamed is where the string last compared with the message was written.
	lastNamed token.Pos
	// emptyRegistry is where the code looked for a handler in an empty table.
	emptyRegistry token.Pos
	// kept is where the message was put aside with its key.
	kept token.Pos
	// lookedUp is set once the message has been looked up in a table of handlers.
	lookedUp  bool
	abandoned bool
	attempts  attempts
	requeue   requeue
}

func (m *machine) newDelivery(c *consumer) *delivering {
	if c.delivery == nil {
		envelope := &unknown{
			name: "delivery", pos: c.site, why: "it comes with the message being consumed", typ: c.channel.item,
			kind: delivery, carries: carriesDelivery | carriesKey | carriesContent,
		}
		c.delivery = &delivering{recorder: dispatch.NewRecorder(m.space), envelope: envelope, variables: map[string]*logic.Var{}}
	}
	c.delivery.since = m.serial
	return c.delivery
}

// deliver sends a consumer its message, then undoes what that changed.
func (m *machine) deliver(c *consumer, take func(*offer)) {
	m.sandbox(func() {
		message := m.newDelivery(c)
		take(&offer{channel: c.channel, value: message.envelope, path: logic.True, message: message})
	})
}

func (m *machine) noteReceived(pos token.Pos) {
	if m.message != nil && !m.message.receivedAt.IsValid() && m.inProject(pos) {
		m.message.receivedAt = pos
	}
}

// noteNamed records that the message is tested against a string.
func (m *machine) noteNamed(t *text) {
	if m.message != nil && t.origin != nil {
		m.message.lastNamed = t.origin.pos
	}
}

func (m *machine) step(pos token.Pos, what string) facts.Step {
	return facts.Step{At: m.position(pos), What: what}
}

// position gives pos, or for a place in a model the call that led there.
func (m *machine) position(pos token.Pos) facts.Position {
	if !m.inProject(pos) {
		pos = m.frame.projectSite(m)
	}
	return m.prog.Position(pos)
}

func (m *machine) following() bool { return m.message != nil && !m.probing && m.path != logic.False }

// hasDispatched reports whether the consumer has chosen among messages by now.
func (m *machine) hasDispatched() bool { return m.message != nil && m.message.recorder.Selects() }

// noteTest tells the recorder of a branching on the message, such as "switch d.RoutingKey".
//
// It must be called before any of the branches runs, with m.path still the path that reaches the
// test: the recorder credits an act to the selections that it knows by then. Either all options
// read the message or there is only one, so the first speaks for all.
func (m *machine) noteTest(form dispatch.Form, pos token.Pos, options []option) {
	if !m.following() || !options[0].when.ReadsMessage() {
		return
	}
	// A helper that is given nothing of the message, once its work is under way, only finds what other branches have left.
	if f := m.frame; form == dispatch.If && f.message == m.message && f.fn.body.object != nil && m.carried(f.args...)|m.carried(f.fn.receiver) == 0 &&
		!m.own[f.pkg] && m.message.recorder.Worked(m.path) {
		return
	}
	m.examinations++
	m.message.lookedUp = m.message.lookedUp || form == dispatch.Registry
	cases := make([]dispatch.Case, len(options))
	for i, o := range options {
		// In a loop over registrations, the registration is the evidence.
		if named := m.message.lastNamed; form == dispatch.If && m.frame.turn > 0 && m.inProject(named) {
			o.pos = named
		}
		cases[i] = dispatch.Case{Taken: o.when, Skipped: m.space.Not(o.when), At: m.position(o.pos)}
	}
	m.message.recorder.Test(m.path, form, m.position(pos), cases)
}

func (m *machine) noteEmptySwitch(pos token.Pos) {
	if m.following() {
		m.message.recorder.Test(m.path, dispatch.Switch, m.position(pos), nil)
	}
}

func isList(v value) bool {
	_, ok := v.(*list)
	return ok
}

func (m *machine) loseMessage(pos token.Pos, why string) {
	if m.doubtAttempts(); m.following() && m.failing.atAll == 0 {
		m.message.recorder.Lose(m.path, m.step(pos, why))
	}
}

// handOver records that part of the message goes to code that cannot be seen.
// With the key, that code may select; with less, it can only work.
func (m *machine) handOver(pos token.Pos, carries carried, why string) {
	switch {
	case carries >= carriesKey:
		m.loseMessage(pos, why)
	case carries >= carriesContent:
		m.do(dispatch.Work)
	}
}

// callNil is the call of a function value that was never seen to be set. If the
// message chose it, the table has no entry for that message, and the program crashes.
func (m *machine) callNil(c *call) {
	if m.following() && !m.message.recorder.Selective(m.path) && m.space.Project(m.path) != logic.True && m.message.lookedUp {
		m.die(c.pos)
	} else {
		m.handOver(c.pos, m.carried(c.args...), "the handler that is called here was not seen to be set")
	}
}
