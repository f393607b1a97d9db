package interpret

import (
	"maps"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// index is what can be told of a program without evaluating it. It goes by names alone, so it errs towards relevance.
type index struct {
	program *ir.Program
	// callers holds the methods that use each name of a method, or short name of a class that they construct.
	callers       map[string][]*ir.Method
	relevant      map[*ir.Method]bool
	constructions map[*ir.Class]facts.Position
	// mentions holds the short names of the types that each class names, and definers counts the methods with each name.
	mentions map[*ir.Class]map[string]bool
	definers map[string]int
	// filledFromOutside holds the names of the fields that code fills through another object, a class or a getter.
	filledFromOutside map[string]bool
}

func newIndex(program *ir.Program, sinks Sinks) *index {
	x := &index{program: program, callers: map[string][]*ir.Method{}, relevant: map[*ir.Method]bool{}, constructions: map[*ir.Class]facts.Position{}}
	x.mentions, x.definers, x.filledFromOutside = map[*ir.Class]map[string]bool{}, map[string]int{}, map[string]bool{}
	for _, class := range program.Scopes {
		for _, method := range class.Methods {
			method.Body.Walk(func(n *ir.Node) { x.note(method, n) })
			if method.Body != nil && class.Kind != ir.Module {
				x.definers[x.calledAs(method)]++
			}
		}
	}
	for _, name := range slices.Concat(sinks.Names, sinks.Anywhere) {
		for _, caller := range x.callers[program.Fold(name)] {
			if slices.Contains(sinks.Anywhere, name) || x.imports(caller.Class, sinks.Packages) {
				x.mark(caller)
			}
		}
	}
	return x
}

func (x *index) imports(class *ir.Class, packages []string) bool {
	return slices.ContainsFunc(x.program.Lineage(class), func(above *ir.Class) bool {
		return slices.ContainsFunc(slices.AppendSeq(slices.Concat(above.File.Wildcards, slices.Collect(maps.Keys(x.mentioned(above)))), maps.Values(above.File.Imports)), func(name string) bool {
			return slices.ContainsFunc(packages, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
		})
	})
}

// mentioned gives the types that a class names, each as it is written and by its short name.
func (x *index) mentioned(class *ir.Class) map[string]bool {
	if x.mentions[class] != nil {
		return x.mentions[class]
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
	x.mentions[class] = names
	return names
}

// mayCall tells apart the methods that share a name, by whether the caller's class names a type that has this one.
func (x *index) mayCall(caller, callee *ir.Method) bool {
	if x.definers[x.calledAs(callee)] <= 1 || callee.Name == ir.Constructor || callee.Class.Kind == ir.Module {
		return true
	}
	types := x.program.Ancestry(callee.Class)
	for _, sub := range x.program.Subtypes(callee.Class.Name) {
		types = append(types, sub.Name)
	}
	return slices.ContainsFunc(slices.Concat(x.program.Lineage(caller.Class), x.program.Lineage(caller.Class.Outer)), func(class *ir.Class) bool {
		return slices.ContainsFunc(types, func(name string) bool { return x.mentioned(class)[ir.ShortName(name)] })
	})
}

func (x *index) note(method *ir.Method, n *ir.Node) {
	name, class := n.Text, method.Class
	if fills(n) && n.Kids[0] != nil && (n.Kids[0].Op == ir.Call || n.Kids[0].Op == ir.Member) && n.Kids[0].Kids[0] != nil && n.Kids[0].Kids[0].Op != ir.This {
		_, field := Property(n.Kids[0].Text)
		x.filledFromOutside[field] = true
	}
	var made *ir.Class
	switch {
	case n.Op == ir.New && n.Type != nil:
		if name, made = n.Type.Short(), x.program.ClassOf(*n.Type); made != nil {
			x.addCaller(ir.ShortName(x.program.NameOf(made.Parent)), method)
		}
	case n.Op == ir.Call && n.Kids[0] != nil && n.Kids[0].Op == ir.TypeName: // Event::create()
		if target := x.program.ClassOf(*n.Kids[0].Type); target != nil && x.program.Method(target, name) != nil && slices.Contains([]string{"static", target.Name}, x.program.Method(target, name).Returns.Name) {
			made = target
		}
	case n.Op == ir.Call && lexicon.Building.Has(name) && n.Kids[0] != nil:
		name, made = n.Kids[0].Text, x.program.ClassOf(ir.Type{Name: importedName(class.File, n.Kids[0].Text), Scope: class})
	case n.Op == ir.Invoke:
		name = ir.CallOperator
	case n.Op != ir.Call && n.Op != ir.Reference:
		return
	}
	if at, known := x.constructions[made]; made != nil && (!known || at.File == made.File.Path) {
		x.constructions[made] = class.File.Position(n)
	}
	x.addCaller(name, method)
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

func (x *index) addCaller(name string, method *ir.Method) {
	name = x.program.Fold(name)
	if known := x.callers[name]; len(known) == 0 || known[len(known)-1] != method {
		x.callers[name] = append(known, method)
	}
}

// calledAs gives the name by which callers know a method.
func (x *index) calledAs(method *ir.Method) string {
	if method.Name == ir.Constructor {
		return x.program.Fold(ir.ShortName(method.Class.Name))
	}
	return x.program.Fold(method.Name)
}

// mark makes methods relevant, and all that may lead to them.
func (x *index) mark(methods ...*ir.Method) {
	for methods = slices.Clone(methods); len(methods) > 0; methods = methods[1:] {
		callee := methods[0]
		if x.relevant[callee] {
			continue
		}
		x.relevant[callee] = true
		for _, caller := range x.callers[x.calledAs(callee)] {
			if !x.relevant[caller] && x.mayCall(caller, callee) {
				methods = append(methods, caller)
			}
		}
	}
}

// Calls reports whether any method calls or constructs something with a name.
func (m *Machine) Calls(name string) bool { return len(m.index.callers[m.Fold(name)]) > 0 }

// Entered reports whether a method has been followed.
func (m *Machine) Entered(method *ir.Method) bool { return m.entered[method] }

// changesElsewhere reports whether a method of a field's class, other than those that have run, may change the field or what it holds.
func (m *Machine) changesElsewhere(f *ir.Field, ran map[*ir.Method]bool) (changes bool) {
	names := func(n *ir.Node) bool {
		for n != nil && n.Op == ir.Index {
			n = n.Kids[0]
		}
		return n != nil && n.Text == f.Name && (n.Op == ir.Member || n.Op == ir.Name && m.traits.BareFields)
	}
	if m.language.ChangedFromOutside(f) {
		return true
	}
	for _, method := range f.Class.Methods {
		if !ran[method] {
			method.Body.Walk(func(n *ir.Node) {
				changes = changes || (n.Op == ir.Assign || fills(n)) && names(n.Kids[0])
			})
		}
	}
	return changes
}

// Relevant reports whether a method may lead to a sink. It may be nil.
func (m *Machine) Relevant(method *ir.Method) bool { return m.index.relevant[method] }

// Reaches reports whether a method, or one that it seems to call, calls or constructs something with one of the names.
func (m *Machine) Reaches(method *ir.Method, names ...string) bool {
	seen := map[*ir.Method]bool{}
	for names = slices.Clone(names); len(names) > 0; names = names[1:] {
		for _, caller := range m.index.callers[m.Fold(names[0])] {
			// All middleware has a method of one name, and calls it on the next.
			if !seen[caller] && (caller == method || caller.Name != method.Name) {
				seen[caller], names = true, append(names, m.index.calledAs(caller))
			}
		}
	}
	return seen[method]
}
