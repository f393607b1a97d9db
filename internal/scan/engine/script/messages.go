package script

import (
	"fmt"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// Outgoing is a message as a client sends it. Every part but the first three may be nil.
type Outgoing struct {
	Exchange, Key, Body value
	Headers, Type       value
	// Unseen is set where it may have properties that are not in sight, and Encodes where the client writes the body as JSON.
	Unseen, Encodes bool
	facts.Sending
}

// Transmit publishes a message.
func (p *Program) Transmit(o Outgoing) value {
	p.Each(p.Present(orNull(o.Type)), func(kind value) value {
		body := p.Present(orNull(o.Body))
		sent := interpret.Message{
			Exchange: p.Present(orNull(o.Exchange)), Key: p.Present(orNull(o.Key)), Body: body, Fixer: fixerOf(body), Headers: p.Present(orNull(o.Headers)),
			AllHeaders: !o.Unseen, Sending: o.Sending,
		}
		// What is sent to a fanout is told by its body.
		if key, fixed := interpret.Fixed(sent.Key); fixed && key == "" && !interpret.PlaceOf(sent.Fixer).IsZero() {
			sent.Key = interpret.Unplaced(sent.Key)
		}
		if _, encoded := body.(*interpret.Encoded); encoded || o.Encodes {
			sent.Format = facts.Portable
		}
		if text := Fixed(kind); text != "" {
			sent.Carries = []facts.Carried{{Field: facts.FieldType, Value: text}}
		}
		p.Publish(sent)
		return nil
	})
	return p.Unknown("sent", "the client reports it")
}

// fixerOf gives the part of a body that says which message it is, or else the body.
func fixerOf(body value) value {
	if encoded, ok := body.(*interpret.Encoded); ok {
		body = encoded.Value
	}
	for _, e := range interpret.AsList(body).All() {
		if lexicon.Discriminator.Has(Fixed(e.Key)) {
			return e.Value
		}
	}
	return body
}

// Persistent reads a delivery mode, of which a missing one is transient.
func Persistent(mode value) *bool {
	if interpret.Absent(mode) || Fixed(mode) != "" {
		return new(Fixed(mode) == "2")
	}
	return nil
}

// consumers is what a pass knows of the queues that are read.
type consumers struct {
	started interpret.Subscriptions
	// receiving is that of the consumer being followed.
	receiving *facts.Receiving
	// newlyBound holds each queue's keys since its last consumer was started, and meant those of each earlier one.
	newlyBound map[string][]string
	meant      map[string][][]string
	unnamed    map[string]int
}

// QueueName gives the name that a declaration asks for, or one that the broker chooses.
func (p *Program) QueueName(given value) value {
	return p.Each(p.Present(orNull(given)), func(given value) value {
		if name, fixed := interpret.Fixed(given); !interpret.Absent(given) && (!fixed || name != "") {
			return given
		}
		if p.unnamed == nil {
			p.unnamed = map[string]int{}
		}
		label := ""
		for _, caller := range p.Callers() {
			if label == "" && caller.Name != ir.Constructor && caller != caller.Class.File.Script {
				label = caller.Name
			}
		}
		if p.unnamed[label]++; p.unnamed[label] > 1 {
			label = fmt.Sprint(label, " ", p.unnamed[label])
		}
		return p.UsedHere(p.ServerNamed(label))
	})
}

// Queue declares a queue at once, and gives its name.
func (p *Program) Queue(d interpret.Declaration) value {
	d.At, d.Name, d.AtOnce = p.Here(), p.QueueName(d.Name), true
	p.DeclareQueue(d)
	return d.Name
}

// Exchange declares an exchange.
func (p *Program) Exchange(d interpret.Declaration) {
	d.At, d.Name = p.Here(), p.Present(orNull(d.Name))
	p.DeclareExchange(d)
}

// BindQueue binds a queue or an exchange.
func (p *Program) BindQueue(b interpret.Binding) value {
	b.Exchange, b.Destination, b.Key = p.Present(orNull(b.Exchange)), p.Present(orNull(b.Destination)), p.Present(orNull(b.Key))
	p.Bind(b)
	if queue := Fixed(b.Destination); queue != "" && Fixed(b.Key) != "" && !b.ToExchange {
		if p.newlyBound == nil {
			p.newlyBound, p.meant = map[string][]string{}, map[string][][]string{}
		}
		p.newlyBound[queue] = append(p.newlyBound[queue], Fixed(b.Key))
	}
	return interpret.Null{}
}

// Subscribe starts a consumer. Where several on one queue each bind keys of their own, each is taken to be meant for those,
// although the broker gives it the others' too.
func (p *Program) Subscribe(queue value, receiving facts.Receiving, receive func()) value {
	queue = p.Present(orNull(queue))
	name := Fixed(queue)
	keys, at := p.newlyBound[name], p.Site(queue).At
	if delete(p.newlyBound, name); keys != nil {
		p.meant[name], at = append(p.meant[name], keys), p.Service.Bindings[len(p.Service.Bindings)-1].At
	}
	p.started.Add(p.Machine, queue, &receiving, func() {
		p.receiving = &receiving
		if keys != nil && slices.ContainsFunc(p.meant[name], func(other []string) bool { return !slices.Equal(other, keys) }) {
			p.Select(at, []interpret.Handler{{When: p.KeyMatches(keys...), At: at, Run: receive}}, nil)
		}
		receive()
	})
	return p.Unknown("consumer", "the broker names it")
}

// KeyMatches holds where the routing key matches one of the patterns.
func (p *Program) KeyMatches(patterns ...string) *logic.Cond {
	return p.Matches(facts.Subject{Field: facts.FieldKey}, patterns...)
}

// Matches holds where a part of the message matches one of the topic patterns.
func (p *Program) Matches(subject facts.Subject, patterns ...string) *logic.Cond {
	var tests []*logic.Cond
	for _, pattern := range patterns {
		op := facts.OpEquals
		if facts.Literal(pattern).IsPattern() {
			op = facts.OpTopic
		}
		tests = append(tests, p.Tests.Passes(subject, op, pattern))
	}
	return p.Conditions().AnyOf(tests)
}

// CallBack gives a message to a consumer's function.
func (p *Program) CallBack(function value, args ...value) value {
	return p.Each(p.Present(orNull(function)), func(function value) value {
		if _, unknown := function.(*interpret.Unknown); unknown || interpret.Absent(function) ||
			p.LibraryOf(function) != "" && ObjectOf(function, "function") == nil {
			p.Lose("the consumer's callback could not be followed")
			return interpret.Null{}
		}
		return p.Apply(function, args...)
	})
}

// Fetch is for a client that takes single messages.
func (p *Program) Fetch(queue value) value {
	p.Subscribe(queue, facts.Receiving{}, func() { p.Lose("it fetches single messages, which are not followed") })
	return p.Unknown("message", "it comes from the broker")
}

// GiveUp records that the consumer rejects the message, and whether it puts it back.
func (p *Program) GiveUp(requeue value, nacks bool) value {
	if p.Consuming() {
		p.Refuse("it is rejected here")
		p.NoteRequeue(requeue, nacks)
	}
	return interpret.Null{}
}

// NoteRequeue records that a failed message is put back, if the flag is sure to say so.
func (p *Program) NoteRequeue(requeue value, nacks bool) {
	if !p.Consuming() || !facts.IsTrue(interpret.Flag(p.Narrow(requeue))) || !p.receiving.Requeues.IsZero() {
		return
	}
	counts := false
	for _, caller := range p.Callers() {
		caller.Body.Walk(func(n *ir.Node) { counts = counts || n.Text != "" && lexicon.AttemptCounter.Has(n.Text) })
	}
	p.receiving.Requeues, p.receiving.Nacks, p.receiving.CountsAttempts = p.Here(), nacks, &counts
}

// The parts of the message being consumed.
func Body() *interpret.Received { return interpret.Part(facts.FieldBody, "") }

// Key is its routing key.
func Key() value { return interpret.Part(facts.FieldKey, "") }

// Source is the exchange that it was published to.
func Source() value { return interpret.Part(facts.FieldExchange, "") }

// Headers is its headers.
func Headers() value { return interpret.Part(facts.FieldHeader, "") }

// Type is its type property.
func Type() value { return interpret.Part(facts.FieldType, "") }

// Parts makes a library's object for the message being consumed. Its other members are known only at run time.
func (p *Program) Parts(typeName string, fields map[string]value, model func(*interpret.Call) value) *interpret.Object {
	o := p.Model(typeName, fields, model)
	o.Members = func(name string) value {
		u := p.Unknown(name, name+" comes with the message being consumed")
		u.FromMessage = true
		return u
	}
	return o
}
