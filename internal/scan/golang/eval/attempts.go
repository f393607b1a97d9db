package eval

import (
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// attempts is whether a consumer looks at how often a message has come.
type attempts struct {
	counted bool
	// doubted is set where the headers are read in a way that is not followed.
	doubted bool
}

func (u *unknown) isHeaders() bool {
	return u.subject != nil && u.subject.Field == facts.FieldHeader && u.subject.Path == ""
}

// noteAttemptsIn takes the name of a property, a header or a body field that is read.
func (m *machine) noteAttemptsIn(name string) {
	if m.message != nil && !m.message.attempts.counted && lexicon.AttemptCounter.Has(name) {
		m.message.attempts.counted = true
	}
}

// noteIndexed catches the broker's counters in a copy of the headers, or in annotations.
func (m *machine) noteIndexed(index value) {
	if name, ok := literal(index); ok && strings.HasPrefix(name, "x-") {
		m.noteAttemptsIn(name)
	}
}

func (m *machine) doubtAttempts() {
	if m.message != nil {
		m.message.attempts.doubted = true
	}
}

// finishReceiving adds what following the message has shown.
func (m *machine) finishReceiving(c *consumer) {
	message := c.delivery
	if !c.described || message == nil {
		return
	}
	if message.attempts.counted {
		c.CountsAttempts = new(true)
		return // the count may reach a requeue by ways that no condition shows
	}
	if !message.attempts.doubted && !message.abandoned && !message.kept.IsValid() && c.Dispatch.Default.Verdict != facts.Unknown {
		c.CountsAttempts = new(false)
	}
	if c.AutoAck == nil || !*c.AutoAck {
		c.Requeues, c.Nacks = message.requeue.at, !message.requeue.at.IsZero() && !message.requeue.rejects
	}
}
