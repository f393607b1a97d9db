package traffic

import (
	"cmp"
	"strings"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/evcatalog/evcatalog/internal/model/recording"
)

func (r *reader) readTraces(record []byte) error {
	traces, err := new(ptrace.JSONUnmarshaler).UnmarshalTraces(record)
	if err != nil {
		return errDamaged
	}
	for _, resource := range traces.ResourceSpans().All() {
		service, _ := attribute(resource.Resource().Attributes(), "service.name")
		if strings.HasPrefix(service, "unknown_service") { // what an SDK says where nobody has named it
			service = ""
		}
		for _, scope := range resource.ScopeSpans().All() {
			for _, s := range scope.Spans().All() {
				way, counts := span{s, scope.Scope().Name(), r.Names}.way()
				if way.Service = service; !counts {
					continue
				}
				if err := r.count(way, tallyOf(s)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// attribute gives the first that is there.
func attribute(all pcommon.Map, names ...string) (text string, found bool) {
	for _, name := range names {
		if value, found := all.Get(name); found {
			return value.Str(), true
		}
	}
	return "", false
}

func tallyOf(s ptrace.Span) recording.Tally {
	tally := recording.Tally{Count: 1}
	if at := cmp.Or(s.StartTimestamp(), s.EndTimestamp()); at != 0 {
		tally.Last = at.AsTime().Truncate(time.Second)
	}
	if _, hasError := s.Attributes().Get("error.type"); hasError || s.Status().Code() == ptrace.StatusCodeError {
		tally.Errors = 1
	}
	return tally
}

// span is one with the name of the instrumentation that made it.
type span struct {
	ptrace.Span
	scope string
	names *recording.Names
}

func (s span) has(names ...string) bool {
	_, found := attribute(s.Attributes(), names...)
	return found
}

func (s span) text(names ...string) string {
	text, _ := attribute(s.Attributes(), names...)
	return text
}

// The attributes, each under the names that it has had.
var (
	keyAttributes         = []string{"messaging.rabbitmq.destination.routing_key", "messaging.rabbitmq.routing_key"}
	destinationAttributes = []string{"messaging.destination.name", "messaging.destination", "messaging.source.name"}
	operationAttributes   = []string{"messaging.operation.type", "messaging.operation"}
)

// Spring's own observations give no messaging.system.
const (
	springTemplate = "spring.rabbit.template.name"
	springListener = "spring.rabbit.listener.id"
)

// way reports false for a span that is not of a message being sent to RabbitMQ, or taken from it.
func (s span) way() (way recording.Way, counts bool) {
	isRabbit := strings.EqualFold(s.text("messaging.system"), "rabbitmq") || s.has(keyAttributes...) || s.has(springTemplate, springListener)
	if way.Step, counts = s.step(); !isRabbit || !counts || !s.has(destinationAttributes...) && !s.has(keyAttributes...) {
		return way, false
	}
	key, hasKey := attribute(s.Attributes(), keyAttributes...)
	destination := s.text(destinationAttributes...)
	switch way.Key, way.Keyless = key, !hasKey; {
	case s.has("messaging.destination_publish.name"):
		way.Exchange, way.Queue = s.text("messaging.destination_publish.name"), destination
	case s.has(springListener):
		way.Queue, way.Keyless = destination, true
	case hasKey:
		way.Exchange, way.Queue = s.aroundKey(destination, key, way.Step)
	default:
		way = s.fromDestination(destination, way.Step)
	}
	if way.Exchange == "amq.default" || way.Exchange == "<default>" {
		way.Exchange = ""
	}
	if way.Step == recording.Received && way.Queue == "" {
		way.Queue = s.queueOf(way, destination)
	}
	return way, !way.Keyless || way.Exchange+way.Queue != ""
}

func (s span) step() (step recording.Step, counts bool) {
	switch s.text(operationAttributes...) {
	case "publish", "send":
		return recording.Published, true
	case "receive", "process", "deliver":
		return recording.Received, true
	case "":
		if s.Kind() == ptrace.SpanKindConsumer {
			return recording.Received, true
		}
		return recording.Published, s.Kind() == ptrace.SpanKindProducer
	}
	return step, false // "create" and "settle" are second spans of one message
}

// isExchange reports whether the code or the topology has one of that name.
func (s span) isExchange(name string) bool { return s.names.Exchanges.Has(name) }

// aroundKey takes a destination apart. It is the exchange, or since version 1.29 of the conventions "exchange:key:queue",
// without the parts that are empty and without a queue that equals the key.
func (s span) aroundKey(destination, key string, step recording.Step) (exchange, queue string) {
	receives := step == recording.Received
	if s.isExchange(destination) {
		return destination, ""
	}
	if exchange, queue, found := strings.Cut(destination, ":"+key+":"); found && receives && key != "" {
		return exchange, queue
	}
	if exchange, found := strings.CutSuffix(destination, ":"+key); found {
		if receives && s.names.Queues.Has(key) {
			queue = key
		}
		return exchange, queue
	}
	switch exchange, queue, isPair := strings.Cut(destination, ":"); {
	case destination == key && (s.names.Queues.Has(key) || s.has("messaging.operation.type", "messaging.operation.name")):
		return "", ""
	case isPair && receives && key == "":
		return exchange, queue
	}
	return destination, ""
}

// fromDestination is for a span with no attribute for the key.
func (s span) fromDestination(destination string, step recording.Step) recording.Way {
	way := recording.Way{Step: step, Exchange: destination, Keyless: true}
	parts := strings.SplitN(destination, ":", 3)
	switch exchange, key, isPair := strings.Cut(destination, ","); {
	case s.isExchange(destination), strings.HasPrefix(s.scope, "MassTransit"): // whose exchanges are named "Namespace:Type"
	case isPair && step == recording.Published: // aio-pika
		way.Exchange, way.Key, way.Keyless = exchange, key, false
	case s.names.Queues.Has(destination) && step == recording.Published: // pika, for the default exchange
		way.Exchange, way.Key, way.Keyless = "", destination, false
	case s.names.Queues.Has(destination):
		way.Exchange, way.Queue = "", destination
	case len(parts) > 1 && step == recording.Published:
		way.Exchange, way.Key, way.Keyless = parts[0], strings.Join(parts[1:], ":"), false
	case len(parts) == 3:
		way.Exchange, way.Key, way.Queue, way.Keyless = parts[0], parts[1], parts[2], false
	case len(parts) == 2 && s.names.Queues.Has(parts[1]):
		way.Exchange, way.Queue = parts[0], parts[1]
	case len(parts) == 2:
		way.Exchange = parts[0]
	}
	return way
}

// queueOf finds the queue where the destination does not name it. Node's and Java's spans are called "QUEUE process".
func (s span) queueOf(way recording.Way, destination string) string {
	if source := s.text("messaging.source.name", "messaging.destination.subscription.name"); source != "" && source != destination {
		return source
	}
	if way.Exchange == "" && !way.Keyless {
		return way.Key
	}
	name, found := strings.CutSuffix(s.Name(), " process")
	if !found {
		name, found = strings.CutSuffix(s.Name(), " receive")
	}
	if !found || strings.HasPrefix(name, "<") || (name == destination || name == way.Key) && !s.names.Queues.Has(name) {
		return ""
	}
	return name
}
