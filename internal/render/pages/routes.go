package pages

import (
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/routing"
)

// routes is the topology as "Try a key" walks it. Items refer to each other by their
// place in a list. site/types.d.ts has its twin.
type routes struct {
	Exchanges []routeExchange `json:"exchanges"`
	Queues    []routeQueue    `json:"queues"`
	Events    []routeEvent    `json:"events"`
	// SeveralVhosts is set where a name alone may be ambiguous.
	SeveralVhosts bool `json:"severalVhosts"`
}

type routeItem struct {
	Vhost string `json:"vhost"`
	Name  string `json:"name"`
	URL   string `json:"url"`
}

type routeExchange struct {
	routeItem
	// Kind is the type by which it routes, or "default".
	Kind string `json:"kind"`
	// Guessed is set where no source gives the type, and Shards where each message takes one of the bindings.
	Guessed    bool           `json:"guessed,omitempty"`
	Shards     bool           `json:"shards,omitempty"`
	Internal   bool           `json:"internal,omitempty"`
	DeadLetter bool           `json:"deadLetter,omitempty"`
	Alternate  *int           `json:"alternate,omitempty"`
	Bindings   []routeBinding `json:"bindings"`
}

type routeBinding struct {
	Key     string        `json:"key"`
	Pieces  []string      `json:"pieces,omitempty"`
	To      int           `json:"to"`
	ToQueue bool          `json:"toQueue,omitempty"`
	State   catalog.State `json:"state,omitempty"`
	// WithoutHeaders is the answer of a headers exchange to a message that has none.
	WithoutHeaders routing.Answer `json:"withoutHeaders,omitempty"`
}

type routeQueue struct {
	routeItem
	Role      catalog.Role    `json:"role,omitempty"`
	Consumers []routeConsumer `json:"consumers,omitempty"`
}

type routeConsumer struct {
	catalog.KeyVerdicts
	URL string `json:"url"`
}

type routeEvent struct {
	Key      string         `json:"key"`
	URL      string         `json:"url"`
	Pieces   []string       `json:"pieces,omitempty"`
	AnyKey   bool           `json:"anyKey,omitempty"`
	Exchange *int           `json:"exchange,omitempty"`
	Verdicts []routeVerdict `json:"verdicts,omitempty"`
}

type routeVerdict struct {
	Queue   int           `json:"queue"`
	Service string        `json:"service"`
	Verdict facts.Verdict `json:"verdict"`
}

func (l *linker) routes() routes {
	r := routes{Exchanges: []routeExchange{}, Queues: []routeQueue{}, Events: []routeEvent{}, SeveralVhosts: l.SeveralVhosts}
	exchanges, queues := map[catalog.Ref]*int{}, map[catalog.Ref]*int{}
	for i, e := range l.Exchanges {
		exchanges[catalog.Ref{Vhost: e.Vhost, Name: e.Name}] = &i
	}
	for i, q := range l.Queues {
		queues[catalog.Ref{Vhost: q.Vhost, Name: q.Name}] = &i
		r.Queues = append(r.Queues, l.routeQueue(q))
	}
	for _, e := range l.Exchanges {
		r.Exchanges = append(r.Exchanges, l.routeExchange(e, exchanges, queues))
	}
	for _, e := range l.Events {
		event := routeEvent{Key: e.Title(), URL: l.toEvent(e.EventRef).URL, Pieces: piecesOf(e.Key, e.Template), AnyKey: e.AnyKey}
		receipts := e.Receipts()
		if !e.AnyKey && !e.Template && !e.Unplaced {
			event.Key, receipts = e.Key, l.lookups.VerdictsForKey(e)
		}
		if !e.Unplaced {
			event.Exchange = exchanges[catalog.Ref{Vhost: e.Vhost, Name: e.Exchange}]
		}
		for _, receipt := range receipts {
			event.Verdicts = append(event.Verdicts, routeVerdict{*queues[receipt.QueueRef()], receipt.Service, receipt.Verdict})
		}
		r.Events = append(r.Events, event)
	}
	return r
}

func (l *linker) routeQueue(q *catalog.Queue) routeQueue {
	queue := routeQueue{routeItem: routeItem{q.Vhost, q.Name, l.toQueue(q.Vhost, q.Name).URL}, Role: q.Role}
	for _, v := range l.lookups.VerdictsForAnyKey(catalog.Ref{Vhost: q.Vhost, Name: q.Name}) {
		queue.Consumers = append(queue.Consumers, routeConsumer{v, l.toService(v.Service).URL})
	}
	return queue
}

func (l *linker) routeExchange(e *catalog.Exchange, exchanges, queues map[catalog.Ref]*int) routeExchange {
	to := l.toExchange(e.Vhost, e.Name)
	exchange := routeExchange{
		routeItem: routeItem{e.Vhost, to.Text, to.URL}, Kind: e.RoutesAs, Internal: e.Internal, DeadLetter: e.DeadLetter, Bindings: []routeBinding{},
		Guessed: e.Type == "", Shards: routing.Shards(e.RoutesAs),
	}
	if e.Name == "" {
		exchange.Kind = "default"
	}
	if alternate, ok := e.Settings.Get(routing.AlternateExchange); ok {
		exchange.Alternate = exchanges[catalog.Ref{Vhost: e.Vhost, Name: value(alternate.Value)}]
	}
	for _, b := range l.BindingsFrom[catalog.Ref{Vhost: e.Vhost, Name: e.Name}] {
		toQueue, targets := b.DestinationType == "queue", exchanges
		if toQueue {
			targets = queues
		}
		if target := targets[catalog.Ref{Vhost: b.Vhost, Name: b.Destination}]; target != nil {
			binding := routeBinding{Key: b.Key, Pieces: piecesOf(b.Key, b.Template), To: *target, ToQueue: toQueue, State: b.State}
			if e.RoutesAs == "headers" {
				binding.WithoutHeaders = routing.AdmitsWithoutHeaders(b.Arguments)
			}
			exchange.Bindings = append(exchange.Bindings, binding)
		}
	}
	return exchange
}
