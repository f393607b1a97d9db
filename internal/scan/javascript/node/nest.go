package node

import (
	"cmp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/engine/script"
)

// nest models modules and injection. Decorators are called as the class is defined, so one that wraps another needs no code here.
type nest struct {
	*script.Program
	// modules holds what each module's decorator was given, and marks what those of methods were.
	modules map[*ir.Class]value
	marks   []mark
	// members holds the providers and controllers of the modules that have started, and started those modules.
	members, started []*ir.Class
	// providers gives what makes the value for each token, and provided what that has made.
	providers map[string]func() value
	provided  map[string]value
	// incomplete is set where a module has members that are not in sight.
	incomplete bool
}

// mark is a decorator of a method.
type mark struct {
	name   string
	args   *interpret.Call
	method *ir.Method
	at     facts.Position
}

// The types of the objects that stand for a library's dynamic module, which is called as it starts, for a token that gives its own value, and for @Inject.
const (
	startedModule = "module"
	resolvedToken = "token"
	injection     = "inject"
)

func newNest(p *script.Program) *nest {
	return &nest{Program: p, modules: map[*ir.Class]value{}, providers: map[string]func() value{}, provided: map[string]value{}}
}

var markNames = []string{"RabbitSubscribe", "RabbitRPC", "EventPattern", "MessagePattern", "OnEvent"}

func (n *nest) Call(c *interpret.Call) value {
	if !n.From(c, "@nestjs", golevelupModule) {
		return nil
	}
	switch at := n.Here(); {
	case c.Name == "Module":
		return n.Function(func(on *interpret.Call) value {
			n.modules[n.ClassOf(interpret.TypeOf(on.At(0)))] = c.At(0)
			return interpret.Null{}
		})
	case slices.Contains(markNames, c.Name):
		return n.Function(func(on *interpret.Call) value {
			if method := n.Method(n.ClassOf(interpret.TypeOf(on.At(0))), script.Fixed(on.At(1))); method != nil {
				n.marks = append(n.marks, mark{c.Name, c, method, cmp.Or(n.siteOf(method), at)})
			}
			return interpret.Null{}
		})
	case c.Name == "applyDecorators":
		return n.Function(func(on *interpret.Call) value {
			for _, decorator := range c.Args {
				n.Apply(decorator, on.Args...)
			}
			return interpret.Null{}
		})
	case c.Name == "Inject":
		return n.Model(injection, map[string]value{"token": c.At(0)}, nil)
	case c.Name == "forwardRef":
		return n.Model(resolvedToken, map[string]value{"forward": c.At(0)}, func(*interpret.Call) value { return n.provide(n.Apply(c.At(0))) })
	case c.Class() == "NestFactory":
		n.Start(c.At(0))
	case c.Name == "get" && n.providers[tokenOf(c.At(0))] != nil && !n.From(c, configModule):
		return n.provide(c.At(0))
	}
	return nil
}

// siteOf gives the place of the decorator that is being applied to a method.
func (n *nest) siteOf(method *ir.Method) (at facts.Position) {
	for _, a := range method.Annotations {
		if slices.Contains(markNames, a.Type.Short()) || at.IsZero() {
			at = a.At
		}
	}
	if here := n.Here(); here.File == at.File && here.Line < method.At.Line && here.Line >= method.Annotations[0].At.Line {
		return here
	}
	return at
}

func tokenOf(v value) string {
	if class, ok := v.(*interpret.Static); ok {
		return class.Type.Name
	}
	return script.Fixed(v)
}

// Start takes in a module, with all that it imports.
func (n *nest) Start(module value) {
	before := len(n.members)
	var libraries []value
	n.include(module, &libraries)
	for _, library := range libraries {
		n.Apply(library)
	}
	for _, hook := range []string{"onModuleInit", "onApplicationBootstrap"} {
		for _, class := range n.members[before:] {
			if slices.ContainsFunc(n.Lineage(class), n.leadsOn) {
				n.Later(interpret.Reference(n.Instance(class), hook), "start")
			}
		}
	}
}

func (n *nest) leadsOn(class *ir.Class) bool {
	return slices.ContainsFunc(class.Methods, n.Graph.Relevant)
}

func (n *nest) include(module value, libraries *[]value) {
	n.Items(module, func(module value) {
		class := n.ClassOf(interpret.TypeOf(module))
		switch u, unknown := module.(*interpret.Unknown); {
		case script.ObjectOf(module, startedModule) != nil:
			*libraries = append(*libraries, module)
		case script.ObjectOf(module, resolvedToken) != nil:
			n.include(n.Apply(n.Option(module, "forward")), libraries)
		case interpret.AsList(module) != nil:
			n.include(n.Option(module, "module"), libraries)
			n.includeParts(module, libraries)
		case class != nil && !slices.Contains(n.started, class):
			n.started = append(n.started, class)
			n.includeParts(n.modules[class], libraries)
			n.addMember(class)
		case unknown && u.Library == "":
			n.incomplete = true
		}
	})
}

func (n *nest) includeParts(metadata value, libraries *[]value) {
	if metadata == nil {
		return
	}
	n.include(n.Option(metadata, "imports"), libraries)
	for _, part := range []string{"providers", "controllers"} {
		n.Items(n.Option(metadata, part), n.addProvider)
	}
}

func (n *nest) addMember(class *ir.Class) {
	if class != nil && !slices.Contains(n.members, class) {
		n.members = append(n.members, class)
	}
}

