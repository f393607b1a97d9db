package rules

import (
	"fmt"
	"slices"

	"github.com/evcatalog/evcatalog/internal/base/spelling"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/wire"
)

var payloadMismatch = Rule{
	ID:       "payload-mismatch",
	Severity: catalog.Warning,
	Summary:  "A handler reads a field that the publisher does not send, or reads it or the whole message as another type.",
	Explanation: "A missing field decodes as zero, and one of another type is converted at best, " +
		"and in Go fails the whole message. The rule needs a struct on both sides. " +
		"A missing field counts only if the handler's code uses it, it is not optional there, " +
		"and no other event that takes the same way through the handler has it.",
	Fix: "Share one payload type through the contracts, or make the two agree.",
	check: func(s *system) (findings []finding) {
		for _, q := range s.Queues {
			m := &mismatchFinder{system: s, sentSomewhere: map[catalog.Read]bool{}}
			for _, r := range s.ReceiptsAt[queueRef(q)] {
				m.compareDelivery(r)
			}
			for _, found := range m.found {
				if !m.sentSomewhere[found.read] {
					findings = append(findings, found.finding)
				}
			}
		}
		return findings
	},
}

type mismatch struct {
	finding
	// read is zero where the types differ.
	read catalog.Read
}

type mismatchFinder struct {
	*system
	found []mismatch
	// sentSomewhere marks the reads that some event satisfies: code that serves several events may use what only one has.
	sentSomewhere map[catalog.Read]bool

	receipt   catalog.Receipt
	publisher catalog.Publisher
	// seen ends recursive types, and keeps a field from being reported for each publisher.
	seen map[[2]string]bool
}

func (m *mismatchFinder) compareDelivery(r catalog.Receipt) {
	if !r.Processes() || len(r.Decodes) == 0 {
		return
	}
	m.receipt, m.seen = r, map[[2]string]bool{}
	paired := false
	for _, m.publisher = range r.Event.Publishers {
		for _, pair := range wire.Readings(m.Type, r.Decodes, m.publisher.Payloads) {
			paired = true
			if wire.OtherMessage(pair) && r.Verdict == facts.Handled {
				m.reportOtherMessage(pair)
			} else {
				m.compare(pair.Decoded, pair.Sent, "")
			}
		}
	}
	for i := 0; !paired && i < len(r.Reads); i++ { // what it is sent as is not known, so it may have anything
		m.sentSomewhere[r.Reads[i]] = true
	}
}

func (m *mismatchFinder) compare(decoded, sent catalog.Type, path string) {
	pair := [2]string{decoded.ID, sent.ID}
	if m.seen[pair] || len(sent.Fields) == 0 {
		return
	}
	m.seen[pair] = true
	for _, wanted := range decoded.Fields {
		given, isSent := wire.Counterpart(sent, wanted)
		isRead := func(r catalog.Read) bool { return r.Type == decoded.ID && r.Field == wanted.JSON }
		if i := slices.IndexFunc(m.receipt.Reads, isRead); !isSent && i >= 0 && !wanted.Optional && !sent.Open && !decoded.Open {
			m.reportMissing(m.receipt.Reads[i], sent, path+wanted.JSON)
		}
		if !isSent {
			continue
		}
		for _, r := range m.receipt.Reads {
			if isRead(r) {
				m.sentSomewhere[r] = true
			}
		}
		if !wire.Decodes(given, wanted) {
			f := m.about(path + wanted.JSON)
			f.Message = fmt.Sprintf("%s reads %q of %s as %s, but %s sends it as %s",
				f.Service, f.Detail, m.receipt.Event.Quoted(), wanted.Type, m.publisher.Service, given.Type)
			f.note(decoded.At, "it is decoded into "+decoded.Name)
			f.note(sent.At, "it is sent as "+sent.Name)
			f.Fix = "give the field one type on both sides"
			m.found = append(m.found, mismatch{finding: f})
		} else if wanted.Ref != "" && given.Ref != "" {
			m.compare(m.Type[wanted.Ref], m.Type[given.Ref], path+wanted.JSON+".")
		}
	}
}

func (m *mismatchFinder) about(field string) finding {
	f := aboutDelivery(m.receipt)
	f.Detail, f.causes = field, []cause{{delivery: m.receipt.Delivery, aspect: "payload"}}
	return f
}

func (m *mismatchFinder) reportMissing(read catalog.Read, sent catalog.Type, field string) {
	f := m.about(field)
	f.At, f.Message = read.At, fmt.Sprintf("%s reads %q of %s, which %s does not send", f.Service, field, m.receipt.Event.Quoted(), m.publisher.Service)
	nearest, _ := spelling.Nearest(read.Field, wireNames(sent.Fields))
	f.note(m.publisher.At, fmt.Sprintf("it is sent as %s, whose nearest field is %q", sent.Name, nearest))
	f.Fix = "send the field, or give it one name on both sides"
	m.found = append(m.found, mismatch{f, read})
}

func wireNames(fields []facts.TypeField) (names []string) {
	for _, f := range fields {
		names = append(names, f.JSON)
	}
	return names
}

func (m *mismatchFinder) reportOtherMessage(pair wire.Reading) {
	if id := [2]string{pair.Decoded.ID, pair.Sent.ID}; !m.seen[id] {
		f := m.about("")
		f.Message = fmt.Sprintf("%s decodes %s as %s, but %s sends it as %s", f.Service, m.receipt.Event.Quoted(), pair.Decoded.Name, m.publisher.Service,
			pair.Sent.Name)
		f.note(m.publisher.At, "it is published here")
		m.seen[id], f.Fix = true, "use one protobuf message on both sides"
		m.found = append(m.found, mismatch{finding: f})
	}
}
