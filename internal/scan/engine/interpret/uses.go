package interpret

import (
	"path"
	"slices"

	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// uses is the part of a CallGraph that only a dynamic language needs. There any mention of a function may lead to a call.
type uses struct {
	// functions holds every method and, in a dynamic language, every closure. parents holds the code in which each closure is written.
	functions []*ir.Method
	parents   map[*ir.Method]*ir.Method
	// aliases holds the other names under which files import a name, and calls the places that call each.
	aliases map[string][]string
	calls   map[string][]callIn
	// methodsNamed holds the methods of classes.
	methodsNamed map[string][]*ir.Method
	// namesakes counts the functions of each name, and sights holds the files of which each file can name something.
	namesakes map[string]int
	sights    map[*ir.File]map[*ir.File]bool
	// leadingNames holds the relevant functions by their names, and leading the statements that are known to mention one, or not to.
	leadingNames map[string][]*ir.Method
	leading      map[*ir.Node]bool
	// homes holds the files of which a function's users must import one. It is nil for a function whose name says enough.
	homes map[*ir.Method][]*ir.File
	// imported holds the files of which another takes a name.
	imported map[*ir.File]bool
	// assigned holds the places to which a function assigns that has not made them, and fillers the functions that add to each.
	assigned map[place]bool
	fillers  map[place][]*ir.Method
}

type callIn struct {
	node   *ir.Node
	method *ir.Method
}

// place is a variable of a file or, with no file, a field of any object.
type place struct {
	file *ir.File
	name string
}

func (g *CallGraph) noteFunctions() {
	g.uses = uses{
		parents: map[*ir.Method]*ir.Method{}, aliases: map[string][]string{}, calls: map[string][]callIn{}, methodsNamed: map[string][]*ir.Method{},
		homes: map[*ir.Method][]*ir.File{}, imported: map[*ir.File]bool{}, namesakes: map[string]int{},
		sights: map[*ir.File]map[*ir.File]bool{}, assigned: map[place]bool{}, fillers: map[place][]*ir.Method{},
	}
	var leading []*ir.Method
	for _, file := range g.program.Files {
		g.noteAliases(file)
		for _, class := range file.Classes {
			for _, method := range class.Methods {
				if class.Kind != ir.Module {
					g.methodsNamed[method.Name] = append(g.methodsNamed[method.Name], method)
				}
				leading = append(leading, g.noteFunction(method)...)
			}
			for _, f := range class.Fields {
				// An initializer is a part of the constructor.
				if class.Kind != ir.Module && class.Kind != ir.Enum && f.Value != nil && f.Value.Op != ir.String {
					initializer := &ir.Method{Declaration: ir.Declaration{Name: ir.Constructor}, Class: class, Body: f.Value}
					leading = append(leading, g.noteFunction(initializer)...)
				}
			}
		}
	}
	g.mark(leading...)
}

func (g *CallGraph) noteAliases(file *ir.File) {
	for _, names := range []map[string]ir.Import{file.Bindings, file.Exports} {
		for alias, from := range names {
			original, target := from.Name, g.program.Locate(file, from.From)
			if g.imported[target] = true; target != nil && (original == "" || original == ir.DefaultExport) {
				original = target.Exports[ir.DefaultExport].Name
			}
			if original != "" && original != alias && alias != ir.DefaultExport {
				g.aliases[original] = append(g.aliases[original], alias)
			}
		}
	}
}

// noteFunction takes a function and the closures in it. It gives those that lead to the broker by way of a table or an outbox.
func (g *CallGraph) noteFunction(method *ir.Method) (leading []*ir.Method) {
	g.functions = append(g.functions, method)
	g.namesakes[method.Name]++
	local := map[string]bool{}
	for _, param := range method.Params {
		local[param.Name] = true
	}
	for _, name := range method.Locals {
		local[name] = true
	}
	isScript := method == method.Class.File.Script
	var visit func(n *ir.Node)
	visit = func(n *ir.Node) {
		if n == nil {
			return
		}
		switch n.Op {
		case ir.Lambda:
			g.parents[n.Method] = method
			leading = append(leading, g.noteFunction(n.Method)...)
		case ir.Declare:
			local[n.Text] = true
		case ir.Call, ir.Invoke:
			g.calls[n.Text] = append(g.calls[n.Text], callIn{n, method})
			g.addCaller(n.Text, method)
		case ir.Member, ir.Name:
			if n.Op == ir.Member || isScript || !local[n.Text] {
				g.addCaller(n.Text, method)
			}
		default:
		}
		if !isScript && (g.noteChange(method, n, local) || n.Op != ir.Declare && len(n.Text) > 5 && mentionsOutbox(n.Text)) {
			leading = append(leading, method)
		}
		for _, kid := range n.Kids {
			visit(kid)
		}
	}
	visit(method.Body)
	return leading
}

// noteChange reports whether a node adds to what may be a table of handlers.
func (g *CallGraph) noteChange(method *ir.Method, n *ir.Node, local map[string]bool) (registers bool) {
	if n.Op != ir.Assign && (n.Op != ir.Call || !lexicon.Growing.Has(n.Text)) || n.Kids[0] == nil {
		return false
	}
	target, file := n.Kids[0], method.Class.File
	for target.Op == ir.Index || target.Op == ir.Call && target.Kids[0] != nil && lexicon.Entering.Has(target.Text) {
		target = target.Kids[0]
	}
	at := place{name: target.Text}
	if target.Op != ir.Member && (target.Op != ir.Name || local[target.Text]) {
		return false
	} else if _, imported := file.Bindings[at.name]; target.Op == ir.Name && !imported {
		at.file = file
	}
	if n.Op == ir.Assign && target == n.Kids[0] {
		g.assigned[at] = g.assigned[at] || method.Name != ir.Constructor
		return false
	}
	if !slices.Contains(g.fillers[at], method) {
		g.fillers[at] = append(g.fillers[at], method)
	}
	stored := n.Kids[len(n.Kids)-1]
	return lexicon.Registry.Has(at.name) || stored.Op == ir.Name && lexicon.Registry.Has(stored.Text)
}

// alsoUsing gives the code that may run a function without a mention of its own name.
func (g *CallGraph) alsoUsing(function *ir.Method) (users []*ir.Method) {
	if parent := g.parents[function]; parent != nil {
		users = append(users, parent)
	}
	if lexicon.Entered.Has(function.Name) {
		users = append(users, g.callers[ir.ShortName(function.Class.Name)]...)
	}
	for _, alias := range g.aliases[g.calledAs(function)] {
		users = append(users, g.callers[alias]...)
	}
	return users
}

// mayUse tells apart the functions that share a name, by whether the caller's file imports the one in question, or a relative of its class.
// A name that is long and rare needs no import, as its object may be passed in.
func (g *CallGraph) mayUse(caller, callee *ir.Method) bool {
	homes, known := g.homes[callee]
	if !known {
		name := g.calledAs(callee)
		isRare := len(lexicon.Words(name)) > 1 && g.namesakes[callee.Name] <= 2
		if !isRare && (!lexicon.IndirectSender.Has(name) || callee.Class.Kind == ir.Module) {
			for _, relative := range slices.Concat(g.program.Lineage(callee.Class), g.program.Subtypes(callee.Class.Name)) {
				homes = append(homes, relative.File)
			}
		}
		homes = slices.Compact(homes)
		g.homes[callee] = homes
	}
	inSight := g.sight(caller.Class.File)
	return homes == nil || slices.ContainsFunc(homes, func(file *ir.File) bool { return inSight[file] })
}

// sight gives a file, and those from which its imports come, through any that only pass them on.
func (g *CallGraph) sight(file *ir.File) map[*ir.File]bool {
	if g.sights[file] == nil {
		g.sights[file] = map[*ir.File]bool{file: true}
		seen := map[place]bool{}
		for _, from := range file.Bindings {
			g.addOrigins(g.sights[file], file, from, seen)
		}
		for _, module := range file.Everything {
			g.addOrigins(g.sights[file], file, ir.Import{From: module}, seen)
		}
	}
	return g.sights[file]
}

func (g *CallGraph) addOrigins(files map[*ir.File]bool, file *ir.File, from ir.Import, seen map[place]bool) {
	if g.program.Language.Submodules {
		files[g.program.Locate(file, ir.Dotted(from.From, from.Name))] = true
	}
	target := g.program.Locate(file, from.From)
	if target == nil || seen[place{target, from.Name}] {
		return
	}
	files[target], seen[place{target, from.Name}] = true, true
	for _, names := range []map[string]ir.Import{target.Exports, target.Bindings} {
		for name, further := range names {
			if name == from.Name || from.Name == "" && lexicon.Index.Has(path.Base(target.Module.Name)) {
				g.addOrigins(files, target, further, seen)
			}
		}
	}
	for _, module := range target.Everything {
		if next := g.program.Locate(target, module); next != nil && (from.Name == "" || len(next.Everything) > 0 || declares(next, from.Name)) {
			g.addOrigins(files, target, ir.Import{From: module, Name: from.Name}, seen)
		}
	}
}

func declares(file *ir.File, name string) bool {
	_, passesOn := file.Exports[name]
	return passesOn || slices.Contains(file.Script.Locals, name) ||
		slices.ContainsFunc(file.Classes, func(c *ir.Class) bool { return ir.ShortName(c.Name) == name }) ||
		slices.ContainsFunc(file.Script.Body.Kids, func(n *ir.Node) bool {
			return n.Text == name || n.Op == ir.Block && slices.ContainsFunc(n.Kids, func(inner *ir.Node) bool { return inner.Text == name })
		})
}

// mayLeadOn reports whether a statement mentions anything that may lead to the framework. It must not be asked before the graph is complete.
func (g *CallGraph) mayLeadOn(statement *ir.Node, in *ir.Method) bool {
	if g.leading == nil {
		g.leading, g.leadingNames = map[*ir.Node]bool{}, map[string][]*ir.Method{}
		for function := range g.relevant {
			for _, name := range append([]string{g.calledAs(function)}, g.aliases[function.Name]...) {
				g.leadingNames[name] = append(g.leadingNames[name], function)
			}
		}
		delete(g.leadingNames, "")
	}
	leads, known := g.leading[statement]
	if !known {
		statement.Walk(func(n *ir.Node) {
			leads = leads || n.Op == ir.Invoke && lexicon.Registry.Has(n.Text) || n.Op == ir.Lambda && g.relevant[n.Method] ||
				n.Op == ir.Call && (slices.Contains(g.sinks.Names, n.Text) || slices.Contains(g.sinks.Anywhere, n.Text)) ||
				n.Op != ir.String && slices.ContainsFunc(g.leadingNames[n.Text], func(function *ir.Method) bool { return g.mayUse(in, function) })
		})
		g.leading[statement] = leads
	}
	return leads
}

// Named gives the innermost function with a name that holds a closure.
func (g *CallGraph) Named(function *ir.Method) *ir.Method {
	for g.parents[function] != nil && (function.Name == "" || len(g.callers[function.Name]) == 0) && g.parents[function] != function.Class.File.Script {
		function = g.parents[function]
	}
	return function
}
