package spring

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

var refusesRequeue = regexp.MustCompile(`AmqpRejectAndDontRequeueException|ImmediateAcknowledge`)

// mentions reports whether a method has a name, a string or a type that matches.
func mentions(method *ir.Method, matches func(string) bool) (found bool) {
	method.Body.Walk(func(n *ir.Node) {
		found = found || matches(n.Text) || n.Type != nil && matches(n.Type.Name)
	})
	return found
}

// receiving says how a listener's container settles messages. The factory may be nil.
func (s *scanner) receiving(in *ir.Class, listener *ir.Annotation, factory *interpret.Object, methods []*ir.Method) facts.Receiving {
	// A factory that is named or declared, and could not be followed, may set anything.
	if factory == nil && (listener.Arg(-1, "containerFactory") != nil || s.beanNamed(defaultFactory) != nil) {
		return facts.Receiving{}
	}
	r, requeuesOnException := s.settling(factory, s.attribute(in, listener, "ackMode"))
	if requeuesOnException && listener.Arg(-1, "errorHandler") == nil && slices.ContainsFunc(methods, mayThrow) {
		r.Requeues, r.RequeuesByDefault, r.Nacks = listener.At, true, true
	}
	if listener.Arg(-1, "messageConverter") == nil {
		r.Decoder = s.decoder(factory, methods)
	}
	return r
}

// settling reads a container or its factory, which may be nil, as may the listener's own acknowledgement mode.
func (s *scanner) settling(holder *interpret.Object, ownMode value) (r facts.Receiving, requeuesOnException bool) {
	kind := cmp.Or(text(s.property("spring.rabbitmq.listener.type")), "simple")
	option := func(field, property string) value {
		if holder != nil && holder.Fields[field] != nil {
			return s.Narrow(holder.Fields[field])
		} else if !followsBoot(holder) {
			return nil
		}
		return s.property("spring.rabbitmq.listener." + kind + "." + property)
	}
	mode := strings.ToUpper(text(cmp.Or[value](ownMode, option("acknowledgeMode", "acknowledge-mode"), interpret.Literal("AUTO"))))
	if mode == "" || s.unreadSettings {
		return r, false
	}
	r = facts.Receiving{AutoAck: new(mode == "NONE"), Prefetch: new(text(option("prefetchCount", "prefetch")) != "0")}
	switch requeues, retries := option("defaultRequeueRejected", "default-requeue-rejected"), option("adviceChain", "retry.enabled"); {
	case mode == "MANUAL":
		r.Requeues, r.Nacks = s.requeues, !s.requeues.IsZero() && !s.rejects
	case mode == "NONE" || requeues != nil && !facts.IsTrue(interpret.Flag(requeues)):
	case retries != nil && !facts.IsFalse(interpret.Flag(retries)):
		r.CountsAttempts = new(true)
	default:
		// A customizer, or settings that were not read, may have changed the default.
		requeuesOnException = option("errorHandler", "") == nil && !s.remoteSettings && len(s.candidates(ir.Type{Name: "ContainerCustomizer"})) == 0
	}
	return r, requeuesOnException
}

// mayThrow is false for a method that takes any care of its failures, or that only logs.
func mayThrow(method *ir.Method) bool {
	catches, works := false, false
	method.Body.Walk(func(n *ir.Node) {
		catches = catches || n.Op == ir.Try && slices.ContainsFunc(n.Kids[2:], func(catch *ir.Node) bool { return !rethrows(catch) })
		works = works || n.Op == ir.Throw || n.Op == ir.Call && !lexicon.Observing.Has(n.Text) && !lexicon.Formatting.Has(n.Text) && len(n.Kids) > 1
	})
	return works && !catches && !mentions(method, refusesRequeue.MatchString) &&
		!mentions(method, lexicon.AttemptCounter.Has) && method.Annotation("Retryable") == nil
}

// rethrows reports whether a catch block ends by throwing what it caught, bare or in a RuntimeException.
func rethrows(catch *ir.Node) bool {
	body := catch.Kids[len(catch.Kids)-1].Kids
	if len(body) == 0 || body[len(body)-1].Op != ir.Throw {
		return false
	}
	thrown := body[len(body)-1].Kids[0]
	return thrown.Op == ir.Name || thrown.Op == ir.New && thrown.Type.Name == "RuntimeException"
}
