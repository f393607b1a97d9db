package php

import (
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/engine/syntax"
)

var builtins = []string{
	"array", "bool", "callable", "false", "float", "int", "iterable", "mixed", "never", "null", "object", "static", "string", "true", "void",
}

// IsBuiltin reports whether a type's name is not that of a class.
func IsBuiltin(name string) bool { return name == "" || slices.Contains(builtins, name) }

// named resolves a name by the file's namespace and imports.
func (l *lowerer) named(name string) ir.Type {
	first, rest, qualified := strings.Cut(name, `\`)
	switch lower := strings.ToLower(first); {
	case first == "":
		return ir.Type{Name: rest}
	case !qualified && IsBuiltin(lower):
		return ir.Type{Name: lower}
	case lower == "self":
		return ir.Type{Name: l.class.Name}
	case lower == "namespace":
		name = rest
	case l.file.Imports[lower] != "":
		return ir.Type{Name: l.file.Imports[lower] + name[len(first):]}
	}
	return ir.Type{Name: strings.TrimPrefix(l.file.Package+`\`+name, `\`)}
}

func (l *lowerer) typeOf(n *syntax.Node) (t ir.Type) {
	switch {
	case n == nil:
	case n.Is("optional_type"):
		t = l.typeOf(n.At(0))
		t.Nullable = true
	case n.Is("union_type"), n.Is("disjunctive_normal_form_type"):
		nullable := false
		for _, child := range n.Children {
			if member := l.typeOf(child); member.Name == "null" {
				nullable = true
			} else {
				t.Union = append(t.Union, member)
			}
		}
		if len(t.Union) == 1 {
			t = t.Union[0]
		}
		t.Nullable = nullable
	case n.Is("intersection_type"):
		return l.typeOf(n.At(0))
	default:
		return l.named(n.Text)
	}
	return t
}

// docType matches "@param Item[] $items", "@var list<Item>" and "@return array<int, Item>".
var docType = regexp.MustCompile(`@(?:phpstan-|psalm-)?(var|param|return)\s+\??(?:[\w\\-]+<(?:([\w-]+),\s*)?([\w\\]+)>|` +
	`([\w\\]+)(\[\])?)(?:\|null)?(?:\s+\$(\w+))?`)

// documented adds what a doc comment says of a type that the code leaves open.
func (l *lowerer) documented(t ir.Type, doc, tag, variable string) ir.Type {
	if !strings.Contains(doc, "@") {
		return t
	}
	for _, match := range docType.FindAllStringSubmatch(doc, -1) {
		switch {
		case match[1] != tag || variable != "" && match[6] != variable:
		case match[3] != "" || match[5] != "":
			if t.Name == "" {
				t.Name = "array"
			}
			if t.Args = []ir.Type{l.named(match[3] + match[4])}; match[2] == "string" {
				t.Args = slices.Insert(t.Args, 0, ir.Type{Name: "string"})
			}
		case t.Name == "" && t.Union == nil:
			t = l.named(match[4])
		}
	}
	return t
}

// functionNames gives what a call may mean, in order: a name that is not qualified or imported falls back to the global function.
func (l *lowerer) functionNames(name string) ir.Type {
	if full := l.functions[strings.ToLower(name)]; full != "" {
		return ir.Type{Name: full}
	} else if strings.Contains(name, `\`) {
		return l.named(name)
	} else if l.file.Package == "" {
		return ir.Type{Name: name}
	}
	return ir.Type{Union: []ir.Type{{Name: l.file.Package + `\` + name}, {Name: name}}}
}
