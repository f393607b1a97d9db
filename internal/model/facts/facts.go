// Package facts holds what a scanner learns from source code, as plain
// serialisable records that are the same for every language.
//
// One service's facts never depend on another's: services often live in
// separate repositories.
package facts

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Format marks a file of stored facts.
const Format = "evcatalog-facts"

// Facts is the result of one scan.
type Facts struct {
	Services []Service `json:"services"`
	// Constants are the contracts' constants that name events.
	Constants []Constant `json:"constants,omitempty"`
	// ExchangeConstants are the contracts' constants that name exchanges.
	ExchangeConstants []Constant `json:"exchangeConstants,omitempty"`
	// Contracts says where those constants were read.
	Contracts []Contracts `json:"contracts,omitempty"`
	// Types describes every payload type that a service refers to.
	Types      []Type      `json:"types,omitempty"`
	Directives []Directive `json:"directives,omitempty"`
	Problems   []Problem   `json:"problems,omitempty"`
	// Unreached holds the client calls that no entry point led to, each with the reason.
	Unreached []Step   `json:"unreached,omitempty"`
	Profiles  Profiles `json:"profiles,omitzero"`
	// Definitions holds the paths of the broker's definitions that the repository has. They are not stored.
	Definitions []string `json:"-"`
	Linkage
}

// Profiles names the environments that a repository's files describe.
type Profiles struct {
	// Read holds those that gave a name its value, and Others those that would give another.
	Read   []string `json:"read,omitempty"`
	Others []string `json:"others,omitempty"`
}

// Contracts is one module that holds contracts.
type Contracts struct {
	Module string `json:"module"`
	// Version is the released version, or empty for a working copy.
	Version string `json:"version,omitempty"`
	// From is "scanned", "replace", "path repository", "vendor" or "module cache".
	From string `json:"from"`
	// Digest changes whenever one of its constants does.
	Digest string `json:"digest"`
	// Services are those that are built with this copy.
	Services []string `json:"services,omitempty"`
	// Lacks and Extra hold the keys by which it differs from the module in its own repository.
	Lacks []string `json:"lacks,omitempty"`
	Extra []string `json:"extra,omitempty"`
}

// Service is a deployable program that touches AMQP.
type Service struct {
	Name       string       `json:"name"`
	Dir        string       `json:"dir"`
	Language   string       `json:"language"`
	Publishes  []Publish    `json:"publishes,omitempty"`
	Exchanges  []Exchange   `json:"exchanges,omitempty"`
	Queues     []Queue      `json:"queues,omitempty"`
	Bindings   []Binding    `json:"bindings,omitempty"`
	Consumers  []Consumer   `json:"consumers,omitempty"`
	Unresolved []Unresolved `json:"unresolved,omitempty"`
	// Unstarted holds each place where it would subscribe a handler, with the name of the function there that nothing calls.
	Unstarted []Step `json:"unstarted,omitempty"`
	// Observed is set for one that only traffic shows. No facts file holds such a one.
	Observed bool `json:"-"`
	// Vhost is the one that its settings name, which a deployment may well override.
	Vhost string `json:"vhost,omitempty"`
	// VhostIsSet is true where that is more than a default.
	VhostIsSet bool `json:"vhostIsSet,omitempty"`
	// Library is the module of code that has no entry point, and was run from what it exports.
	Library string `json:"library,omitempty"`
	// Declared is set where the configuration says what it does, in whole or in part.
	Declared bool `json:"declared,omitempty"`
}

// TouchesAMQP reports whether the scan found any use of a broker.
func (s Service) TouchesAMQP() bool {
	return len(s.Publishes)+len(s.Exchanges)+len(s.Queues)+len(s.Bindings)+len(s.Consumers)+len(s.Unresolved) > 0
}

// Absorb adds what another program of the same service does.
func (s *Service) Absorb(other Service) {
	s.Publishes = append(s.Publishes, other.Publishes...)
	s.Exchanges = append(s.Exchanges, other.Exchanges...)
	s.Queues = append(s.Queues, other.Queues...)
	s.Bindings = append(s.Bindings, other.Bindings...)
	s.Consumers = append(s.Consumers, other.Consumers...)
	s.Unresolved = append(s.Unresolved, other.Unresolved...)
	s.Unstarted = append(s.Unstarted, other.Unstarted...)
	s.Declared, s.Observed = s.Declared || other.Declared, s.Observed && other.Observed
}

// Clone gives a copy that shares nothing, as later phases change facts in place.
func (s Service) Clone() (clone Service) {
	data, _ := json.Marshal(s) // facts are plain data
	_ = json.Unmarshal(data, &clone)
	return clone
}

