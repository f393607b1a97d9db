package interpret

import (
	"maps"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// CallGraph is what can be told of a program without evaluating it.
// It goes by names alone, so it errs towards relevance.
type CallGraph struct {
	program *ir.Program
	// callers holds the methods that use each name of a method, or short name of a class that they construct.
	callers       map[string][]*ir.Method
	relevant      map[*ir.Method]bool
	constructions map[*ir.Class]facts.Position
	// choosers is worked out on first use.
	choosers map[*ir.Method]bool
	// mentions holds the short names of the types that each class names, and definers counts the methods with each name.
	mentions map[*ir.Class]map[string]bool
	definers map[string]int
	// filledFromOutside holds the names of the fields that code fills through another object, a class or a getter.
	filledFromOutside map[string]bool
	// assignedFromOutside holds the names of those that it assigns to through another object or a class.
	assignedFromOutside map[string]bool
	sinks               Sinks
	uses
}

func newCallGraph(program *ir.Program, sinks Sinks) *CallGraph {
	g := &CallGraph{program: program, sinks: sinks, callers: map[string][]*ir.Method{}, relevant: map[*ir.Method]bool{},
		constructions: map[*ir.Class]facts.Position{}}
	g.mentions, g.definers, g.filledFromOutside = map[*ir.Class]map[string]bool{}, map[string]int{}, map[string]bool{}
	g.assignedFromOutside = map[string]bool{}
	if program.Language.Dynamic {
		g.noteFunctions()
	}
	for i := 0; i < len(program.Scopes) && !program.Language.Dynamic; i++ {
		class := program.Scopes[i]
		for _, method := range class.Methods {
			g.functions = append(g.functions, method)
			method.Body.Walk(func(n *ir.Node) { g.note(method, n) })
			if method.Body != nil && class.Kind != ir.Module {
				g.definers[g.calledAs(method)]++
			}
		}
	}
	for _, name := range slices.Concat(sinks.Names, sinks.Anywhere) {
		for _, caller := range g.callers[program.Fold(name)] {
			if slices.Contains(sinks.Anywhere, name) || g.imports(caller.Class, sinks.Packages) {
				g.mark(caller)
			}
		}
	}
	return g
}

// SinkCalls gives each call that looks like one of the framework's, with the method that it is in.
func (g *CallGraph) SinkCalls() map[*ir.Node]*ir.Method {
	calls := map[*ir.Node]*ir.Method{}
	for _, name := range g.sinks.Names {
		for _, caller := range g.callers[g.program.Fold(name)] {
			if !g.imports(caller.Class, g.sinks.Packages) {
				continue
			}
			caller.Body.Walk(func(n *ir.Node) {
				if n.Op == ir.Call && n.Text == name && n.Kids[0] != nil && n.Kids[0].Op != ir.This {
					calls[n] = caller
				}
			})
		}
	}
	return calls
}

func (g *CallGraph) imports(class *ir.Class, packages []string) bool {
	if g.program.Language.Dynamic {
		return slices.ContainsFunc(slices.Collect(maps.Values(class.File.Bindings)), func(i ir.Import) bool { return slices.Contains(packages, i.From) })
	}
	return slices.ContainsFunc(g.program.Lineage(class), func(above *ir.Class) bool {
		names := slices.Concat(above.File.Wildcards, slices.Collect(maps.Keys(g.mentioned(above))), slices.Collect(maps.Values(above.File.Imports)))
		return slices.ContainsFunc(names, func(name string) bool {
			return slices.ContainsFunc(packages, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
		})
	})
}

// mentioned gives the types that a class names, each as it is written and by its short name.
func (g *CallGraph) mentioned(class *ir.Class) map[string]bool {
	if g.mentions[class] != nil {
		return g.mentions[class]
	}
	names := map[string]bool{ir.ShortName(class.Name): true}
	var add func(ir.Type)
	add = func(t ir.Type) {
		names[t.Name], names[t.Short()] = true, true
		for _, inner := range slices.Concat(t.Args, t.Union) {
			add(inner)
		}
	}
	for _, f := range class.Fields {
		add(f.Type)
	}
	for _, method := range class.Methods {
		add(method.Returns)
		for _, param := range method.Params {
			add(param.Type)
		}
		method.Body.Walk(func(n *ir.Node) {
			if n.Type != nil {
				add(*n.Type)
			} else if n.Op == ir.Name && ir.IsCapitalized(n.Text) {
				names[n.Text] = true
			}
		})
	}
	g.mentions[class] = names
	return names
}

// mayCall tells apart the methods that share a name, by whether the caller's class names a type that has this one.
func (g *CallGraph) mayCall(caller, callee *ir.Method) bool {
	if g.program.Language.Dynamic {
		return g.mayUse(caller, callee)
	} else if g.definers[g.calledAs(callee)] <= 1 || callee.Name == ir.Constructor || callee.Class.Kind == ir.Module {
		return true
	}
	types := g.program.Ancestry(callee.Class)
	for _, sub := range g.program.Subtypes(callee.Class.Name) {
		types = append(types, sub.Name)
	}
	return slices.ContainsFunc(slices.Concat(g.program.Lineage(caller.Class), g.program.Lineage(caller.Class.Outer)), func(class *ir.Class) bool {
		return slices.ContainsFunc(types, func(name string) bool { return g.mentioned(class)[ir.ShortName(name)] })
	})
}

func (g *CallGraph) note(method *ir.Method, n *ir.Node) {
	name, class := n.Text, method.Class
	if fills(n) && n.Kids[0] != nil && (n.Kids[0].Op == ir.Call || n.Kids[0].Op == ir.Member) && n.Kids[0].Kids[0] != nil && n.Kids[0].Kids[0].Op != ir.This {
		_, field := Property(n.Kids[0].Text)
		g.filledFromOutside[field] = true
	}
	if n.Op == ir.Assign && n.Kids[0] != nil && n.Kids[0].Op == ir.Member && n.Kids[0].Kids[0] != nil && n.Kids[0].Kids[0].Op != ir.This {
		g.assignedFromOutside[n.Kids[0].Text] = true
	}
	var made *ir.Class
	switch {
	case n.Op == ir.New && n.Type != nil:
		if name, made = n.Type.Short(), g.program.ClassOf(*n.Type); made != nil {
			g.addCaller(ir.ShortName(g.program.NameOf(made.Parent)), method)
		}
	case n.Op == ir.Call && n.Kids[0] != nil && n.Kids[0].Op == ir.TypeName: // Event::create()
		if target := g.program.ClassOf(*n.Kids[0].Type); target != nil && g.program.Method(target, name) != nil &&
			slices.Contains([]string{"static", target.Name}, g.program.Method(target, name).Returns.Name) {
			made = target
		}
	case n.Op == ir.Call && lexicon.Building.Has(name) && n.Kids[0] != nil:
		name, made = n.Kids[0].Text, g.program.ClassOf(ir.Type{Name: importedName(class.File, n.Kids[0].Text), Scope: class})
	case n.Op == ir.Invoke:
		name = ir.CallOperator
	case n.Op != ir.Call && n.Op != ir.Reference:
		return
	}
	if at, known := g.constructions[made]; made != nil && (!known || at.File == made.File.Path) {
		g.constructions[made] = class.File.Position(n)
	}
	g.addCaller(name, method)
}

func fills(n *ir.Node) bool {
	return n.Op == ir.Call && lexicon.Adding.Has(n.Text)
}

func importedName(file *ir.File, name string) string {
	if full := file.Imports[name]; full != "" {
		return full
	}
	return name
}

func (g *CallGraph) addCaller(name string, method *ir.Method) {
	name = g.program.Fold(name)
	if known := g.callers[name]; len(known) == 0 || known[len(known)-1] != method {
		g.callers[name] = append(known, method)
	}
}

// calledAs gives the name by which callers know a method.
func (g *CallGraph) calledAs(method *ir.Method) string {
	if method.Name == ir.Constructor {
		return g.program.Fold(ir.ShortName(method.Class.Name))
	}
	return g.program.Fold(method.Name)
}

// mark makes methods relevant, and all that may lead to them.
func (g *CallGraph) mark(methods ...*ir.Method) { g.spread(g.relevant, methods...) }

// spread adds methods to a set, with all that may call them. Every possible caller of a
// member is a member already, so the search stops at one.
func (g *CallGraph) spread(set map[*ir.Method]bool, methods ...*ir.Method) {
	for methods = slices.Clone(methods); len(methods) > 0; methods = methods[1:] {
		callee := methods[0]
		if set[callee] {
			continue
		}
		set[callee] = true
		methods = append(methods, g.alsoUsing(callee)...)
		for _, caller := range g.callers[g.calledAs(callee)] {
			if !set[caller] && g.mayCall(caller, callee) {
				methods = append(methods, caller)
			}
		}
	}
}

// FunctionsOf gives the methods of a file and, in a dynamic language, its closures. One that holds another comes before it.
func (g *CallGraph) FunctionsOf(file *ir.File) []*ir.Method {
	return slices.DeleteFunc(slices.Clone(g.functions), func(f *ir.Method) bool { return f.Class.File != file })
}

// Calls reports whether any method calls or constructs something with a name.
func (g *CallGraph) Calls(name string) bool { return len(g.callers[g.program.Fold(name)]) > 0 }

// Relevant reports whether a method may lead to a sink. It may be nil.
func (g *CallGraph) Relevant(method *ir.Method) bool { return g.relevant[method] }

// Reaches reports whether a method, or one that it seems to call, calls or constructs something with one of the names.
func (g *CallGraph) Reaches(method *ir.Method, names ...string) bool {
	seen := map[*ir.Method]bool{}
	for names = slices.Clone(names); len(names) > 0; names = names[1:] {
		for _, caller := range g.callers[g.program.Fold(names[0])] {
			// All middleware has a method of one name, and calls it on the next.
			if !seen[caller] && (caller == method || caller.Name != method.Name) {
				seen[caller], names = true, append(names, g.calledAs(caller))
			}
		}
	}
	return seen[method]
}

// Constructed gives a place where the code makes an object of a class.
func (g *CallGraph) Constructed(class *ir.Class) (facts.Position, bool) {
	at, made := g.constructions[class]
	return at, made
}

// onlyIdleCodeUses reports whether every chain of calls to a name starts in a method that nothing calls.
func (g *CallGraph) onlyIdleCodeUses(name string, depth int) bool {
	return depth < 4 && !slices.ContainsFunc(g.callers[name], func(caller *ir.Method) bool {
		return calledByFramework(caller) || annotated(caller, lexicon.Overriding) || !g.onlyIdleCodeUses(g.calledAs(caller), depth+1)
	})
}

// mayChoose reports whether a method, or one that it seems to call, has code that could tell messages apart.
func (g *CallGraph) mayChoose(method *ir.Method) bool {
	if g.choosers == nil {
		g.choosers = map[*ir.Method]bool{}
		for _, candidate := range g.functions {
			if chooses(candidate.Body) {
				g.spread(g.choosers, candidate)
			}
		}
	}
	return g.choosers[method]
}

// chooses looks for a switch, a test of a class, a computed call, an event's name, or a word such as "type".
func chooses(body *ir.Node) (found bool) {
	body.Walk(func(n *ir.Node) {
		switch n.Op {
		case ir.Switch, ir.InstanceOf, ir.Dynamic, ir.ClassLiteral:
			found = true
		case ir.String:
			found = found || dispatch.NamesEvent(n.Text, "") || lexicon.Discriminator.Has(n.Text)
		case ir.Call, ir.Member:
			_, property := Property(n.Text)
			found = found || lexicon.Discriminator.Has(property) || lexicon.Choosing.Has(n.Text)
		default:
		}
	})
	return found
}
