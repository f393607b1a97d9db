package interpret

import (
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
)

// sending keeps track of which code publishes what, so that a consumer knows its publishes even where a call is spared or put off.
type sending struct {
	ofCall map[followedCall]*dispatch.Sends
	// ofPlace holds the publishes of the keys that were written at a place and kept for later, as in an outbox.
	ofPlace map[facts.Position]*dispatch.Sends
	// walks holds the recorder of each consumer, in the order of facts.Dispatch.Walk.
	walks []*dispatch.Recorder
}

func newSending() sending {
	return sending{ofCall: map[followedCall]*dispatch.Sends{}, ofPlace: map[facts.Position]*dispatch.Sends{}}
}

func sendsUnder[K comparable](all map[K]*dispatch.Sends, key K) *dispatch.Sends {
	if all[key] == nil {
		all[key] = &dispatch.Sends{}
	}
	return all[key]
}

// noteSends records that the running code publishes, now or by way of code that is followed at another time.
func (m *Machine) noteSends(sends *dispatch.Sends) {
	if m.halted() {
		return
	}
	if m.sends.Add(sends); m.recorder != nil {
		m.recorder.Send(m.path, sends)
	}
}

// noteSpared stands in for a call that is not made, as another like it has been or will be.
func (m *Machine) noteSpared(call followedCall) {
	if m.Graph.relevant[call.method] {
		m.noteSends(sendsUnder(m.sending.ofCall, call))
	}
}

// gatherSends starts on a call that may be spared the next time, and gives what ends that.
func (m *Machine) gatherSends(call followedCall) (done func()) {
	outer, own := m.sends, &dispatch.Sends{}
	outer.Add(own)
	sendsUnder(m.sending.ofCall, call).Add(own)
	m.sends = own
	return func() { m.sends = outer }
}

// noteKept records that the running code saves values from which a key may be read back.
func (m *Machine) noteKept(values ...Value) {
	for _, v := range values {
		if several, ok := m.Narrow(v).(*Choice); ok {
			for _, a := range several.Alternatives {
				m.noteKept(a.Value)
			}
		} else if at := PlaceOf(m.Narrow(v)); !at.IsZero() {
			m.noteSends(sendsUnder(m.sending.ofPlace, at))
		}
	}
}

// settleSends gives each consumer its publishes, once all that was put off has run.
func (m *Machine) settleSends() {
	for i := range m.Service.Consumers {
		if d := &m.Service.Consumers[i].Dispatch; d.Walk > 0 {
			d.Sends, d.Walk = m.sending.walks[d.Walk-1].Sends(), 0
		}
	}
}