// DropRepeats leaves one of the facts that differ only in their traces.
func (s *Service) DropRepeats() {
	s.Publishes, s.Exchanges, s.Queues = distinct(s.Publishes), distinct(s.Exchanges), distinct(s.Queues)
	s.Bindings, s.Consumers, s.Unresolved = distinct(s.Bindings), distinct(s.Consumers), distinct(s.Unresolved)
}

func distinct[T any](all []T) []T {
	seen := map[string]bool{}
	return slices.DeleteFunc(all, func(fact T) bool {
		if e, ok := any(&fact).(interface{ DropTrace() }); ok {
			e.DropTrace()
		}
		data, _ := json.Marshal(fact) // facts are plain data
		repeated := seen[string(data)]
		seen[string(data)] = true
		return repeated
	})
}

// Evidence says where a fact stands in the code and how far to trust it.
type Evidence struct {
	// At is the outermost call that fixes the key or the queue.
	At Position `json:"at"`
	// Defaults names the settings whose default values the fact rests on.
	Defaults []string `json:"defaults,omitempty"`
	// Settings names all that gave one of its names a value, by a default or from a file.
	Settings []string `json:"settings,omitempty"`
	// Inferred is set when no client call shows the fact, and says what does.
	Inferred string `json:"inferred,omitempty"`
	// Trace leads from where the value is written to the client call.
	Trace []Step `json:"trace,omitempty"`
	// Aliases holds the constants by which people know its key or its type of message, though none may hold exactly that.
	Aliases []Constant `json:"aliases,omitempty"`
}

// AddSetting keeps Settings sorted, and does not change a list that another copy of the evidence holds.
func (e *Evidence) AddSetting(name string) {
	if at, known := slices.BinarySearch(e.Settings, name); !known {
		e.Settings = slices.Insert(slices.Clone(e.Settings), at, name)
	}
}

// DropTrace leaves what identifies a fact: many routes can lead to the same one.
func (e *Evidence) DropTrace() { e.Trace, e.Aliases = nil, nil }

// Publish is one key that a service sends to one exchange.
type Publish struct {
	// ID is what a consumer's Sends know it by. It stays the same when a name gets its value or a file its final path.
	ID string `json:"id,omitempty"`
	Evidence
	// From is the call in the service's own code that leads to At, where At lies outside that code.
	From     Position `json:"from,omitzero"`
	Exchange Name     `json:"exchange"`
	Key      Name     `json:"key"`
	// Constant is the constant that holds the key, if one does.
	Constant *Constant `json:"constant,omitempty"`
	// Failed is set where a consumer sends on a message that it could not handle.
	Failed bool `json:"failed,omitempty"`
	// Carries is what the publish site shows of the message besides its key.
	Carries []Carried `json:"carries,omitempty"`
	// Fields holds the other headers and fields that the code fixes, by which a consumer may select all the same.
	// One that can have several values is listed once for each.
	Fields []Carried `json:"fields,omitempty"`
	// Payloads are the IDs of the marshalled Type and of those that it wraps.
	Payloads []string `json:"payloads,omitempty"`
	// Headers is nil where they are not in sight.
	Headers *Headers   `json:"headers,omitempty"`
	Format  BodyFormat `json:"format,omitempty"`
	// Unwritable says why the body cannot be written, so that the call throws, and what to do about it.
	Unwritable *Problem `json:"unwritable,omitempty"`
	Sending
}

// Identify sets the ID, once the places, the names and Carries are known.
func (p *Publish) Identify() {
	sum := sha256.Sum256(fmt.Append(nil, p.At, p.From, p.Exchange, p.Key, p.Carries))
	p.ID = hex.EncodeToString(sum[:6])
}

// Sending is how safely a message is published. A nil field is not known.
type Sending struct {
	Persistent *bool `json:"persistent,omitempty"`
	Mandatory  *bool `json:"mandatory,omitempty"`
	// Confirmed is true with publisher confirms or a transaction.
	Confirmed *bool `json:"confirmed,omitempty"`
	// Keyless is set where the key is empty because nothing sets one.
	Keyless bool `json:"keyless,omitempty"`
}

// IsTrue reports whether a flag is known to be set.
func IsTrue(flag *bool) bool { return flag != nil && *flag }

// IsFalse reports whether a flag is known not to be set.
func IsFalse(flag *bool) bool { return flag != nil && !*flag }

// Carried is the value of one property, header or body field.
type Carried struct {
	Field Field  `json:"field"`
	Path  string `json:"path,omitempty"`
	Value string `json:"value"`
}

// Part names the property, header or field: "type", "header NAME" or "body PATH".
func (c Carried) Part() string { return strings.TrimSpace(string(c.Field) + " " + c.Path) }

// Arguments are the optional arguments of a declaration, each as JSON would
// decode it. Those that are known only at run time are left out.
type Arguments map[string]any

