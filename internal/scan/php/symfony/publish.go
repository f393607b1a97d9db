package symfony

import (
	"cmp"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
)

// sending is what can be judged of publishes only once all have been seen.
type sending struct {
	// stamps says of each AmqpStamp whether it was seen to reach a transport.
	stamps map[*interpret.Object]bool
	// unreadStamper says why a message with no stamp in sight may still have one.
	unreadStamper string
	// unstamped holds the publishes that have no AmqpStamp.
	unstamped []unstamped
	// lostMessage is set once a message of no known class has been dispatched.
	lostMessage    bool
	dispatchedHere []*ir.Method
	classesWith    map[string][]*ir.Class
}

type unstamped struct {
	index int
	// placeholder is set where the message only stands for any of its type.
	placeholder bool
	// hooked is set where code that stamps every message has run, and one of its tests may not have been followed.
	hooked bool
}

func (s *scanner) publish(t *transport, envelope *interpret.Object, message interpret.Value, inferred string) {
	if interpret.Unused(message) && s.classOf(message) != interpret.TypeOf(interpret.Underlying(message)).Name {
		return
	}
	class := s.classOf(message)
	t.published = append(t.published, class)
	announced := s.announce(envelope, message)
	wire := s.encode(t, message, s.Member(announced, "stamps"), class)
	if bus := text(envelope.Fields["bus"]); wire.Carries != nil && bus != "" && bus != soleBus {
		wire.Carries = append(wire.Carries, facts.Carried{Field: facts.FieldBus, Value: bus})
	}
	s.Each(s.Send(announced, "last", interpret.Literal("AmqpStamp")), func(stamp interpret.Value) interpret.Value {
		sent := wire
		sent.Exchange, sent.Fixer, sent.Inferred = t.exchange(), message, inferred
		sent.Sending = facts.Sending{Persistent: new(true), Confirmed: new(!interpret.Absent(t.options.Entry("confirm_timeout").Value))}
		key := stamp
		if o, ok := stamp.(*interpret.Object); ok {
			s.stamps[o], key = true, o.Fields["key"]
			s.addAttributes(&sent, interpret.AsList(s.Narrow(o.Fields["attributes"])))
		}
		return s.Each(key, func(key interpret.Value) interpret.Value {
			if sent.Key, sent.Keyless = key, false; interpret.Absent(key) {
				fallback := child(t.options, "exchange").Entry("default_publish_routing_key").Value
				sent.Key, sent.Keyless = interpret.Unplaced(fallback), interpret.Absent(fallback)
			}
			before := len(s.Service.Publishes)
			s.Publish(sent)
			for i := before; interpret.Absent(stamp) && i < len(s.Service.Publishes); i++ {
				s.unstamped = append(s.unstamped,
					unstamped{i, s.classOf(message) != interpret.TypeOf(interpret.Underlying(message)).Name, len(s.listeners) > 0 || s.inHook()})
			}
			return nil
		})
	})
}

func (s *scanner) addAttributes(sent *interpret.Message, attributes *interpret.List) {
	if kind := attributes.Entry("type").Value; kind != nil {
		sent.Headers = s.Merged(sent.Headers, &interpret.List{Entries: []interpret.Entry{{Key: interpret.Literal("amqp_type"), Value: kind}}})
	}
	sent.Headers = s.Merged(attributes.Entry("headers").Value, sent.Headers)
	if mode := attributes.Entry("delivery_mode").Value; mode != nil {
		if sent.Persistent = nil; text(mode) != "" {
			sent.Persistent = new(text(mode) == "2")
		}
	}
}

// sendUnseen deals with a message whose class, or whose ancestors, cannot be seen. A stamp shows that it is meant for RabbitMQ.
func (s *scanner) sendUnseen(envelope *interpret.Object, message interpret.Value) {
	if interpret.Unused(message) {
		return
	}
	var routed []*transport
	for _, t := range s.transports {
		if t.options != nil && s.isRouted(t) {
			routed = append(routed, t)
		}
	}
	s.Each(s.lastStamp(envelope, "AmqpStamp"), func(stamp interpret.Value) interpret.Value {
		switch o, stamped := stamp.(*interpret.Object); {
		case !stamped:
			s.lostMessage = s.lostMessage || s.classOf(message) == ""
		case len(routed) == 1:
			s.publish(routed[0], envelope, message, "sent with an AmqpStamp, and only this transport has routes")
		default:
			s.stamps[o] = true
			s.Publish(interpret.Message{
				Exchange: s.Unknown("exchange", "the class of the message, and so its transport, is not known"), Key: o.Fields["key"], Fixer: message,
			})
		}
		return nil
	})
}

func (s *scanner) isRouted(t *transport) bool {
	for _, transports := range s.routing {
		if slices.Contains(transports, t.name) {
			return true
		}
	}
	return len(t.published) > 0
}

// finishSending adds the routed messages that are made but were not seen to be dispatched, and takes back
// the keys that a stamp which could not be followed may have replaced.
func (s *scanner) finishSending() {
	for _, class := range s.Classes {
		at, made := s.Graph.Constructed(class)
		for i := 0; made && s.lostMessage && class.Instantiable() && i < len(s.routes(class.Name)); i++ {
			if t := s.transport(s.routes(class.Name)[i]); t != nil && t.options != nil && !slices.Contains(t.published, class.Name) {
				s.Enter(class, at, func() {
					message := s.NewObject(class.Name, nil)
					envelope, _ := s.envelope(message).(*interpret.Object)
					s.publish(t, envelope, message, "made here and routed to "+t.name+", but not seen to be dispatched")
				})
			}
		}
	}
	lost := s.lostStamp()
	var dropped []int
	for _, u := range s.unstamped {
		p := &s.Service.Publishes[u.index]
		sameClass := func(other facts.Publish) bool { return other.Key != p.Key && slices.Equal(other.Payloads, p.Payloads) }
		if (u.placeholder || u.hooked && p.Keyless) && slices.ContainsFunc(s.Service.Publishes, sameClass) {
			dropped = append(dropped, u.index)
		} else if lost.What != "" && (p.Keyless || !lost.At.IsZero()) {
			p.Keyless, p.Constant = false, nil
			p.Key = s.Name(s.Text(&interpret.Unknown{Name: "key", Lost: lost}), interpret.Key, "publish", &p.Evidence)
		}
	}
	for _, i := range slices.Backward(dropped) {
		s.Service.Publishes = slices.Delete(s.Service.Publishes, i, i+1)
	}
}

// lostStamp finds a stamp that is made for messages in general, out of sight of any dispatch, as in a decorator or a listener.
func (s *scanner) lostStamp() (lost facts.Step) {
	used := map[facts.Position]bool{}
	for stamp, sent := range s.stamps {
		used[stamp.At] = used[stamp.At] || sent
	}
	for _, class := range s.Classes {
		if !s.Inherits(class, busType, senderType, "SenderInterface", "SendersLocatorInterface") && class.File.Imports["sendmessagetotransportsevent"] == "" {
			continue
		}
		for _, method := range class.Methods {
			if slices.Contains(s.listeners, method) || method.Name == "dispatch" && s.decorates(class) {
				continue
			}
			method.Body.Walk(func(n *ir.Node) {
				if at := class.File.Position(n); n.Op == ir.New && n.Type != nil && n.Type.Short() == "AmqpStamp" && !used[at] {
					lost = facts.Step{At: at, What: "this stamp may set it, in a way that is not followed"}
				}
			})
		}
	}
	return cmp.Or(lost, facts.Step{What: s.unreadStamper})
}
