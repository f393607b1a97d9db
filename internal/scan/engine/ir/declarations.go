// Package ir is the small object language that source is lowered to: modules,
// functions, classes, annotations and expressions. It keeps only what can decide
// a name or a branch.
package ir

import (
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// Language is how a source language spells names.
type Language struct {
	// Name is as the catalogue gives it.
	Name string
	// IgnoresCase is set where the names of classes, methods and functions match in any letter case.
	IgnoresCase bool
	// MemberSeparator stands between a class and its constant.
	MemberSeparator string
	// Dynamic is set where each file is a scope whose code runs as it is imported, and functions and classes are values.
	Dynamic bool
	// Submodules is set where a member of a module may be the module below it.
	Submodules bool
}

// File is one source file. Nothing changes it once it is lowered, so programs may share it.
type File struct {
	// Path is as it appears in results.
	Path     string
	Language Language
	Package  string
	// Imports maps a short name to a full one. Wildcards and Statics hold imports of many names, and of members.
	Imports            map[string]string
	Wildcards, Statics []string
	Classes            []*Class
	// Module stands in for a class around all that is outside any: its static methods are the file's functions,
	// and Script, which is its top-level code. Both are nil where a language has only classes.
	Module *Class
	Script *Method
	// Functions holds the module's functions by the full names under which other files call them.
	Functions map[string]*Method
	Namespace
	Directives []facts.Directive
	Problems   []facts.Problem
	// Damaged is set where the grammar rejected something outside a method's body, so that a declaration may be missing.
	Damaged bool
}

// Kind is the kind of a class.
type Kind int

// The kinds. Abstract also covers traits.
const (
	Concrete Kind = iota
	Abstract
	Interface
	Enum
	Record
	Module
)

// Declaration is what classes, methods and fields have in common.
type Declaration struct {
	Name        string
	Doc         string
	At          facts.Position
	Annotations []*Annotation
	Static      bool
	Public      bool
}

// Class is any named type. Its Name is in full.
type Class struct {
	Declaration
	Kind Kind
	// Supers holds its traits, its parent and its interfaces, in the order in which members are looked up.
	Supers  []Type
	Parent  Type
	Fields  []*Field
	Methods []*Method
	// Initializer holds its static blocks.
	Initializer *Method
	Outer       *Class
	File        *File
}

// Instantiable reports whether there can be objects of exactly this class.
func (c *Class) Instantiable() bool {
	return c.Kind != Abstract && c.Kind != Interface && c.Kind != Module
}

// Anonymous reports whether the source gives the class no name. Lowering makes one up, with "@" in it.
func (c *Class) Anonymous() bool { return strings.Contains(c.Name, "@") }

// Field is a field, a constant, an enum's case or a parameter.
type Field struct {
	Declaration
	Type  Type
	Value *Node
	Final bool
	// Case marks an enum's case. Its Value is the backing value, or the New that makes it.
	Case bool
	// Promoted marks a constructor's parameter that is also a field, and that field.
	Promoted bool
	// Adjusted marks a record's component that its compact constructor assigns.
	Adjusted bool
	Variadic bool
	// ByReference marks a parameter through which a function may assign to its caller's variable.
	ByReference bool
	// Keywords marks a parameter that gathers the named arguments which no other takes.
	Keywords bool
	// Optional marks a field that an object may lack.
	Optional bool
	Class    *Class
}

// The methods that every language has under some name. Lowering gives them these.
const (
	Constructor = "__construct"
	// CallOperator runs when an object is called as a function.
	CallOperator = "__invoke"
)

// Method is a method or a function. Body is nil for an abstract one.
type Method struct {
	Declaration
	Params  []*Field
	Returns Type
	Body    *Node
	Class   *Class
	// Locals are the variables that it has from its start, with no value yet.
	Locals []string
	// Getter marks a method that runs when the field of its name is read.
	Getter bool
	// TakesThis marks a function whose "this" is the object that it is called on, and not that of the code around it.
	TakesThis bool
}

// Type is a type as the source names it.
type Type struct {
	// Name is in full, unless only Scope can tell. Every array is "array".
	Name  string
	Args  []Type
	Union []Type
	// Scope is the class in which the name stands, where a file alone cannot resolve it.
	Scope    *Class
	Nullable bool
}

// ShortName gives a name without its package or namespace.
func ShortName(name string) string { return name[strings.LastIndexAny(name, `.\$`)+1:] }

// Short gives the type's name without its package or namespace.
func (t Type) Short() string { return ShortName(t.Name) }

// Members gives the types of a union, or the type itself.
func (t Type) Members() []Type {
	if len(t.Union) > 0 {
		return t.Union
	}
	return []Type{t}
}

// Element gives the type of what a collection holds.
func (t Type) Element() Type {
	if len(t.Args) == 0 {
		return Type{}
	}
	return t.Args[len(t.Args)-1]
}

// From reports whether the type is, or through a wildcard import may be, in a package or below it.
func (t Type) From(prefix string) bool {
	if t.Scope == nil || strings.Contains(t.Name, ".") && !IsCapitalized(t.Name) {
		return strings.HasPrefix(t.Name, prefix)
	}
	return slices.ContainsFunc(t.Scope.File.Wildcards, func(pkg string) bool { return strings.HasPrefix(pkg, prefix) })
}

// IsCapitalized reports whether a name starts as a class's does.
func IsCapitalized(name string) bool { return name != "" && 'A' <= name[0] && name[0] <= 'Z' }

// Annotation is an annotation, an attribute or a decorator.
type Annotation struct {
	Type Type
	// Args are in order, and Named where the source names them.
	Args []*Node
	// Code is the whole expression, where a decorator is a value like any other.
	Code *Node
	At   facts.Position
}

// Annotation gives the first annotation with one of the short names, or nil.
func (d *Declaration) Annotation(names ...string) *Annotation {
	for _, a := range d.Annotations {
		if slices.Contains(names, a.Type.Short()) {
			return a
		}
	}
	return nil
}

// Arg gives the argument with one of the names, else the unnamed one at a place, else nil. The place may be -1.
func (a *Annotation) Arg(place int, names ...string) *Node {
	if a == nil {
		return nil
	}
	for i, arg := range a.Args {
		if arg.Op == Named && slices.Contains(names, arg.Text) {
			return arg.Kids[0]
		} else if arg.Op != Named && i == place {
			return arg
		}
	}
	return nil
}
