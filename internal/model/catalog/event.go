package catalog

import (
	"cmp"
	"regexp"
	"strconv"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// EventRef names an event.
type EventRef struct {
	Vhost    string `json:"vhost"`
	Exchange string `json:"exchange"`
	Key      string `json:"key"`
	// AnyKey marks the one event of an exchange that ignores keys.
	AnyKey bool `json:"anyKey,omitempty"`
	// Unplaced marks a key whose exchange is not known, which "" would otherwise
	// confuse with the default exchange.
	Unplaced bool `json:"unplaced,omitempty"`
	// Type narrows it to one of its types of message. An event of the catalogue has none.
	Type string `json:"type,omitempty"`
}

// Title gives the event as a heading would name it.
func (r EventRef) Title() string {
	switch {
	case r.Type != "":
		return r.Type
	case r.AnyKey:
		return "any key on " + r.Exchange
	case r.Key == "":
		return "the empty key on " + r.Exchange
	}
	return r.Key
}

// Quoted gives the event as a sentence would name it.
func (r EventRef) Quoted() string {
	if r.Type != "" {
		return "the type " + strconv.Quote(r.Type) + " of " + r.Whole().Quoted()
	} else if r.AnyKey || r.Key == "" {
		return r.Title()
	}
	return strconv.Quote(r.Key)
}

// Whole names the event that a type belongs to.
func (r EventRef) Whole() EventRef {
	r.Type = ""
	return r
}

var versionWord = regexp.MustCompile(`(^|\.)[vV]\d+(\.|$)`)

// Fact is the same for the versions of one event: those that differ only in a
// v<N> word of the key or the exchange.
func (r EventRef) Fact() EventRef {
	r.Exchange, r.Key = versionWord.ReplaceAllString(r.Exchange, "${1}v${2}"), versionWord.ReplaceAllString(r.Key, "${1}v${2}")
	return r
}

// Event is a routing key on an exchange.
type Event struct {
	EventRef
	// Template is set where the key has run-time parts, written {name}.
	Template bool `json:"template,omitempty"`
	// Assumed is set where only a matching binding suggests the exchange.
	Assumed bool `json:"assumed,omitempty"`
	// Unused is set for a constant that nothing publishes or binds.
	Unused bool `json:"unused,omitempty"`
	// Observed is set where traffic shows it, and neither a publish in the code nor the contracts do.
	Observed bool      `json:"observed,omitempty"`
	Traffic  *Seen     `json:"traffic,omitempty"`
	Constant *Constant `json:"constant,omitempty"`
	// Aliases holds the other constants that stand for it in code.
	Aliases []Constant `json:"aliases,omitempty"`
	// Contract is set where the contracts declare the key.
	Contract bool   `json:"contract,omitempty"`
	Doc      string `json:"doc,omitempty"`
	// Deprecated is the paragraph of Doc that says so, and Retired the reason in the configuration.
	Deprecated string      `json:"deprecated,omitempty"`
	Retired    string      `json:"retired,omitempty"`
	Publishers []Publisher `json:"publishers"`
	Deliveries []*Delivery `json:"deliveries"`
	// Types holds the kinds of message that travel under the key, and TypedBy says what tells them apart, as Case.On does.
	Types   []MessageType `json:"types,omitempty"`
	TypedBy string        `json:"typedBy,omitempty"`
	// SendsUnseenTypes is set where a publish site does not show the type.
	SendsUnseenTypes bool `json:"sendsUnseenTypes,omitempty"`
	// FailurePath names the queues of the failure path that it is routed straight to.
	FailurePath []string `json:"failurePath,omitempty"`
	// Unrouted is set for a published event that no queue is bound to.
	Unrouted *Unrouted `json:"unrouted,omitempty"`
}

// MessageType is one kind of message among those of an event.
type MessageType struct {
	Name       string      `json:"name"`
	Aliases    []Constant  `json:"aliases,omitempty"`
	Publishers []Publisher `json:"publishers"`
	Deliveries []*Delivery `json:"deliveries"`
}

// TypesAsEvents gives each type as an event of its own, for whatever shows or compares events.
func (e *Event) TypesAsEvents() []*Event {
	all := make([]*Event, len(e.Types))
	for i, t := range e.Types {
		all[i] = &Event{
			EventRef: e.EventRef, Template: e.Template, TypedBy: e.TypedBy, Publishers: t.Publishers, Deliveries: t.Deliveries,
			FailurePath: e.FailurePath, Unrouted: e.Unrouted, Aliases: t.Aliases,
		}
		all[i].Type = t.Name
	}
	return all
}

// IsSumOfTypes reports whether each of its messages is of one of its types, which then say more than it can.
func (e *Event) IsSumOfTypes() bool { return len(e.Types) > 0 && !e.SendsUnseenTypes }

// EventsAndTypes gives each event, followed by its types.
func (c *Catalog) EventsAndTypes() (all []*Event) {
	for _, e := range c.Events {
		all = append(append(all, e), e.TypesAsEvents()...)
	}
	return all
}

// Constants gives all that stand for the event in code.
func (e *Event) Constants() []Constant {
	if e.Constant == nil {
		return e.Aliases
	}
	return append([]Constant{*e.Constant}, e.Aliases...)
}

// Name gives the key with its run-time parts.
func (e *Event) Name() facts.Name { return facts.Name{Text: e.Key, Template: e.Template} }

// Known reports whether more than a binding shows that the event exists.
func (e *Event) Known() bool { return e.Contract || e.Published() }

// Published reports whether code or traffic shows it being sent. Traffic may not say by whom.
func (e *Event) Published() bool { return len(e.Publishers) > 0 || e.Traffic != nil }

// Unrouted is where an event finds no binding.
type Unrouted struct {
	DeadEnd
	// Alternate is the alternate exchange that collects it, if there is one.
	Alternate string `json:"alternate,omitempty"`
	// Internal is set where the exchange takes no message from a client.
	Internal bool `json:"internal,omitempty"`
}

// Constant is where a key is declared.
type Constant struct {
	Name string `json:"name"`
	At   At     `json:"at"`
}

// Publisher is one place where a service publishes an event.
type Publisher struct {
	Service string `json:"service"`
	Evidence
	// Through is the line of shared code that fixes the key, where At is the service's own call of that code, and AlsoAt its other calls.
	Through At   `json:"through,omitzero"`
	AlsoAt  []At `json:"alsoAt,omitempty"`
	// Payloads holds the IDs of the marshalled type and of those that it wraps.
	Payloads []string        `json:"payloads,omitempty"`
	Carries  []facts.Carried `json:"carries,omitempty"`
	facts.Sending
	// Failed is set where a consumer sends on a message that it could not handle.
	Failed bool `json:"failed,omitempty"`
	// Observed is set where only traffic shows that the service sends this key.
	Observed bool `json:"observed,omitempty"`
	// Constant is the one that this call takes the key from.
	Constant *Constant `json:"constant,omitempty"`
}

// KeyAt gives the line at which the key would be changed.
func (p Publisher) KeyAt() At { return cmp.Or(p.Through, p.At) }

// Delivery is an event reaching a queue, and what one service does with it.
type Delivery struct {
	// Vhost is set where a shovel has taken the event to another vhost.
	Vhost   string        `json:"vhost,omitempty"`
	Queue   string        `json:"queue"`
	Service string        `json:"service"`
	Verdict facts.Verdict `json:"verdict"`
	// At is the handler or, where there is none, the place for one.
	At At `json:"at,omitzero"`
	// AlsoAt holds the other handlers, where the event's messages take different branches.
	AlsoAt []At   `json:"alsoAt,omitempty"`
	Reason string `json:"reason,omitempty"`
	// Presumed is set where no consumer is in sight; Service is then a guess, or empty.
	Presumed bool `json:"presumed,omitempty"`
	// Conditional is set where arriving depends on something known only at run time.
	Conditional bool `json:"conditional,omitempty"`
	// Doubt says what an unhandled verdict rests on that is not proven.
	Doubt   string `json:"doubt,omitempty"`
	State   State  `json:"state,omitempty"`
	Traffic *Seen  `json:"traffic,omitempty"`
	Via     []Hop  `json:"via"`
	// Decodes holds the IDs of the types that the handler reads the body into.
	Decodes []string `json:"decodes,omitempty"`
	// Missed holds each type of message under the key that has no handler.
	Missed []Miss `json:"missed,omitempty"`
	// Filtered holds each type of message that the consumer passes over in silence, on a fanout exchange.
	Filtered []Miss `json:"filtered,omitempty"`
	// Stub is set for a gap where a branch names the event, and always fails.
	Stub bool `json:"stub,omitempty"`
	// SelectsOnUnseen is set for a catch-all whose consumer does select, by a value that no publish site shows.
	// It is kept in memory only.
	SelectsOnUnseen bool `json:"-"`
	// Reads holds the fields that the handler uses.
	Reads []Read `json:"reads,omitempty"`
	// Publishes holds what the service can publish while it handles the event.
	Publishes []Consequence `json:"publishes,omitempty"`
	// Undecodable holds the publishes whose messages fail before a handler sees them.
	Undecodable []Undecodable `json:"undecodable,omitempty"`
	// Decider is the call that was judged by its name, and the word that decided. It is kept in memory only.
	Decider Note `json:"-"`
}

// Processes reports whether the service surely gets the event and works on it.
func (d *Delivery) Processes() bool {
	return !d.Conditional && (d.Verdict == facts.Handled || d.Verdict == facts.CatchAll)
}

// Undecodable is a publish whose message a consumer's framework cannot read.
type Undecodable struct {
	Publisher string `json:"publisher"`
	At        At     `json:"at"`
	Why       string `json:"why"`
	// Unless says what would let it be read all the same. It is empty where every message must fail.
	Unless string `json:"unless,omitempty"`
	Fix    string `json:"fix"`
}

// Miss is one type of message that a consumer has no handler for. In JSON it is its Reason.
type Miss struct {
	Reason string
	// Carries holds the message's values that the consumer tests. It is kept in memory only.
	Carries []facts.Carried
}

// MarshalText implements encoding.TextMarshaler.
func (m Miss) MarshalText() ([]byte, error) { return []byte(m.Reason), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (m *Miss) UnmarshalText(text []byte) error {
	*m = Miss{Reason: string(text)}
	return nil
}

// Read is the use of a payload type's field, by its name on the wire.
type Read struct {
	Type  string `json:"type"`
	Field string `json:"field"`
	At    At     `json:"at"`
}

// HopKind is how a message gets from one place to the next.
type HopKind string

// The kinds of hop.
const (
	ByBinding   HopKind = "binding"
	ByName      HopKind = "queue-name"
	ByAlternate HopKind = "alternate-exchange"
	ByShovel    HopKind = "shovel"
)

// Hop is one step on the way to a queue.
type Hop struct {
	Kind HopKind `json:"kind"`
	From string  `json:"from"`
	To   string  `json:"to"`
	// Key is a binding's key, or a shovel's name.
	Key string `json:"key,omitempty"`
	At  At     `json:"at,omitzero"`

	// The rest is for drawing, and is kept in memory only.
	Binding            *Binding `json:"-"`
	FromVhost, ToVhost string   `json:"-"`
	FromQueue, ToQueue bool     `json:"-"`
}

// Describe gives the hop as a sentence.
func (h Hop) Describe() string {
	switch h.Kind {
	case ByName:
		return "the default exchange routes by name to " + h.To
	case ByAlternate:
		return "no binding of " + h.From + " matches, so it goes to the alternate exchange " + h.To
	case ByShovel:
		return "shovel " + h.Key + " moves it from " + h.From + " to " + ExchangeTitle(h.To)
	default:
		return h.To + " is bound to " + h.From + " with " + strconv.Quote(h.Key)
	}
}

// ExchangeTitle gives an exchange's name, which for the default exchange is empty.
func ExchangeTitle(name string) string {
	if name == "" {
		return "(default exchange)"
	}
	return name
}

// Describe gives the verdict with its service and its reason.
func (d *Delivery) Describe() string {
	described := string(d.Verdict)
	if !d.Presumed {
		described += " in " + d.Service
	}
	if d.Reason != "" {
		described += " (" + d.Reason + ")"
	}
	return described
}
