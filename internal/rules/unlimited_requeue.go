package rules

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/routing"
)

var unlimitedRequeue = Rule{
	ID:       "unlimited-requeue",
	Severity: catalog.Warning,
	Summary:  "A consumer requeues failed messages, and the queue has no delivery limit.",
	Explanation: "A message that always fails comes straight back, and keeps the consumer from the rest. Only quorum queues have a limit. " +
		"For one with none set it is a note, since RabbitMQ 4.0 and later default to 20. A requeue that depends on a count or on `Redelivered` is left out. " +
		"From RabbitMQ 4.3 a nack does not count towards the limit, which the rule takes into account where the broker or its definitions tell the version. " +
		"Spring requeues on any exception unless told not to, which is one finding for the service.",
	Fix: "Reject without requeueing and dead-letter the message, or use a quorum queue with a `delivery-limit` and requeue with `basic.reject`.",
	check: func(s *system) (findings []finding) {
		var byDefault grouped[string, finding]
		for _, q := range s.Queues {
			setting, set := q.Settings.Get(routing.DeliveryLimit)
			limit, _ := setting.Value.(float64)
			if q.Type == "stream" || !q.AllArguments {
				continue
			}
			uncounted := func(c catalog.Consumer) bool {
				return q.Type == "quorum" && c.Nacks && routing.ReleaseOf(s.BrokerVersion) >= routing.Release43
			}
			limited := q.Type == "quorum" && set && limit >= 0
			for _, c := range perService(q, func(c catalog.Consumer) bool { return !c.Requeues.IsZero() && (!limited || uncounted(c)) }) {
				f := aboutConsumer(q, c)
				f.At, f.Message = c.Requeues, c.Service+" requeues failed messages on "+q.Name+", which has no delivery limit"
				f.Fix = "reject without requeueing and dead-letter them, or use a quorum queue with a delivery-limit"
				if q.Type == "quorum" {
					f.Fix = "set delivery-limit in a policy"
				}
				if q.Type == "quorum" && !set {
					f.usually, f.Message = catalog.Notice, f.Message+" before RabbitMQ 4.0"
				}
				if c.Nacks {
					f.Fix += ", and requeue with reject: from RabbitMQ 4.3 a nack does not count"
				}
				if uncounted(c) {
					f.usually, f.Fix = "", "requeue with reject, or reject without requeueing and dead-letter them"
					f.Message = c.Service + " requeues failed messages on " + q.Name +
						" with a nack, which from RabbitMQ 4.3 does not count towards the delivery limit"
				}
				f.causes = []cause{{queue: q, aspect: "delivery limit"}}
				if c.RequeuesByDefault {
					byDefault.add(c.Service, f)
				} else {
					findings = append(findings, f)
				}
			}
		}
		for service, queues := range byDefault.all {
			findings = append(findings, s.requeuesByDefault(service, queues))
		}
		return findings
	},
}

// requeuesByDefault makes one finding of those for a service's queues, as one setting corrects them all.
func (s *system) requeuesByDefault(service string, queues []finding) finding {
	if sure := slices.DeleteFunc(slices.Clone(queues), func(f finding) bool { return f.usually == catalog.Notice }); len(sure) > 0 {
		queues = sure
	}
	f := finding{Finding: catalog.Finding{At: queues[0].At, Subject: catalog.Subject{Service: service, Vhost: queues[0].Vhost}}, usually: queues[0].usually}
	var names []string
	for _, q := range queues {
		names = append(names, q.Queue)
	}
	f.Message = service + " requeues a message whenever a listener throws, with nothing to limit that on " + prose.List(names)
	if f.usually == catalog.Notice {
		f.Message += " before RabbitMQ 4.0"
	}
	f.Fix = s.adviceFor(service, advice{
		plain: "set defaultSubscribeErrorBehavior to NACK, or errorBehavior on each subscriber",
		java:  "set spring.rabbitmq.listener.simple.default-requeue-rejected to false, or the same on a container factory of its own",
	}) + ", and dead-letter what fails"
	return f
}
