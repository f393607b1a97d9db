package catalog

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topology"
)

// Origin is one place that holds an exchange, a queue or a binding.
type Origin struct {
	// Source is one of the constants below.
	Source  string `json:"source"`
	Service string `json:"service,omitempty"`
	Evidence
}

// Origins are all the places that hold one item.
type Origins []Origin

// The sources of an origin.
const (
	FromBroker  = "broker"
	FromFile    = "file"
	FromCode    = "code"
	FromTraffic = "traffic"
)

// Has reports whether one of them has that source.
func (origins Origins) Has(source string) bool {
	return slices.ContainsFunc(origins, func(o Origin) bool { return o.Source == source })
}

// Place prefers code to a file: that is where an item gets changed.
func (origins Origins) Place() (at At) {
	for _, o := range origins {
		if o.Source == FromCode {
			return o.At
		}
		at = cmp.Or(at, o.At)
	}
	return at
}

// Services names those whose code declares the item.
func (origins Origins) Services() (names []string) {
	for _, o := range origins {
		if o.Service != "" {
			names = append(names, o.Service)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Settings are the effective settings of one item.
type Settings []Setting

// Get gives the setting with a name, as a policy spells it.
func (settings Settings) Get(name string) (Setting, bool) {
	if i := slices.IndexFunc(settings, func(s Setting) bool { return s.Name == name }); i >= 0 {
		return settings[i], true
	}
	return Setting{}, false
}

// Setting is an effective setting of a queue or an exchange.
type Setting struct {
	Name  string `json:"name"`
	Value any    `json:"value"`
	// Source is "argument", "policy" or "operator policy".
	Source string `json:"source"`
	Policy string `json:"policy,omitempty"`
	At     At     `json:"at,omitzero"`
}

// Exchange is an exchange. Type is empty where no source gives it.
type Exchange struct {
	Vhost    string `json:"vhost"`
	Name     string `json:"name"`
	Template bool   `json:"template,omitempty"`
	Type     string `json:"type"`
	Durable  *bool  `json:"durable,omitempty"`
	Internal bool   `json:"internal,omitempty"`
	// RoutesAs is the type underneath a delayed exchange, or the likely one where none is given.
	RoutesAs string `json:"-"`
	// AllArguments is set where a source shows all of them, so that a missing setting is really missing.
	AllArguments bool `json:"allArguments,omitempty"`
	AutoDelete   bool `json:"autoDelete,omitempty"`
	// Arguments holds those that must be the same when it is declared again.
	Arguments facts.Arguments `json:"arguments,omitempty"`
	// DeadLetter is set for an exchange that serves only the failure path.
	DeadLetter bool                      `json:"deadLetter,omitempty"`
	Settings   Settings                  `json:"settings,omitempty"`
	Origins    Origins                   `json:"origins,omitempty"`
	Live       *topology.ExchangeNumbers `json:"live,omitempty"`
}

// Role is a queue's place on the failure path.
type Role string

// The roles. An ordinary queue has none.
const (
	// DeadLetter gets rejected messages, and something consumes it.
	DeadLetter Role = "dead-letter"
	// Parking gets rejected or unrouted messages, and keeps them.
	Parking Role = "parking"
	// Retry holds rejected messages for a while, then sends them back.
	Retry Role = "retry"
	// Delay holds published messages for a while, then sends them on.
	Delay Role = "delay"
)

// Queue is a queue.
type Queue struct {
	Vhost    string `json:"vhost"`
	Name     string `json:"name"`
	Template bool   `json:"template,omitempty"`
	Type     string `json:"type,omitempty"`
	// AllArguments and Arguments are as for an exchange.
	AllArguments bool            `json:"allArguments,omitempty"`
	Arguments    facts.Arguments `json:"arguments,omitempty"`
	// Temporary is set for a queue that goes away with its consumers.
	Temporary bool `json:"temporary,omitempty"`
	// Attended says whether a consumer was connected when a live broker was read.
	Attended *bool `json:"attended,omitempty"`
	Durable  *bool `json:"durable,omitempty"`
	Role     Role  `json:"role,omitempty"`
	// Replies is set for a queue that only gets the answers to requests.
	Replies bool `json:"replies,omitempty"`
	// Instances counts the queues that this one stands for: one for each connection, user or device.
	Instances int        `json:"instances,omitempty"`
	Consumers []Consumer `json:"consumers,omitempty"`
	// PresumedOwner comes from the name, where no consumer is in sight.
	PresumedOwner string   `json:"presumedOwner,omitempty"`
	Settings      Settings `json:"settings,omitempty"`
	// DeadLettersTo names the queues that a rejected message can reach next.
	DeadLettersTo []string `json:"deadLettersTo,omitempty"`
	// DeadLetters holds the deliveries whose messages can end up here after they have failed or expired.
	DeadLetters []DeadLetterOf `json:"deadLetters,omitempty"`
	// DeadLettersLost holds the keys under which a rejected message reaches no queue.
	DeadLettersLost []string               `json:"deadLettersLost,omitempty"`
	Origins         Origins                `json:"origins,omitempty"`
	Live            *topology.QueueNumbers `json:"live,omitempty"`
}

// DeadLetterOf is an event, and the queue in which it fails or expires.
type DeadLetterOf struct {
	Event EventRef `json:"event"`
	Queue string   `json:"queue"`
}

// Consumer is a service's subscription to a queue.
type Consumer struct {
	Service string `json:"service"`
	Evidence
	Cases []Case `json:"cases,omitempty"`
	// Decodes holds the IDs of the types that it decodes whatever the key is.
	Decodes []string `json:"decodes,omitempty"`
	// TakesAll is set where it also works on a message that none of its cases names. It is kept in memory only.
	TakesAll bool `json:"-"`
	// The rest is as in facts.Receiving.
	Nacks bool `json:"nacks,omitempty"`
	// Unbound is the exchange that it names, where its library binds nothing for lack of a key.
	Unbound           string `json:"unbound,omitempty"`
	AutoAck           *bool  `json:"autoAck,omitempty"`
	Prefetch          *bool  `json:"prefetch,omitempty"`
	Requeues          At     `json:"requeues,omitzero"`
	RequeuesByDefault bool   `json:"requeuesByDefault,omitempty"`
	CountsAttempts    *bool  `json:"countsAttempts,omitempty"`
	Retries           *int   `json:"retries,omitempty"`
	FailsTo           string `json:"failsTo,omitempty"`
}

// DeadLetterExchange gives the exchange that the queue's rejected messages go to, if it has one.
func (q *Queue) DeadLetterExchange() (Ref, bool) {
	setting, ok := q.Settings.Get("dead-letter-exchange")
	name, _ := setting.Value.(string)
	return Ref{q.Vhost, name}, ok
}

// ConsumerNames gives each service that consumes the queue once.
func (q *Queue) ConsumerNames() (names []string) {
	for _, c := range q.Consumers {
		names = append(names, c.Service)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// AutoAcked reports whether the queue has consumers, and none of them can reject a message.
func (q *Queue) AutoAcked() bool {
	return len(q.Consumers) > 0 && !slices.ContainsFunc(q.Consumers, func(c Consumer) bool { return !facts.IsTrue(c.AutoAck) })
}

// Recovery says what the consumers' frameworks do with a failed message before the broker hears of it,
// and reports whether they all keep it, so that it is never rejected.
func (q *Queue) Recovery() (sentences []string, kept bool) {
	kept = len(q.Consumers) > 0
	for _, c := range q.Consumers {
		var steps []string
		if c.Retries != nil && *c.Retries > 0 {
			steps = append(steps, "retries it "+prose.Count(*c.Retries, "time"))
		}
		if kept = kept && c.FailsTo != ""; c.FailsTo != "" {
			steps = append(steps, "sends it to the failure transport "+strconv.Quote(c.FailsTo))
		}
		if steps != nil {
			sentences = append(sentences, c.Service+" "+strings.Join(steps, ", then "))
		}
	}
	return slices.Compact(sentences), kept
}

// Case is a value that a consumer looks for.
type Case struct {
	// On is "key", "exchange", "type", "header NAME" or "body PATH".
	On       string   `json:"on"`
	Op       facts.Op `json:"op"`
	Value    string   `json:"value"`
	Template bool     `json:"template,omitempty"`
	// Ignored is set where it drops the message on purpose.
	Ignored bool `json:"ignored,omitempty"`
	At      At   `json:"at"`
}

// State compares a binding or a delivery with a live broker.
type State string

// The states. There is none without a broker.
const (
	Live    State = "live"
	Pending State = "pending"
	Stale   State = "stale"
)

// Binding leads from an exchange to a queue or another exchange.
type Binding struct {
	Vhost           string          `json:"vhost"`
	Exchange        string          `json:"exchange"`
	Destination     string          `json:"destination"`
	DestinationType string          `json:"destinationType"`
	Key             string          `json:"key"`
	Template        bool            `json:"template,omitempty"`
	Wildcard        bool            `json:"wildcard,omitempty"`
	Arguments       facts.Arguments `json:"arguments,omitempty"`
	State           State           `json:"state,omitempty"`
	// FailurePath is set for a binding that only dead letters take.
	FailurePath bool    `json:"failurePath,omitempty"`
	Origins     Origins `json:"origins,omitempty"`
	// LetsIn holds the events that take the binding.
	LetsIn []EventRef `json:"letsIn,omitempty"`
}

// Name gives the key with its run-time parts.
func (b *Binding) Name() facts.Name { return facts.Name{Text: b.Key, Template: b.Template} }

// Policy is a policy or an operator policy.
type Policy struct {
	Vhost      string          `json:"vhost"`
	Name       string          `json:"name"`
	Operator   bool            `json:"operator,omitempty"`
	Pattern    string          `json:"pattern"`
	ApplyTo    string          `json:"applyTo"`
	Priority   int             `json:"priority"`
	Definition facts.Arguments `json:"definition"`
	// Matches counts the queues and exchanges that it selects, and Applies those where it takes effect.
	Matches int `json:"matches"`
	Applies int `json:"applies"`
	// OutrankedBy names a policy that wins somewhere instead.
	OutrankedBy string  `json:"outrankedBy,omitempty"`
	Skipped     []Skip  `json:"skipped,omitempty"`
	Origins     Origins `json:"origins,omitempty"`
}

// Skip is a queue for which the broker passes over a policy, as its type does not support a key.
type Skip struct {
	Queue string `json:"queue"`
	Type  string `json:"type"`
	Key   string `json:"key"`
}

// Link is a shovel or a federation upstream.
type Link struct {
	Vhost string `json:"vhost"`
	Name  string `json:"name"`
	Kind  string `json:"kind"`
	From  End    `json:"from"`
	To    End    `json:"to"`
	At    At     `json:"at,omitzero"`
}

// End is one end of a link. Host is empty for this broker.
type End struct {
	Host     string  `json:"host,omitempty"`
	Vhost    string  `json:"vhost"`
	Queue    string  `json:"queue,omitempty"`
	Exchange string  `json:"exchange,omitempty"`
	Key      *string `json:"key,omitempty"`
}
