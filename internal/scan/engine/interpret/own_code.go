package interpret

import (
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
)

// Evidence cites the application's own code wherever it has a line to show: the call of a shared
// wrapper, and the callback that a shared consumer is given. Nothing here can change a verdict.

// handlerPlace is where the consumer that is being followed gets its message.
type handlerPlace struct {
	at facts.Position
	// shared is set while a library has the message.
	shared bool
}

// noteHandedOn moves that place out of a library, to the first function of the application that is given every message.
func (m *Machine) noteHandedOn(method *ir.Method, c *Call) {
	if m.handler.shared && !m.Shared[method.At.File] && !m.preparing && m.recording() && m.Messages().Holds(nil) &&
		m.describeArguments(c).Takes >= dispatch.Fields {
		m.handler = handlerPlace{at: method.At}
	}
}

// publishedFrom gives facts.Publish.From for a key that is fixed at a place.
func (m *Machine) publishedFrom(at facts.Position) (from facts.Position) {
	for f := m.frame; f != nil && m.Shared[at.File]; f = f.caller {
		if f.method.Body != nil && !m.Shared[f.at.File] {
			return f.at
		}
	}
	return from
}
