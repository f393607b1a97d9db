package symfony

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// receive does what a worker does with one message from a transport.
func (s *scanner) receive(t *transport) {
	if !s.unreadConfig.IsZero() {
		s.LoseAt(s.unreadConfig, "this file could not be read in full, and may register a handler")
	}
	envelope := s.decode(t)
	if envelope == nil {
		s.LoseAt(t.settings.Entry("serializer").At, "the transport's serializer was not read; if it is in a package, run composer install")
		return
	}
	decodedAs := map[string]*logic.Cond{}
	s.Each(s.throughMiddleware(envelope, t), func(v interpret.Value) interpret.Value {
		o, ok := v.(*interpret.Object)
		if !ok || o.Fields["message"] == nil {
			s.LoseAt(t.at, "what the transport's serializer gives could not be followed")
			return nil
		}
		return s.Every([]interpret.Value{o.Fields["message"], s.busOf(o)}, func(v []interpret.Value) interpret.Value {
			s.doubtAmbiguity(decodedAs, s.classOf(v[0]), t)
			s.handle(v[0], t, text(v[1]), t.at)
			return nil
		})
	})
}

// doubtAmbiguity loses the messages that can be decoded as more than one class: something that was not followed chooses.
func (s *scanner) doubtAmbiguity(decodedAs map[string]*logic.Cond, class string, t *transport) {
	space, here := s.Conditions(), s.Messages()
	// The entry for no class holds all that has been decoded.
	all, same := cmp.Or(decodedAs[""], logic.False), cmp.Or(decodedAs[class], logic.False)
	if class != "" {
		s.Where(space.Without(all, same), func() { s.LoseAt(t.at, "the serializer chooses the class in a way that cannot be followed") })
		decodedAs[""], decodedAs[class] = space.Or(all, here), space.Or(same, here)
	}
}

// handle gives a message to its handlers on a bus, which is empty if it is not known. At is where a missing one is reported.
func (s *scanner) handle(message interpret.Value, t *transport, bus string, at facts.Position) {
	if r, ok := message.(*interpret.Received); ok && r.ClassIn != nil {
		s.handleByClass(r, t, at)
		return
	} else if interpret.Absent(message) {
		return
	}
	class := s.classOf(message)
	var chosen []interpret.Handler
	for _, h := range s.handlersOf(class, t) {
		if bus == "" || h.bus == "" || h.bus == bus || s.middleware[h.bus] == nil {
			chosen = append(chosen, interpret.Handler{When: logic.True, At: h.at, Run: func() { s.call(h, message) }})
		}
	}
	switch {
	case class == "":
		s.LoseAt(at, "the class of the message could not be followed")
	case len(chosen) == 0 && s.doubtAbout(class).What != "":
		s.LoseAt(s.doubtAbout(class).At, s.doubtAbout(class).What)
	case len(chosen) == 0 && s.Class(class) == nil && s.openHandler(t) != nil:
		s.LoseAt(s.openHandler(t).at, openHandler)
	default:
		s.Select(at, chosen, s.failWithoutHandler)
	}
}

// failWithoutHandler does what a bus does with a message that no handler takes.
func (s *scanner) failWithoutHandler() {
	if !s.allowsNoHandlers(s.defaultBus()) {
		s.Refuse("Messenger fails a message that no handler takes")
	}
}

const openHandler = "this handler may take it, but the message's class was not read; if it is in a package, run composer install"

const absentBundle = "its class belongs to a bundle that is not installed, which may bring the handler; run composer install"

var bundleClass = regexp.MustCompile(`((?:\w+\\)+)\w+::class`)

