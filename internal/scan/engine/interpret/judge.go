package interpret

import (
	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// judge tells the consumer's recorder how much an unseen call says about handling. Receiver is nil unless it is unknown.
// A call that no word explains is work: that guess can hide a gap, but never invent one.
func (m *Machine) judge(c *Call, receiver *Unknown) {
	chosenByKey := receiver != nil && receiver.Selects
	if m.recorder == nil || m.halted() || m.recorder.Worked(m.path) && !chosenByKey && !m.recorder.Selective(m.path) {
		return
	}
	purpose, word := purposeOf(c, receiver)
	_, static := c.Receiver.(*Static)
	switch {
	case purpose == lexicon.Observe:
		m.noteWord(c, word)
		m.Do(dispatch.Observe)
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
			m.Do(dispatch.Prepare)
		}
	case chosenByKey:
		m.Doubt(receiver)
		m.Do(dispatch.Call)
	default:
		m.noteWord(c, word)
		m.Do(dispatch.Work)
	}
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
