package symfony

import (
	"cmp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/php"
)

const handlerTag = "messenger.message_handler"

// handler is a method, and one type of message that it takes.
type handler struct {
	class *ir.Class
	// method is nil if it has no source.
	method *ir.Method
	// handles is a class, an interface or a wildcard, and is empty if it is not known.
	handles        string
	transport, bus string
	at             facts.Position
}

func (s *scanner) findHandlers() {
	autoconfigured := s.autoconfiguredTags()
	for _, class := range s.Classes {
		if !class.Instantiable() {
			continue
		}
		s.Isolated(class, func() {
			for _, tag := range s.tagsOf(class, autoconfigured) {
				if !s.leftOut(class) {
					s.register(class, tag)
				}
			}
		})
	}
	for _, file := range s.Files {
		if file.Damaged && strings.Contains(s.Loader.Peek(s.Path(file)), "Handler") {
			s.unreadConfig = facts.Position{File: file.Path}
		}
	}
}

func (s *scanner) findClassAliases() {
	for _, file := range s.Files {
		bodies := []*ir.Node{file.Script.Body}
		for _, class := range file.Classes {
			for i := 0; s.Graph.Calls("class_alias") && i < len(class.Methods); i++ {
				bodies = append(bodies, class.Methods[i].Body)
			}
		}
		for _, body := range bodies {
			body.Walk(func(n *ir.Node) {
				if isCall(n, "class_alias") && s.Owns(file.Module) {
					s.aliased = file.Position(n)
				}
			})
		}
	}
}

// attributeAsTag gives the arguments of #[AsMessageHandler] under the names that the tag has.
func (s *scanner) attributeAsTag(class *ir.Class, a *ir.Annotation) *interpret.List {
	tag := &interpret.List{}
	for place, name := range []string{"bus", "fromTransport", "handles", "method"} {
		if v := s.Evaluate(class, a.Arg(place, name)); !interpret.Absent(v) {
			tag.Entries = append(tag.Entries, interpret.Entry{Key: interpret.Literal(snake(name)), Value: v})
		}
	}
	return tag
}

// tagsOf gives the attributes of each handler tag that a class has, however it got it.
func (s *scanner) tagsOf(class *ir.Class, autoconfigured map[string]*interpret.List) (tags []*interpret.List) {
	for _, definition := range s.definitions(class) {
		tags = append(tags, tagsNamed(handlerTag, child(definition, "tags"))...)
	}
	if !s.autoconfigures(class) {
		return tags
	}
	// Without its "use", the attribute is one of the class's own namespace, which PHP accepts and nothing reads.
	isHandlerAttribute := func(a *ir.Annotation) bool {
		own := a.Type.Name == class.File.Package+`\AsMessageHandler` && s.ClassOf(a.Type) == nil
		return a.Type.Short() == "AsMessageHandler" && !own || s.Inherits(s.ClassOf(a.Type), "AsMessageHandler")
	}
	for _, above := range s.Lineage(class) {
		for _, a := range above.Annotations {
			switch {
			case above == class && isHandlerAttribute(a), autoconfigured[a.Type.Name] != nil:
				tags = append(tags, s.attributeAsTag(above, a))
			case a.Type.Short() == "AutoconfigureTag" && text(s.Evaluate(above, a.Arg(0, "name"))) == handlerTag:
				tags = append(tags, interpret.AsList(s.Evaluate(above, a.Arg(1, "attributes"))))
			case a.Type.Short() == "Autoconfigure":
				tags = append(tags, tagsNamed(handlerTag, interpret.AsList(s.Evaluate(above, a.Arg(0, "tags"))))...)
			}
		}
		for _, method := range above.Methods {
			for _, a := range method.Annotations {
				if (isHandlerAttribute(a) || autoconfigured[a.Type.Name] != nil) && s.Method(class, method.Name) == method {
					tags = append(tags, s.Merged(s.attributeAsTag(above, a), mapOf(interpret.Literal("method"), interpret.Literal(method.Name))))
				}
			}
		}
	}
	for _, name := range s.Ancestry(class) {
		if tag := autoconfigured[name]; tag != nil {
			tags = append(tags, tag)
		}
	}
	if len(tags) == 0 && slices.ContainsFunc(s.Ancestry(class), func(name string) bool {
		return strings.HasPrefix(name, `Symfony\Component\Messenger\Handler\Message`)
	}) {
		tags = append(tags, nil)
	}
	return tags
}

// autoconfigures is false only where the configuration says so: the most exact definition that speaks of it decides.
func (s *scanner) autoconfigures(class *ir.Class) bool {
	for _, definition := range s.definitions(class) {
		if flag := interpret.Flag(definition.Entry("autoconfigure").Value); flag != nil {
			// The defaults of one file say nothing of a class that another may load.
			return *flag || definition == child(s.services, "_defaults") && len(s.documentsWithServices()) > 1
		}
	}
	return true
}

