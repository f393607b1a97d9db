package asyncapi

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

// send describes one service's call sites. It states a setting only where they all agree.
func (b *builder) send(e *catalog.Event, channelID string, sites []catalog.Publisher, messages map[string]string) *operation {
	op := newOperation("send", channelID, sites[0].Service)
	op.Summary = sites[0].Service + " publishes " + e.Quoted()
	var persistent, mandatory []*bool
	for _, p := range sites {
		persistent, mandatory = append(persistent, p.Persistent), append(mandatory, p.Mandatory)
		bodies, _ := b.unwrap(p.Payloads)
		for _, id := range bodies {
			if ref := (reference{op.Channel.Ref + "/messages/" + messages[id]}); !slices.Contains(op.Messages, ref) {
				op.Messages = append(op.Messages, ref)
			}
		}
	}
	if op.Messages == nil {
		op.Messages = b.allMessages(channelID)
	}
	op.Bindings.AMQP.Mandatory = agreed(mandatory)
	if flag := agreed(persistent); flag != nil && *flag {
		op.Bindings.AMQP.DeliveryMode = 2
	} else if flag != nil {
		op.Bindings.AMQP.DeliveryMode = 1
	}
	return op
}

func (b *builder) receive(r catalog.Receipt, channelID string) *operation {
	op := newOperation("receive", channelID, r.Service)
	op.Queue, op.Verdict, op.Messages = r.Queue, r.Verdict, b.allMessages(channelID)
	verb := "receives"
	if r.Presumed {
		verb = "presumably receives"
	}
	op.Summary = fmt.Sprintf("%s %s %s from %s", cmp.Or(r.Service, "an unknown service"), verb, r.Event.Quoted(), r.Queue)
	var autoAck []*bool
	if q := b.Queue[r.QueueRef()]; q != nil {
		for _, c := range q.Consumers {
			if c.Service == r.Service {
				autoAck = append(autoAck, c.AutoAck)
			}
		}
	}
	if flag := agreed(autoAck); flag != nil {
		op.Bindings.AMQP.Ack = new(!*flag)
	}
	return op
}

func newOperation(action, channelID, service string) *operation {
	op := &operation{Action: action, Channel: reference{"#/channels/" + channelID}, Bindings: bindings[operationBinding]{
		&operationBinding{Version: bindingVersion},
	}}
	if service != "" {
		op.Tags = []tag{{Name: service}}
	}
	return op
}

func (b *builder) allMessages(channelID string) (all []reference) {
	for id := range b.doc.Channels[channelID].Messages {
		all = append(all, reference{"#/channels/" + channelID + "/messages/" + id})
	}
	slices.SortFunc(all, func(a, b reference) int { return cmp.Compare(a.Ref, b.Ref) })
	return all
}

func agreed(flags []*bool) (common *bool) {
	for _, flag := range flags {
		if flag == nil || common != nil && *flag != *common {
			return nil
		}
		common = flag
	}
	return common
}