func (n *nest) addProvider(provider value) {
	if _, unknown := provider.(*interpret.Unknown); unknown {
		n.incomplete = n.incomplete || n.LibraryOf(provider) == ""
		return
	} else if interpret.AsList(provider) == nil {
		n.addMember(n.ClassOf(interpret.TypeOf(provider)))
		return
	}
	class := n.Option(provider, "useClass")
	n.addMember(n.ClassOf(interpret.TypeOf(class)))
	n.Provide(n.Option(provider, "provide"), func() value {
		if other := script.Or(class, n.Option(provider, "useExisting")); other != nil && tokenOf(other) != tokenOf(n.Option(provider, "provide")) {
			return n.provide(other)
		}
		return script.Or(n.Option(provider, "useValue"), n.FromFactory(provider))
	})
}

// Provide says how to make the value for a token. The first for each counts.
func (n *nest) Provide(token value, makes func() value) {
	if name := tokenOf(n.Present(script.Or(token, interpret.Null{}))); name != "" && n.providers[name] == nil {
		n.providers[name] = makes
	}
}

// FromFactory gives what "useFactory" makes of the values that "inject" names, or nil if there is none.
func (n *nest) FromFactory(provider value) value {
	factory := n.Option(provider, "useFactory")
	if factory == nil {
		return nil
	}
	var args []value
	n.Items(n.Option(provider, "inject"), func(token value) { args = append(args, n.provide(token)) })
	return n.Apply(factory, args...)
}

// provide gives the value for a token, which is made once.
func (n *nest) provide(token value) value {
	name, class := tokenOf(token), n.ClassOf(interpret.TypeOf(token))
	switch makes := n.providers[name]; {
	case script.ObjectOf(token, resolvedToken) != nil:
		return n.Apply(token)
	case n.provided[name] != nil:
	case makes != nil:
		n.provided[name] = n.dependency(name, token) // ends a cycle
		n.Isolated(n.Scope(), func() {
			n.provided[name] = script.Or(n.Present(script.Or(makes(), interpret.Null{})), n.provided[name])
		})
	case class != nil && class.Instantiable():
		return n.Instance(class)
	default:
		return n.dependency(name, token)
	}
	return n.provided[name]
}

func (n *nest) dependency(name string, token value) value {
	u := n.Unknown(ir.ShortName(name), "Nest gives it, from a provider that was not read")
	u.Injected, u.Library = true, n.LibraryOf(token)
	return u
}

// Supply gives what @Inject, or a provider for its class, says that a parameter or a field gets.
func (n *nest) Supply(f *ir.Field) value {
	token := n.NameOf(f.Type)
	for _, a := range f.Annotations {
		if !strings.HasPrefix(a.Type.Short(), "Inject") {
			continue
		}
		var given value
		n.Isolated(f.Class, func() {
			if o := script.ObjectOf(n.Eval(a.Code), injection); o != nil && !interpret.Absent(o.Fields["token"]) {
				given = n.provide(o.Fields["token"])
			}
		})
		if _, unknown := given.(*interpret.Unknown); given != nil && !unknown {
			return given
		}
	}
	if n.providers[token] != nil {
		return n.provide(&interpret.Static{Type: ir.Type{Name: token}})
	}
	return nil
}

// Finish starts the program's own modules if nothing was seen to, and adds the listeners of its emitter.
func (n *nest) Finish() {
	if n.started == nil {
		for _, class := range n.Classes {
			if n.modules[class] != nil && n.Owns(class.File) {
				n.Enter(class, class.At, func() { n.Start(&interpret.Static{Type: ir.Type{Name: class.Name}}) })
			}
		}
		n.incomplete = true
	}
	n.RunLater()
	n.eachMarked(func(m mark, owner *ir.Class) {
		n.Items(m.args.At(0), func(name value) { n.Listen(nil, name, interpret.Reference(n.Instance(owner), m.method.Name)) })
	}, "OnEvent")
}

// eachMarked visits the methods with one of the decorators, for each class that Nest makes an object of.
func (n *nest) eachMarked(visit func(m mark, owner *ir.Class), names ...string) {
	for _, m := range n.marks {
		for _, owner := range n.Subtypes(m.method.Class.Name) {
			if slices.Contains(names, m.name) && (slices.Contains(n.members, owner) || n.incomplete && n.Owns(owner.File)) {
				n.Enter(owner, m.at, func() { visit(m, owner) })
			} else if m.name == "RabbitSubscribe" && slices.Contains(names, m.name) && n.Owns(owner.File) && len(n.Subtypes(m.method.Class.Name)) == 1 {
				n.Service.Unstarted = append(n.Service.Unstarted, facts.Step{
					At: m.at, What: ir.ShortName(owner.Name) + "." + m.method.Name + ", as no module provides its class",
				})
			}
		}
	}
}

// handle calls a decorated method. Parts gives what a parameter's decorator asks for, and plain holds the arguments of a method that has none.
func (n *nest) handle(m mark, owner *ir.Class, plain []value, parts map[string]value) {
	args := plain
	if slices.ContainsFunc(m.method.Params, func(p *ir.Field) bool { return len(p.Annotations) > 0 }) {
		args = nil
		for i, param := range m.method.Params {
			var v value = interpret.Null{}
			if i < len(plain) && len(param.Annotations) == 0 {
				v = plain[i]
			}
			for _, a := range param.Annotations {
				if v = script.Or(parts[a.Type.Short()], n.Derived(param.Name, "a decorator gives it", plain...)); a.Arg(0) != nil && a.Arg(0).Op == ir.String {
					v = n.Member(v, a.Arg(0).Text)
				}
			}
			args = append(args, v)
		}
	}
	n.Send(n.Instance(owner), m.method.Name, args...)
}
