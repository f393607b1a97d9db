package javascript

import (
	"path"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/engine/script"
	"github.com/evcatalog/evcatalog/internal/scan/engine/syntax"
)

func (l *lowerer) importStatement(n *syntax.Node) *ir.Node {
	if clause := n.Find("import_require_clause"); clause != nil { // import x = require("y")
		l.File.Bindings[clause.At(0).String()] = ir.Import{From: stringOf(clause.Get("source"))}
		return ir.Make(ir.Require, n, stringOf(clause.Get("source")))
	}
	module := stringOf(n.Get("source"))
	for _, part := range n.Find("import_clause").All() {
		switch part.Kind {
		case "identifier":
			l.File.Bindings[part.Text] = ir.Import{From: module, Name: ir.DefaultExport}
		case "namespace_import":
			l.File.Bindings[part.At(-1).String()] = ir.Import{From: module}
		default:
			for _, specifier := range part.Children {
				l.File.Bindings[specifier.At(-1).String()] = ir.Import{From: module, Name: specifier.Get("name").String()}
			}
		}
	}
	if n.Find("type") != nil {
		return nothing(n)
	}
	return l.require(n, module)
}

// require also stands for the call by which "dotenv/config" loads its file.
func (l *lowerer) require(n *syntax.Node, module string) *ir.Node {
	if library, loads := strings.CutSuffix(module, "/config"); loads && strings.Contains(library, "dotenv") {
		return ir.Make(ir.Call, n, "config", ir.Make(ir.Require, n, library))
	}
	return ir.Make(ir.Require, n, module)
}

func (l *lowerer) exportStatement(n *syntax.Node) *ir.Node {
	module, declaration := stringOf(n.Get("source")), n.Get("declaration")
	for _, specifier := range n.Find("export_clause").All() {
		if name, alias := specifier.Get("name").String(), specifier.At(-1).String(); module != "" || name != alias {
			l.File.Exports[alias] = ir.Import{From: module, Name: name}
		}
	}
	switch all := n.Find("namespace_export"); {
	case all != nil:
		l.File.Exports[all.At(-1).String()] = ir.Import{From: module}
	case n.Find("*") != nil:
		l.File.Everything = append(l.File.Everything, module)
	case declaration != nil:
		if n.Find("default") != nil {
			l.File.Exports[ir.DefaultExport] = ir.Import{Name: declaration.Get("name").String()}
		}
		declaration.Comment, declaration.Line = n.Comment, n.Line
		for _, child := range n.Children {
			if child.Is("decorator") {
				declaration.Children = append(declaration.Children, child)
			}
		}
		return l.statement(declaration)
	case n.Find("=") != nil: // export = x
		return l.setExports(n, n.Children[slices.Index(n.Children, n.Find("="))+1:])
	case n.Get("value").Is("identifier"):
		l.File.Exports[ir.DefaultExport] = ir.Import{Name: n.Get("value").Text}
	case n.Get("value") != nil:
		name := "default of " + path.Base(l.File.Module.Name)
		l.File.Exports[ir.DefaultExport] = ir.Import{Name: name}
		return script.Declare(n, name, l.constant(l.File.Module, name, n, n.Get("value")), ir.Type{})
	}
	if module == "" {
		return nothing(n)
	}
	return ir.Make(ir.Require, n, module)
}

// requiredModule gives the module of require("x"), or "".
func requiredModule(n *syntax.Node) string {
	if n.Is("call_expression") && (n.Get("function").String() == "require" || n.Get("function").Is("import")) {
		return stringOf(n.Get("arguments").At(0))
	}
	return ""
}

// noteRequire notes what a declaration takes from a module, for types and the call graph. When the code runs, it has its variables.
func (l *lowerer) noteRequire(target, given *syntax.Node) {
	from := ir.Import{From: requiredModule(given)}
	if given.Is("member_expression") {
		from = ir.Import{From: requiredModule(given.Get("object")), Name: given.Get("property").String()}
	}
	if from.From == "" {
		return
	} else if target.Is("identifier") {
		l.File.Bindings[target.Text] = from
	}
	for _, part := range target.All() {
		if part.Is("pair_pattern") && part.Get("value").Is("identifier") {
			l.File.Bindings[part.Get("value").Text] = ir.Import{From: from.From, Name: part.Get("key").String()}
		} else if part.Is("shorthand_property_identifier_pattern") {
			l.File.Bindings[part.Text] = ir.Import{From: from.From, Name: part.Text}
		}
	}
}

func isExports(n *syntax.Node) bool {
	return n.String() == "module.exports" || n.String() == ir.ExportsVariable
}

// exports gives the variable in which the module builds its exports.
func (l *lowerer) exports(n *syntax.Node) *ir.Node {
	l.buildsExports = true
	return ir.Make(ir.Name, n, ir.ExportsVariable)
}

// setExports is "module.exports = value".
func (l *lowerer) setExports(n *syntax.Node, given []*syntax.Node) *ir.Node {
	if len(given) == 0 {
		return nothing(n)
	}
	v := unwrapped(given[0])
	name := "default of " + path.Base(l.File.Module.Name)
	if v.Is("identifier") {
		name = v.Text
	} else if own := v.Get("name"); own != nil {
		name = own.Text
	}
	if l.File.Exports[ir.DefaultExport] = (ir.Import{Name: name}); v.Is("object") && l.AtTopLevel() {
		return ir.Make(ir.Assign, n, "", l.exports(n), l.object(v, l.File.Module))
	}
	return ir.Make(ir.Assign, n, "", l.exports(n), l.named(v, name))
}

// namespace gives an object of what the namespace declares.
func (l *lowerer) namespace(n *syntax.Node) *ir.Node {
	name, members := n.Get("name").String(), ir.Make(ir.List, n, "")
	for _, statement := range n.Get("body").All() {
		eachName(statement, func(member string) {
			members.Kids = append(members.Kids, ir.Make(ir.Pair, statement, "", ir.Make(ir.String, statement, member), ir.Make(ir.Name, statement, member)))
		})
	}
	method := &ir.Method{Declaration: ir.Declaration{At: l.File.PlaceOf(n)}, Class: l.Class}
	l.within(method, func() {
		method.Body = ir.Make(ir.Block, n, "", l.block(n, n.Get("body").All(), true), ir.Make(ir.Return, n, "", members))
	})
	l.File.Bindings[name] = ir.Import{} // its types go by their own names
	return script.Declare(n, name, ir.Make(ir.Invoke, n, "", &ir.Node{Op: ir.Lambda, Method: method}), ir.Type{})
}

// Imports gives the modules that a text seems to import: each string that follows "from", "import" or "require(".
func Imports(text string) (modules []string) {
	for _, keyword := range []string{"from", "import", "require"} {
		for rest, found := text, true; found; {
			if _, rest, found = strings.Cut(rest, keyword); !found {
				break
			}
			quoted := strings.TrimLeft(rest[:min(len(rest), 300)], " (\n\t")
			if quoted == "" || !strings.ContainsAny(quoted[:1], "'\"`") || keyword == "from" && strings.HasPrefix(rest, "(") {
				continue
			}
			if module, _, closed := strings.Cut(quoted[1:], quoted[:1]); closed && module != "" && !strings.ContainsAny(module, " \n") {
				modules = append(modules, module)
			}
		}
	}
	return modules
}
