package ir

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Program is the files of one application, with its libraries. It is not safe for concurrent use.
type Program struct {
	Language Language
	Files    []*File
	Classes  []*Class
	// Scopes holds all that has code: the classes, and then the modules.
	Scopes []*Class
	// Locate gives the file that a module's name means in another, or nil. Only a dynamic language has it.
	Locate func(from *File, module string) *File

	functions map[string]*Method
	byName    map[string]*Class
	resolved  map[scopedName]*Class
	lineages  map[*Class][]*Class
	// subtypes holds the instantiable classes under each full name, with or without source.
	subtypes map[string][]*Class
}

type scopedName struct {
	scope *Class
	name  string
}

// NewProgram links files. Of two classes with one name, the first counts.
func NewProgram(language Language, files []*File, locate func(*File, string) *File) *Program {
	p := &Program{
		Language: language, Files: files, Locate: locate, byName: map[string]*Class{}, resolved: map[scopedName]*Class{},
		lineages: map[*Class][]*Class{}, subtypes: map[string][]*Class{},
	}
	for _, f := range files {
		for _, c := range f.Classes {
			if p.Class(c.Name) == nil {
				p.byName[p.Fold(c.Name)], p.Classes = c, append(p.Classes, c)
			}
		}
	}
	p.addModules()
	for _, c := range p.Classes {
		for _, name := range p.Ancestry(c) {
			if c.Instantiable() {
				p.subtypes[p.Fold(name)] = append(p.subtypes[p.Fold(name)], c)
			}
		}
	}
	return p
}

func (p *Program) addModules() {
	p.Scopes, p.functions = slices.Clone(p.Classes), map[string]*Method{}
	for _, f := range p.Files {
		if f.Module != nil && p.Class(f.Module.Name) != f.Module {
			p.Scopes = append(p.Scopes, f.Module)
		}
		for _, name := range slices.Sorted(maps.Keys(f.Functions)) {
			if p.Function(name) == nil {
				p.functions[p.Fold(name)] = f.Functions[name]
			}
		}
	}
}

// Function gives the function with a full name, or nil if there is no source for it.
func (p *Program) Function(name string) *Method { return p.functions[p.Fold(name)] }

// Fold gives the name of a class or a method as the language compares it.
func (p *Program) Fold(name string) string {
	if p.Language.IgnoresCase {
		return strings.ToLower(strings.TrimPrefix(name, `\`))
	}
	return name
}

// Class gives the class with a full name, or nil if there is no source for it.
func (p *Program) Class(name string) *Class { return p.byName[p.Fold(name)] }

// ClassOf gives the class that a type names, or nil.
func (p *Program) ClassOf(t Type) *Class {
	key := scopedName{t.Scope, t.Name}
	c, known := p.resolved[key]
	if !known && t.Name != "" {
		p.resolved[key] = nil // a class may extend one of its own members
		c = p.resolve(t)
		p.resolved[key] = c
	}
	return c
}

func (p *Program) resolve(t Type) *Class {
	if t.Scope == nil {
		return p.Class(t.Name)
	} else if p.Language.Dynamic {
		c, _ := p.trace(t.Scope.File, t.Name, map[scopedName]bool{})
		return c
	}
	for scope := t.Scope; scope != nil; scope = scope.Outer {
		if c := p.Class(scope.Name + "." + t.Name); c != nil {
			return c
		}
	}
	for _, pkg := range append([]string{t.Scope.File.Package}, t.Scope.File.Wildcards...) {
		if c := p.Class(pkg + "." + t.Name); c != nil {
			return c
		}
	}
	for _, super := range t.Scope.Supers {
		if parent := p.ClassOf(super); parent != nil && p.Class(parent.Name+"."+t.Name) != nil {
			return p.Class(parent.Name + "." + t.Name)
		}
	}
	return p.Class(t.Name)
}

// NameOf gives a type's name, in full where that is known.
func (p *Program) NameOf(t Type) string {
	if c := p.ClassOf(t); c != nil {
		return c.Name
	} else if p.Language.Dynamic && t.Scope != nil {
		_, outside := p.trace(t.Scope.File, t.Name, map[scopedName]bool{})
		return cmp.Or(outside, t.Name)
	}
	return t.Name
}

// Lineage gives a class and all with source that it inherits from, in the order in which members are looked up.
func (p *Program) Lineage(c *Class) []*Class {
	if c == nil || p.lineages[c] != nil {
		return p.lineages[c]
	}
	lineage := []*Class{c}
	p.lineages[c] = lineage // ends a cycle
	for _, super := range c.Supers {
		for _, above := range p.Lineage(p.ClassOf(super)) {
			if !slices.Contains(lineage, above) {
				lineage = append(lineage, above)
			}
		}
	}
	p.lineages[c] = lineage
	return lineage
}

// Ancestry names a class and all that it inherits from, with or without source.
func (p *Program) Ancestry(c *Class) []string {
	names := []string{c.Name}
	for _, above := range p.Lineage(c) {
		for _, super := range above.Supers {
			if name := p.NameOf(super); !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// Inherits reports whether a class is or inherits from a type with one of the short names.
func (p *Program) Inherits(c *Class, names ...string) bool {
	return c != nil && slices.ContainsFunc(p.Ancestry(c), func(name string) bool { return slices.Contains(names, ShortName(name)) })
}

// Subtypes gives the instantiable classes that have a type, by its full name.
func (p *Program) Subtypes(name string) []*Class { return p.subtypes[p.Fold(name)] }

// Methods gives a class's methods with a name, its own first.
func (p *Program) Methods(c *Class, name string) (found []*Method) {
	for _, above := range p.Lineage(c) {
		for _, m := range above.Methods {
			if m.Name == name || p.Language.IgnoresCase && strings.EqualFold(m.Name, name) {
				found = append(found, m)
			}
		}
	}
	return found
}

// Method gives the first of Methods, or nil.
func (p *Program) Method(c *Class, name string) *Method {
	if found := p.Methods(c, name); len(found) > 0 {
		return found[0]
	}
	return nil
}

// Field gives a field that a class has or inherits, or nil.
func (p *Program) Field(c *Class, name string) *Field {
	for _, above := range p.Lineage(c) {
		for _, f := range above.Fields {
			if f.Name == name {
				return f
			}
		}
	}
	return nil
}

// InstanceFields gives the fields of an object, inherited ones first.
func (p *Program) InstanceFields(c *Class) (fields []*Field) {
	for _, above := range slices.Backward(p.Lineage(c)) {
		for _, f := range above.Fields {
			if !f.Static && p.Field(c, f.Name) == f {
				fields = append(fields, f)
			}
		}
	}
	return fields
}