// Text gives a string argument.
func (a Arguments) Text(name string) (string, bool) {
	text, ok := a[name].(string)
	return text, ok
}

// Exchange is the declaration of an exchange. An empty Type or a nil field is not known.
type Exchange struct {
	Evidence
	Name       Name      `json:"name"`
	Type       string    `json:"type,omitempty"`
	Durable    *bool     `json:"durable,omitempty"`
	AutoDelete *bool     `json:"autoDelete,omitempty"`
	Internal   *bool     `json:"internal,omitempty"`
	Arguments  Arguments `json:"arguments,omitempty"`
	// AllArguments is set where the declaration is sure to have no others.
	AllArguments bool `json:"allArguments,omitempty"`
}

// Queue is the declaration of a queue. A nil field is not known.
type Queue struct {
	Evidence
	Name       Name  `json:"name"`
	Durable    *bool `json:"durable,omitempty"`
	AutoDelete *bool `json:"autoDelete,omitempty"`
	Exclusive  *bool `json:"exclusive,omitempty"`
	// BoundBefore is where the same run has bound it before this, its first declaration.
	BoundBefore Position `json:"boundBefore,omitzero"`
	// Failures is set where a framework sends to it the messages that have failed.
	Failures  bool      `json:"failures,omitempty"`
	Arguments Arguments `json:"arguments,omitempty"`
	// AllArguments is set where the declaration is sure to have no others.
	AllArguments bool `json:"allArguments,omitempty"`
}

// Binding binds a queue, or another exchange, to an exchange.
type Binding struct {
	Evidence
	Exchange    Name      `json:"exchange"`
	Destination Name      `json:"destination"`
	ToExchange  bool      `json:"toExchange,omitempty"`
	Key         Name      `json:"key"`
	Constant    *Constant `json:"constant,omitempty"`
	Arguments   Arguments `json:"arguments,omitempty"`
}

// Relayed names the queue that another process keeps for a service, and the value by which the configuration can give its real name.
const Relayed = "relayed"

// RelayedQueue stands for that queue until its real name is known.
var RelayedQueue = NameOf(Part{Text: Relayed, Hole: true})

// IsRelayed reports whether a queue of the catalogue, which has its service's name in front, is such a one.
func IsRelayed(queue string) bool { return strings.HasSuffix(queue, RelayedQueue.Text) }

// Consumer reads one queue.
type Consumer struct {
	Evidence
	Queue    Name     `json:"queue"`
	Dispatch Dispatch `json:"dispatch"`
	Receiving
}

// Receiving is how a consumer takes and settles messages. A nil field is not known.
type Receiving struct {
	AutoAck *bool `json:"autoAck,omitempty"`
	// Prefetch is true where the number of unacknowledged messages is limited.
	Prefetch *bool `json:"prefetch,omitempty"`
	// Requeues is a place where it puts a failed message back, however often it has failed.
	Requeues Position `json:"requeues,omitzero"`
	// RequeuesByDefault is set where that is the framework's answer to any exception, which one setting changes for the whole service.
	RequeuesByDefault bool `json:"requeuesByDefault,omitempty"`
	// Nacks is set where it does that with basic.nack, and not with basic.reject.
	Nacks bool `json:"nacks,omitempty"`
	// Unbound is the exchange that a subscriber names, where the library binds nothing for lack of a key.
	Unbound string `json:"unbound,omitempty"`
	// Decoder is set where a framework decodes every message first.
	Decoder *Decoder `json:"decoder,omitempty"`
	// CountsAttempts is true where it looks at how often a message has come, as in x-death.
	CountsAttempts *bool `json:"countsAttempts,omitempty"`
	// Retries is how often a framework retries a failed message, and FailsTo the transport to which it then sends it.
	Retries *int   `json:"retries,omitempty"`
	FailsTo string `json:"failsTo,omitempty"`
}

// Unresolved is a publish, binding or consumer with a part that the scanner
// could not work out.
type Unresolved struct {
	// Kind is "publish", "binding" or "consumer".
	Kind string `json:"kind"`
	// Part is "key", "exchange", "queue", or "library" for a client that no row describes.
	Part string   `json:"part"`
	At   Position `json:"at"`
	// Lost is the step at which the value stopped being known.
	Lost Step `json:"lost"`
	// Value is the name under which config can give the value.
	Value string `json:"value"`
	// FromMessage is set where the name comes with a message being consumed.
	FromMessage bool `json:"fromMessage,omitempty"`
}

// Constant is a named string in the source.
type Constant struct {
	Name  string   `json:"name"`
	Value string   `json:"value"`
	Doc   string   `json:"doc,omitempty"`
	At    Position `json:"at"`
}
