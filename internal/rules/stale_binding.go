package rules

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

var staleBinding = Rule{
	ID:       "stale-binding",
	Severity: catalog.Warning,
	Summary:  "The broker has a binding that the code no longer declares.",
	Explanation: "RabbitMQ keeps a binding until someone removes it, so its events go on arriving after the code has dropped it. " +
		"It needs `--broker` and a consumer that declares its other bindings, or `--against` and a change that drops one.",
	Fix: "Run the command in the finding, with `RABBITMQ_URL` set to the management UI's address. Remove the handler only after that.",
	check: func(s *system) (findings []finding) {
		for _, b := range s.Bindings {
			if b.State != catalog.Stale {
				continue
			}
			f := s.aboutBinding(b)
			f.Message = fmt.Sprintf("the broker still binds %s to %s with %q, which the code no longer declares", b.Destination, b.Exchange, b.Key)
			var events []string
			for _, ref := range b.LetsIn {
				events = append(events, ref.Quoted())
			}
			if b.Wildcard && len(events) > 0 {
				f.note(catalog.At{}, "it lets in "+prose.List(events))
			}
			f.Fix, f.causes = "remove the binding first, and the handler only after that: "+unbindCommand(b), []cause{{binding: b}}
			findings = append(findings, f)
		}
		for _, b := range s.breaks.Unbound {
			if s.BrokerReadAt.IsZero() { // the broker shows whether it has it
				findings = append(findings, s.describeUnbound(b))
			}
		}
		return findings
	},
}

// describeUnbound takes a binding of the base.
func (s *system) describeUnbound(b *catalog.Binding) finding {
	f := finding{Finding: catalog.Finding{
		Subject: catalog.Subject{Service: b.Origins.Services()[0], Vhost: b.Vhost, Exchange: b.Exchange, Queue: b.Destination, Key: b.Key},
		Message: fmt.Sprintf("this change no longer binds %s to %s with %q, but the broker will keep that binding", b.Destination, b.Exchange, b.Key),
		Fix:     "before you deploy, remove it: " + unbindCommand(b),
	}}
	if q := s.target(b); q != nil && len(q.Consumers) > 0 {
		f.At = q.Consumers[0].At
	} else {
		f.Fix += "; and delete the queue once it is empty"
	}
	return f
}

// unbindCommand calls the management API, which unlike rabbitmqadmin is the same in every
// version. Percent-encoding leaves nothing in a name for the shell to act on.
func unbindCommand(b *catalog.Binding) string {
	if len(b.Arguments) > 0 { // its address holds a hash of them that only the broker can make
		return "Unbind on the queue's page in the management UI"
	}
	key := encode(encode(b.Key))
	if key == "" {
		key = "~"
	}
	return fmt.Sprintf(`curl -fsS -u "$RABBITMQ_USER" -X DELETE "$RABBITMQ_URL/api/bindings/%s/e/%s/q/%s/%s"`,
		encode(b.Vhost), encode(b.Exchange), encode(b.Destination), key)
}

var plusAndTilde = strings.NewReplacer("+", "%20", "~", "%7E")

func encode(name string) string { return plusAndTilde.Replace(url.QueryEscape(name)) }