// findAbsentBundles gives the namespaces of the bundles that the kernel loads and that have no source here.
func (s *scanner) findAbsentBundles() (namespaces []string) {
	for _, match := range bundleClass.FindAllStringSubmatch(s.Loader.Peek(filepath.Join(s.project.dir, "config", "bundles.php")), -1) {
		// A bundle's classes often lie beside its own folder: Vendor\Package\Bridge\Symfony\TheBundle.
		words := strings.SplitAfterN(match[1], `\`, 3)
		namespace := strings.Join(words[:min(2, len(words))], "")
		if s.Class(strings.TrimSuffix(match[0], "::class")) == nil && !strings.HasPrefix(namespace, `Symfony\`) {
			namespaces = append(namespaces, namespace)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(namespaces)))
}

// openHandler gives a handler that may take a class which has no source here, or nil.
func (s *scanner) openHandler(t *transport) *handler {
	for i, h := range s.handlers {
		class := s.Class(h.handles)
		if h.takes(t) && class == nil && lexicon.Supertype.Has(ir.ShortName(h.handles)) {
			return &s.handlers[i]
		}
	}
	return nil
}

// doubtAbout says why a class with no handler in sight may still have one.
func (s *scanner) doubtAbout(class string) facts.Step {
	if i := slices.IndexFunc(s.handlers, func(h handler) bool { return h.handles == "" }); i >= 0 {
		return facts.Step{At: s.handlers[i].at, What: "it is not known which messages this handler takes"}
	}
	if slices.ContainsFunc(s.absentBundles(), func(namespace string) bool { return strings.HasPrefix(class, namespace) }) {
		return facts.Step{At: s.Here(), What: absentBundle}
	}
	return s.possibleHandlers[s.Fold(class)]
}

// findPossibleHandlers finds the methods that take a class, and that code which was not read may register.
func (s *scanner) findPossibleHandlers() {
	s.possibleHandlers = map[string]facts.Step{}
	registered := map[*ir.Method]bool{}
	for _, h := range s.handlers {
		registered[h.method] = true
	}
	unseen := func(name string) bool { return s.Class(name) == nil && strings.Contains(ir.ShortName(name), "Handler") }
	marks := func(a *ir.Annotation) bool { return a.Type.Short() != "AsMessageHandler" && unseen(a.Type.Name) }
	for _, class := range s.Classes {
		mayRegister := slices.ContainsFunc(class.Annotations, marks) || slices.ContainsFunc(s.Ancestry(class), unseen)
		for _, method := range class.Methods {
			if len(method.Params) == 0 || method.Name == ir.Constructor || !method.Public || registered[method] {
				continue
			}
			for _, t := range method.Params[0].Type.Members() {
				if mayRegister || slices.ContainsFunc(method.Annotations, marks) ||
					!s.unreadTags.IsZero() && (method.Name == "__invoke" || lexicon.HandlerClass.Has(class.Name)) {
					for _, name := range s.Family(t.Name) {
						s.possibleHandlers[s.Fold(name)] = facts.Step{
							At: method.At, What: "this method takes the message, and code that was not read may register it as a handler",
						}
					}
				}
			}
		}
	}
}

// handleByClass chooses among the handlers by the part of the message that names its class.
func (s *scanner) handleByClass(message *interpret.Received, t *transport, at facts.Position) {
	subject, space := *message.ClassIn, s.Conditions()
	var chosen []interpret.Handler
	for _, h := range s.handlers {
		if !h.takes(t) || h.handles == "" {
			continue
		}
		when, typed := logic.True, *message
		if namespace, wildcard := strings.CutSuffix(h.handles, "*"); !wildcard {
			typed.Type = ir.Type{Name: s.NameOf(ir.Type{Name: h.handles})}
			when = s.Tests.ClassIs(subject, s.Family(typed.Type.Name))
		} else if namespace != "" {
			when = s.Tests.Passes(subject, facts.OpPrefix, namespace)
		}
		if t != nil {
			when = space.Without(when, s.onAnotherBus(h))
		}
		chosen = append(chosen, interpret.Handler{When: when, At: h.at, Family: s.IsFamily(ir.Type{Name: h.handles}), Run: func() {
			s.Decoded(typed.Subject, typed.Type)
			s.call(h, &typed)
		}})
	}
	s.Select(at, chosen, func() {
		var inSight []string
		for _, class := range s.candidates() {
			inSight = append(inSight, class)
			if doubt := s.possibleHandlers[s.Fold(class)]; doubt.What != "" {
				s.Where(s.Tests.ClassIs(subject, []string{class}), func() { s.LoseAt(doubt.At, doubt.What) })
			}
		}
		if !s.aliased.IsZero() {
			s.LoseAt(s.aliased, "class_alias may give its class another name")
		}
		if doubt := s.doubtAbout("?"); doubt.What != "" {
			s.LoseAt(doubt.At, doubt.What)
		}
		if h := s.openHandler(t); h != nil {
			s.Where(space.Not(s.Tests.ClassIs(subject, inSight)), func() { s.LoseAt(h.at, openHandler) })
		}
		s.Where(s.Tests.Passes(subject, facts.OpPrefix, `Symfony\`), func() {
			s.LoseAt(at, "the message is one of Symfony's own, whose handlers are not read")
		})
		for _, namespace := range s.absentBundles() {
			s.Where(s.Tests.Passes(subject, facts.OpPrefix, namespace), func() { s.LoseAt(at, absentBundle) })
		}
		s.failWithoutHandler()
	})
}

// candidates names the classes that a public method takes first, of which some may be handlers that are not seen to be registered.
func (s *scanner) candidates() (all []string) {
	for _, class := range s.Classes {
		for _, method := range class.Methods {
			if len(method.Params) > 0 && (method.Name == "__invoke" || len(method.Annotations) > 0 || lexicon.HandlerClass.Has(class.Name)) {
				for _, t := range method.Params[0].Type.Members() {
					all = append(all, s.Family(s.NameOf(t))...)
				}
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(append(all, s.intercepted...))))
}

// classHints gives the class that each key seems to carry, by the constants of the classes.
func (s *scanner) classHints(subject facts.Subject) (hints []facts.Hint) {
	for _, class := range s.Classes {
		for _, f := range class.Fields {
			if interpret.IsOwnKey(f) && class.Kind == ir.Concrete {
				if key := text(s.ClassConstant(class.Name, f.Name)); key != "" {
					hints = append(hints, facts.Hint{Key: key, Carried: facts.Carried{Field: subject.Field, Path: subject.Path, Value: class.Name}})
				}
			}
		}
	}
	return hints
}

// internalMessages names the handled classes that the application both declares and makes.
func (s *scanner) internalMessages() (all []string) {
	for _, h := range s.handlers {
		if class := s.Class(h.handles); class != nil && s.Owns(class) {
			if _, made := s.Graph.Constructed(class); made {
				all = append(all, class.Name)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(all)))
}

func (s *scanner) addConsumers(t *transport, use use, d facts.Dispatch) {
	_, classIn := s.serializer(t)
	if d.Strict = true; classIn != nil {
		d.Hints, d.Internal = s.classHints(*classIn), s.internalMessages()
	}
	if use.doubt != "" {
		d.Doubt(use.doubt)
	}
	queues, _ := t.queues()
	for _, q := range queues {
		s.Texts([]interpret.Value{q.Key}, func(names []*interpret.Text) {
			c := facts.Consumer{Evidence: facts.Evidence{At: cmp.Or(q.At, t.at)}, Dispatch: d, Receiving: s.receiving(t)}
			if c.Queue = s.Name(names[0], interpret.Queue, "consumer", &c.Evidence); use.queues == nil || slices.Contains(use.queues, c.Queue.Text) {
				s.Service.Consumers = append(s.Service.Consumers, c)
			}
		})
	}
}

// receivesAlike reports whether two transports have the same serializer and the same handlers.
func (s *scanner) receivesAlike(a, b *transport) bool {
	_, classIn := s.serializer(a)
	_, other := s.serializer(b)
	return classIn != nil && classIn == other && !slices.ContainsFunc(s.handlers, func(h handler) bool { return h.takes(a) != h.takes(b) })
}

// moved gives a copy of one transport's dispatch for another.
func moved(d facts.Dispatch, from, to facts.Position) facts.Dispatch {
	move := func(o *facts.Outcome) {
		if o.At == from {
			o.At = to
		}
	}
	d.Branches = slices.Clone(d.Branches)
	for i := range d.Branches {
		move(&d.Branches[i].Outcome)
	}
	move(&d.Default)
	return d
}
