package ir

import "strings"

// Namespace is how the file of a dynamic language takes names from others, and gives them its own.
type Namespace struct {
	// Bindings holds the names that it imports, and Exports those that it gives under another name or passes on.
	Bindings, Exports map[string]Import
	// Everything holds the modules of which it takes every name.
	Everything []string
}

// Import is a name in a module. With no From it is in the same file, and with no Name it is the module itself.
type Import struct{ From, Name string }

const (
	// DefaultExport is what a module gives where no name is asked for.
	DefaultExport = "default"
	// ExportsVariable holds a module's exports, where it builds them as it runs.
	ExportsVariable = "exports"
	// Builtins stands in for the module of the names that need no import.
	Builtins = "builtins"
)

// Dotted joins the names that are not empty. A module's name may end in the dots that make it relative.
func Dotted(head, tail string) string {
	if head == "" || tail == "" || strings.HasSuffix(head, ".") {
		return head + tail
	}
	return head + "." + tail
}

// trace follows a dotted name through imports, to its class or else to the name that a library has for it.
func (p *Program) trace(f *File, name string, seen map[scopedName]bool) (*Class, string) {
	if c := p.Class(f.Module.Name + "." + name); c != nil || seen[scopedName{f.Module, name}] || len(name) > maxNameLength {
		return c, ""
	}
	seen[scopedName{f.Module, name}] = true
	head, rest, _ := strings.Cut(name, ".")
	from, known := f.Bindings[head]
	if !known {
		from, known = f.Exports[head]
	}
	switch {
	case known && from.From == "":
		return p.trace(f, Dotted(from.Name, rest), seen)
	case known:
		return p.traceInto(f, from.From, Dotted(from.Name, rest), seen)
	case head == DefaultExport && rest != "":
		return p.trace(f, rest, seen)
	}
	for _, module := range f.Everything {
		if target := p.Locate(f, module); target != nil {
			if c, outside := p.trace(target, name, seen); c != nil || outside != "" {
				return c, outside
			}
		}
	}
	return nil, ""
}

// maxNameLength ends the aliases that are defined by themselves.
const maxNameLength = 500

func (p *Program) traceInto(f *File, module, name string, seen map[scopedName]bool) (*Class, string) {
	target := p.Locate(f, module)
	if target != nil {
		if name == "" {
			name = DefaultExport
		}
		if c, outside := p.trace(target, name, seen); c != nil || outside != "" {
			return c, outside
		}
	}
	if head, rest, nested := strings.Cut(name, "."); nested && p.Language.Submodules {
		return p.traceInto(f, Dotted(module, head), rest, seen)
	} else if target != nil {
		return nil, ""
	}
	return nil, Dotted(module, strings.TrimPrefix(strings.TrimPrefix(name, DefaultExport), "."))
}