func (s *scanner) documentsWithServices() []*interpret.List {
	return slices.DeleteFunc(slices.Clone(s.documents), func(document *interpret.List) bool { return child(document, "services") == nil })
}

// tagsNamed reads "- messenger.message_handler", "- {name: …, bus: …}" and "- messenger.message_handler: {bus: …}".
func tagsNamed(name string, all *interpret.List) (tags []*interpret.List) {
	for _, e := range all.All() {
		if tag := interpret.AsList(e.Value); text(e.Value) == name || text(tag.Entry("name").Value) == name {
			tags = append(tags, tag)
		} else if tag.Entry(name).Value != nil {
			tags = append(tags, child(tag, name))
		}
	}
	return tags
}

// autoconfiguredTags finds, in a kernel or a bundle, $container->registerForAutoconfiguration(X::class)->addTag('messenger.message_handler').
// Any other use of the tag in code may register handlers in a way that is not seen.
func (s *scanner) autoconfiguredTags() map[string]*interpret.List {
	tags := map[string]*interpret.List{}
	for _, class := range s.Classes {
		for _, method := range class.Methods {
			understood := map[*ir.Node]bool{}
			method.Body.Walk(func(n *ir.Node) {
				if isCall(n, "registerAttributeForAutoconfiguration") && len(n.Kids) > 2 {
					n.Kids[2].Walk(func(inner *ir.Node) {
						if inner.Text == handlerTag {
							tags[text(s.Evaluate(class, n.Kids[1]))], understood[inner] = &interpret.List{}, true
						}
					})
				}
				if !isCall(n, "addTag") || len(n.Kids) < 2 || understood[n.Kids[1]] || text(s.Evaluate(class, n.Kids[1])) != handlerTag {
					return
				}
				if on := n.Kids[0]; on != nil && isCall(on, "registerForAutoconfiguration") && len(on.Kids) > 1 {
					tags[text(s.Evaluate(class, on.Kids[1]))] = cmp.Or(interpret.AsList(s.Evaluate(class, n.Kids[len(n.Kids)-1])), &interpret.List{})
				} else {
					s.unreadTags = class.File.Position(n)
				}
			})
		}
	}
	return tags
}

func (s *scanner) register(class *ir.Class, tag *interpret.List) {
	if tag.Entry("handles").Value != nil || s.Method(class, "getHandledMessages") == nil {
		s.addHandler(class, tag, tag.Entry("handles").Value)
		return
	}
	// yield A::class; yield B::class => 'onB'; yield C::class => ['method' => 'onC']
	s.Elements(s.Send(s.Instance(class), "getHandledMessages"), func(key, value interpret.Value) {
		if _, listed := key.(interpret.Number); listed {
			s.addHandler(class, tag, value)
		} else if options := interpret.AsList(value); options != nil {
			s.addHandler(class, s.Merged(tag, options), key)
		} else {
			s.addHandler(class, s.Merged(tag, mapOf(interpret.Literal("method"), value)), key)
		}
	})
}

func (s *scanner) addHandler(class *ir.Class, tag *interpret.List, handles interpret.Value) {
	h := handler{
		class: class, method: s.Method(class, cmp.Or(text(tag.Entry("method").Value), "__invoke")), at: class.At,
		transport: text(s.expand(tag.Entry("from_transport").Value, class.At)), bus: text(tag.Entry("bus").Value),
	}
	var types []string
	if h.method != nil {
		if h.at = h.method.At; len(h.method.Params) > 0 {
			for _, t := range h.method.Params[0].Type.Members() {
				if !php.IsBuiltin(t.Name) {
					types = append(types, t.Name)
				}
			}
		}
	} else if class.Parent.Name != "" && s.ClassOf(class.Parent) == nil {
		types = []string{""}
	}
	if handles != nil {
		types = []string{strings.TrimPrefix(text(handles), `\`)}
	}
	for _, h.handles = range types {
		if !slices.Contains(s.handlers, h) {
			s.handlers = append(s.handlers, h)
		}
	}
}

// takes reports whether a handler is for what comes from a transport, which is nil for a message that has not been received.
func (h handler) takes(t *transport) bool {
	return h.transport == "" || t == nil || h.transport == t.name
}

func (s *scanner) handlersOf(class string, t *transport) []handler {
	exact, wildcards := s.typesOf(class)
	types := slices.Concat(exact, wildcards)
	var found []handler
	for _, h := range s.handlers {
		if class != "" && h.takes(t) && slices.ContainsFunc(types, func(name string) bool { return strings.EqualFold(name, h.handles) }) {
			found = append(found, h)
		}
	}
	return found
}
