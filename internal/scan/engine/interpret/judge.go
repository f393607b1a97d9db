package interpret

import (
	"cmp"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// judge tells the consumer's recorder how much an unseen call says about handling. Receiver is nil unless it is unknown.
// A call that no word explains is work: that guess can hide a gap, but never invent one.
func (m *Machine) judge(c *Call, receiver *Unknown) {
	chosenByKey := receiver != nil && receiver.Selects
	if m.recorder == nil || m.halted() || m.recorder.Tests() == 0 && m.recorder.Worked(m.path) && !chosenByKey {
		return
	}
	purpose, word := purposeOf(c, receiver)
	d := m.describeCall(c, receiver)
	if byText := d.Purpose(purpose); byText != purpose {
		purpose, word = byText, lexicon.Match{}
	}
	_, static := c.Receiver.(*Static)
	switch {
	case purpose == lexicon.Observe:
		m.noteWord(c, word)
		m.Do(dispatch.Observe)
		m.noteComplaint(d, true)
	case lexicon.Rejecting.Has(c.Name):
		m.Refuse("it is rejected here")
	case c.Receiver == nil: // most functions without source are the language's own, and only compute
		if lexicon.WorkingFunction.Has(c.Name) {
			m.Do(dispatch.Work)
		}
	case m.finishing > 0 && lexicon.Cleaning.Has(c.Name) && !m.recorder.Selective(m.path):
	case receiver == nil && !static && !isObject(c.Receiver): // a method of a text, a list or a part of the message
	case purpose == lexicon.Quiet:
		if m.derived("", "", c.Args...).FromMessage {
			m.noteWord(c, word)
		}
	case purpose == lexicon.Read:
		if m.noteWord(c, word); receiver != nil && receiver.Injected && !chosenByKey {
			m.record(d.WeighRead())
		}
	case chosenByKey:
		m.Doubt(receiver)
		m.Do(dispatch.Call)
	default:
		m.under(m.whereCarried(c.Args), func() { m.noteWord(c, m.noteWork(d)) })
	}
}

// whereCarried gives the messages of which a call is given something, if an earlier dispatch has sorted only some into its lists.
func (m *Machine) whereCarried(args []Value) *logic.Cond {
	where := logic.False
	for _, arg := range args {
		for _, e := range cmp.Or(AsList(arg), ListOf(arg)).Entries {
			if _, fromMessage := m.taint(e.Value, 0); fromMessage || isObject(e.Value) {
				where = m.space.Or(where, m.space.Project(cmp.Or(e.When, logic.True)))
			}
		}
	}
	if where == logic.False {
		return nil
	}
	return where
}

// purposeOf adds the idioms of object languages to the judgement that all languages share.
func purposeOf(c *Call, receiver *Unknown) (lexicon.Purpose, lexicon.Match) {
	names := lexicon.Call{Type: c.Class(), Name: c.Name}
	if receiver != nil {
		names.Receiver = receiver.Name
	}
	if word := lexicon.Console.FindIn(names.Receiver, names.Type); word.Found() {
		return lexicon.Observe, word
	}
	purpose, word := names.Purpose()
	if plumbing := lexicon.Plumbing.Find(c.Name); plumbing.Found() && purpose != lexicon.Observe {
		return lexicon.Quiet, plumbing
	}
	return purpose, word
}

// noteWord keeps the word by which a call was judged, so that a verdict can name it.
func (m *Machine) noteWord(c *Call, word lexicon.Match) {
	if m.recording() && !m.preparing {
		m.recorder.Judged(m.ordinary(), c.Name, word, m.Here)
	}
}

// noteWork records something that leaves a mark, and gives the word that made it less than work.
func (m *Machine) noteWork(d dispatch.Unseen) lexicon.Match {
	deed, word := d.Weigh()
	m.record(deed)
	m.noteComplaint(d, false)
	return word
}

// noteStore records a change to what outlives the message. kept is set for a collection or an entity, as against a service's field.
func (m *Machine) noteStore(kept bool, values ...Value) {
	if m.recorder == nil || m.halted() {
		return
	}
	acting := m.frame.acting
	d := m.describe(namesAlong(acting), values...)
	if d.Texts = nil; acting != nil && acting.Op == ir.Assign && acting.Kids[1].Op == ir.Binary && acting.Kids[1].Kids[0] == acting.Kids[0] {
		m.record(d.WeighCount())
		return
	}
	m.record(d.WeighStore(kept))
	m.noteComplaint(d, false)
}

// notePublish records a publish, and reports whether it sets the message being consumed aside.
func (m *Machine) notePublish(message Message) (parks bool) {
	if m.recorder == nil || m.halted() {
		return false
	}
	d, body := m.describe(nil, message.Exchange, message.Key), m.describe(nil, message.Body)
	d.Takes, d.Loaded = max(body.Takes, dispatch.Fields), body.Loaded
	m.noteWord(&Call{Name: "the publish"}, m.noteWork(d))
	return d.Parks()
}

func (m *Machine) describeCall(c *Call, receiver *Unknown) dispatch.Unseen {
	names, given := append([]string{c.Name, c.Class()}, namesAlong(m.frame.acting)...), c.Args
	if receiver != nil || isLoaded(c.Receiver) {
		given = append(slices.Clip(given), c.Receiver)
	}
	for _, v := range c.Named {
		given = append(slices.Clip(given), v)
	}
	return m.describe(names, given...)
}

func (m *Machine) describeArguments(c *Call) (d dispatch.Unseen) {
	for _, v := range c.Args {
		addTo(&d, v, 0)
	}
	return d
}

// describe gathers what hints at the purpose of a call or a store: its names, and what it is given.
func (m *Machine) describe(names []string, given ...Value) dispatch.Unseen {
	d := dispatch.Unseen{Names: append(names, m.wrapperNames()...)}
	for _, v := range given {
		addTo(&d, v, 0)
	}
	return d
}

func addTo(d *dispatch.Unseen, v Value, depth int) {
	const maxDepth, widest, maxTexts = 3, 32, 8
	if depth > maxDepth {
		return
	}
	switch v := v.(type) {
	case *Received:
		d.Takes = max(d.Takes, v.share())
	case *Unknown:
		d.Takes, d.Loaded = max(d.Takes, v.share), d.Loaded || v.loaded
	case *Text:
		words, before := "", d.Takes
		for _, p := range v.Pieces {
			if words += p.Text; p.Hole != nil {
				words += " "
				addTo(d, p.Hole, depth)
			}
		}
		if d.Takes = max(before, d.Takes.InText(words)); len(d.Texts) < maxTexts && depth < 2 {
			d.Texts = append(d.Texts, words)
		}
	case *Encoded:
		addTo(d, v.Value, depth)
	case *Choice:
		for _, a := range v.Alternatives[:min(len(v.Alternatives), widest)] {
			addTo(d, a.Value, depth)
		}
	case *List:
		for i := 0; i < min(len(v.Entries), widest) && !v.shared; i++ {
			addTo(d, v.Entries[i].Value, depth+1)
		}
	case *Object:
		// What was stored in a loaded object has been weighed as a store.
		if d.Loaded = d.Loaded || isLoaded(v); !isLoaded(v) && !v.Managed && v.Case == nil {
			for _, field := range v.Fields {
				addTo(d, field, depth+2)
			}
		}
	}
}

func isLoaded(v Value) bool {
	u, ok := Underlying(v).(*Unknown)
	return ok && u.loaded
}

func (r *Received) share() dispatch.Share {
	if r.Subject.Field != facts.FieldBody {
		return dispatch.Labels
	}
	return dispatch.ShareOf(r.Subject.Path, false)
}

// wrapperNames gives the names of the project's methods that exist to do what is done now, as
// inbox.markSeen does for its INSERT. One that dispatches, or may yet, is about more than that.
func (m *Machine) wrapperNames() (names []string) {
	const maxWrappers = 3
	tests := m.recorder.Tests()
	for f, n := m.frame, 0; n < maxWrappers && f.caller != nil && f.method.Name != "" && f.tests == tests && !f.receives; f, n = f.caller, n+1 {
		if names = append(names, f.method.Name); f.method.Class != f.caller.method.Class && f.method.Class.Kind != ir.Module &&
			!lexicon.HandlerType.Has(ir.ShortName(f.method.Class.Name)) {
			names = append(names, ir.ShortName(f.method.Class.Name))
		}
	}
	return names
}

// namesAlong gives the names in "this.log.atDebug().log", last first. The node may be nil.
func namesAlong(n *ir.Node) (names []string) {
	for ; n != nil; n = n.Kids[0] {
		switch n.Op {
		case ir.Name:
			return append(names, n.Text)
		case ir.Call, ir.Member:
			names = append(names, n.Text)
		case ir.Index, ir.Assign, ir.Invoke:
		default:
			return names
		}
	}
	return names
}
