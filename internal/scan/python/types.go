package python

import (
	"regexp"
	"slices"

	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/engine/syntax"
)

var plainName = regexp.MustCompile(`^[\w.]+$`)

// typeOf gives the zero type for one that says nothing.
func (l *lowerer) typeOf(n *syntax.Node) ir.Type {
	switch {
	case n == nil:
	case n.Is("type"):
		return l.typeOf(n.At(0))
	case n.Is("string") && plainName.MatchString(stringOf(n)):
		return l.Type(stringOf(n))
	case slices.Contains([]string{"str", "int", "float", "bool"}, n.Text):
		return ir.Type{Name: n.Text}
	case slices.Contains([]string{"Any", "object", "dict", "Dict", "bytes", "None", "list", "Callable"}, n.Text):
	case n.Is("identifier"), n.Is("attribute"), n.Is("member_type"):
		return l.Type(n.Text)
	case n.Is("binary_operator"):
		return l.union([]*syntax.Node{n.Get("left"), n.Get("right")})
	case n.Is("union_type"):
		return l.union(n.Children)
	case n.Is("subscript"), n.Is("generic_type"):
		return l.generic(n.At(0).String(), typeArguments(n))
	}
	return ir.Type{}
}

func typeArguments(n *syntax.Node) []*syntax.Node {
	if n.Is("generic_type") {
		return n.At(1).All()
	}
	return n.Children[min(1, len(n.Children)):]
}

func (l *lowerer) generic(name string, args []*syntax.Node) (t ir.Type) {
	if len(args) == 0 {
		return t
	}
	switch ir.ShortName(name) {
	case "Optional":
		t = l.typeOf(args[0])
		t.Nullable = true
	case "Union":
		t = l.union(args)
	case "Annotated", "Final", "ClassVar", "Mapped", "Required", "NotRequired", "Awaitable":
		t = l.typeOf(args[0])
	case "list", "List", "set", "Set", "Sequence", "Iterable":
		t = ir.Type{Name: "array", Args: []ir.Type{l.typeOf(args[0])}}
	case "dict", "Dict", "Mapping":
		t = ir.Type{Name: "map", Args: []ir.Type{l.typeOf(args[0]), l.typeOf(args[len(args)-1])}}
	case "Literal":
		t.Name = map[byte]string{'"': "str", '\'': "str"}[args[0].Text[0]]
	case "type", "Type", "Callable", "tuple", "Tuple":
	default:
		t = l.Type(name)
	}
	return t
}

// union gives the one type that remains without None, or none.
func (l *lowerer) union(members []*syntax.Node) (t ir.Type) {
	others := slices.DeleteFunc(slices.Clone(members), func(n *syntax.Node) bool { return n.String() == "None" })
	if len(others) == 1 {
		t = l.typeOf(others[0])
	}
	t.Nullable = t.Nullable || len(others) < len(members)
	return t
}

// dependency gives the call in Annotated[T, Depends(f)], which stands for a default. It gives nil for any other type.
func (l *lowerer) dependency(n *syntax.Node) *ir.Node {
	if n = n.At(0); !n.Is("subscript") && !n.Is("generic_type") || ir.ShortName(n.At(0).String()) != "Annotated" {
		return nil
	}
	for _, arg := range typeArguments(n) {
		if arg.Is("type") {
			arg = arg.At(0)
		}
		if arg.Is("call") {
			return l.expression(arg)
		}
	}
	return nil
}

// noteAlias takes "Publisher = Annotated[Rabbit, …]" and "Order = PaidOrder" for other names of a type.
func (l *lowerer) noteAlias(name string, given *syntax.Node) {
	_, imported := l.File.Bindings[name]
	if t := l.typeOf(given); ir.IsCapitalized(name) && !given.Is("string") && t.Scope != nil && t.Name != name && !imported {
		l.File.Bindings[name] = ir.Import{Name: t.Name}
	}
}
