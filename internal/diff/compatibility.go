package diff

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/wire"
)

// payloadCheck holds one publisher's payload against one handler, before and after.
type payloadCheck struct {
	*breakFinder
	was, now  flow
	publisher catalog.Publisher
	// seen ends recursive types.
	seen map[[2]string]bool
}

func (f *breakFinder) comparePayloads(was, now flow) {
	for _, p := range now.Event.Publishers {
		c := payloadCheck{f, was, now, p, map[[2]string]bool{}}
		if old, found := predecessorOf(p, was); found {
			for _, before := range wire.Readings(f.base.Type, was.Decodes, old.Payloads) {
				c.compareBodies(before, old)
			}
		}
	}
}

// predecessorOf gives the base's publisher whose payload one of the head's has to fit: the likest of its own service.
// A new service is held to another's only where the handler takes one kind of body, with or without an envelope.
func predecessorOf(p catalog.Publisher, was flow) (best catalog.Publisher, found bool) {
	most := 0
	for _, old := range was.Event.Publishers {
		fit := 0
		for weight, holds := range []bool{len(was.Decodes) <= 2, old.Service == p.Service, old.At.File == p.At.File, slices.Equal(old.Payloads, p.Payloads)} {
			if holds {
				fit += 1 << weight
			}
		}
		if fit > most && (old.Service == p.Service || len(was.Decodes) <= 2) {
			best, most = old, fit
		}
	}
	return best, most > 0
}

// compareBodies takes one of the base's readings of what a publisher sent.
func (c payloadCheck) compareBodies(before wire.Reading, old catalog.Publisher) {
	without := func(all []catalog.Type, ids []string) []catalog.Type {
		return slices.DeleteFunc(all, func(t catalog.Type) bool { return slices.Contains(ids, t.ID) })
	}
	decoded, stillDecoded := successorOfType(before.Decoded, c.now.Decodes, c.head.Type, without(wire.Structs(c.head.Type, c.now.Decodes), c.was.Decodes))
	// Another type has taken this one's place only if as many have come as have gone.
	came := without(wire.Structs(c.head.Type, c.publisher.Payloads), old.Payloads)
	if len(came) != len(without(wire.Structs(c.base.Type, old.Payloads), c.publisher.Payloads)) {
		came = nil
	}
	sent, stillSent := successorOfType(before.Sent, c.publisher.Payloads, c.head.Type, came)
	if !stillDecoded || !stillSent {
		return
	}
	after := wire.Reading{Decoded: decoded, Sent: sent}
	if wire.OtherMessage(after) && !wire.OtherMessage(before) {
		c.report("", after, c.now.At, fmt.Sprintf("%s now sends it as %s, and %s decodes %s", c.publisher.Service, after.Sent.Name, c.now.Service,
			decoded.Name),
			"send the type that the handler decodes, or publish the new one under a key of its own")
		return
	}
	c.compareFields(before, after, "")
}

// successorOfType finds the same type among the IDs; else of those that are new the only one, or the one that is most like it.
func successorOfType(old catalog.Type, ids []string, types map[string]catalog.Type, all []catalog.Type) (best catalog.Type, found bool) {
	if slices.Contains(ids, old.ID) {
		return types[old.ID], true
	}
	most := 0.0
	for _, t := range all {
		score := wire.Likeness(old, t)
		if t.Name == old.Name {
			score++
		}
		if score > most || len(all) == 1 {
			best, most, found = t, score, true
		}
	}
	return best, found
}

// earlier gives the field of the base's type that a field of the head's has come from.
func earlier(t catalog.Type, field facts.TypeField) (facts.TypeField, bool) {
	if i := slices.IndexFunc(t.Fields, func(f facts.TypeField) bool { return f.Name == field.Name }); i >= 0 {
		return t.Fields[i], true
	}
	return wire.Counterpart(t, field)
}

func (c payloadCheck) compareFields(before, after wire.Reading, path string) {
	pair := [2]string{after.Decoded.ID, after.Sent.ID}
	if c.seen[pair] || len(after.Sent.Fields) == 0 {
		return
	}
	c.seen[pair] = true
	for _, wanted := range after.Decoded.Fields {
		oldWanted, existed := earlier(before.Decoded, wanted)
		if !existed {
			oldWanted = wanted
		}
		oldGiven, wasSent := wire.Counterpart(before.Sent, oldWanted)
		if !wasSent || !wire.Decodes(oldGiven, oldWanted) {
			continue // it has never worked, which is no news
		}
		at, name := after.Decoded.At, path+wanted.JSON
		read := slices.IndexFunc(c.now.Reads, func(r catalog.Read) bool { return r.Type == after.Decoded.ID && r.Field == wanted.JSON })
		if read >= 0 {
			at = c.now.Reads[read].At
		}
		const bothFirst = "add a field and keep the old one until every handler has moved"
		switch given, isSent := wire.Counterpart(after.Sent, wanted); {
		case !isSent && read >= 0 && !after.Sent.Open && !after.Decoded.Open:
			c.report(name, after, at, fmt.Sprintf("%s reads %s, which %s no longer sends", c.now.Service, describeField(name, wanted), c.publisher.Service),
				bothFirst)
		case !isSent:
		case !wire.Decodes(given, wanted) && (read >= 0 || wanted.Number == 0): // in JSON it fails the whole message
			c.report(name, after, at, fmt.Sprintf("%s reads %q as %s, and %s sends it as %s", c.now.Service, name, wanted.Type, c.publisher.Service,
				given.Type), bothFirst)
		case read >= 0 && existed && (!wire.Same(oldGiven, given) || !wire.Decodes(given, oldWanted)):
			c.report(name, after, at, fmt.Sprintf("%s of type %s becomes %s of type %s at both ends, "+
				"so what waits in %s, and whichever end is deployed last, has the old one",
				describeField(path+oldGiven.JSON, oldGiven), oldGiven.Type, describeField(name, given), given.Type, c.now.Queue), bothFirst)
		case wanted.Ref != "" && given.Ref != "":
			c.compareFields(wire.Reading{Decoded: c.base.Type[oldWanted.Ref], Sent: c.base.Type[oldGiven.Ref]},
				wire.Reading{Decoded: c.head.Type[wanted.Ref], Sent: c.head.Type[given.Ref]}, name+".")
		}
	}
}

func describeField(name string, f facts.TypeField) string {
	if f.Number != 0 {
		return fmt.Sprintf("field %d (%q)", f.Number, name)
	}
	return strconv.Quote(name)
}

func (c payloadCheck) report(field string, after wire.Reading, at catalog.At, what, fix string) {
	b := c.about(IncompatiblePayload, c.was, c.now.Service, after.Sent.ID+" "+field)
	b.At, b.Detail, b.Fix, b.Symptoms.Deliveries = at, field, fix, append(b.Symptoms.Deliveries, c.now.Delivery)
	b.Message = fmt.Sprintf("the payload of %s no longer fits: %s", b.events(c.was), what)
	b.Related = []catalog.Note{{At: c.publisher.At, Message: "it is published here"}, {At: after.Sent.At, Message: "it is sent as " + after.Sent.Name}}
}
