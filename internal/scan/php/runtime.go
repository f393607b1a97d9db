package php

import (
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/application"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
)

// Language is PHP, as the engine reads and evaluates it.
var Language = &application.Language{
	Language: names, Lower: Lower,
	Runtime: func(core interpret.Core) interpret.Language { return &runtime{interpret.Base{Core: core}} },
}

var names = ir.Language{Name: "php", IgnoresCase: true, MemberSeparator: "::"}

// runtime is what PHP does when code runs.
type runtime struct{ interpret.Base }

func (m *runtime) Traits() interpret.Traits {
	return interpret.Traits{
		TextNamesClass: true, LateStatics: true, TestsNarrow: true, DataIsLists: true, References: true,
		TextMethod: "__toString", CaseValue: "value",
		AnyTypes: []string{"object", "mixed"}, NamelessTypes: []string{"void", "bool", "boolean", "int", "float"},
	}
}

// Copy copies an array, which two variables never share.
func (m *runtime) Copy(v interpret.Value) interpret.Value { return m.copyArray(v, 0) }

func (m *runtime) copyArray(v interpret.Value, depth int) interpret.Value {
	l := interpret.AsList(v)
	if l == nil {
		return v
	} else if depth > 8 || m.Exhausted() {
		return &interpret.List{Open: true}
	}
	m.Spend(len(l.Entries) / 8)
	copied := &interpret.List{Entries: slices.Clone(l.Entries), Open: l.Open, Rest: l.Rest}
	for i, e := range copied.Entries {
		copied.Entries[i].Value = m.copyArray(e.Value, depth+1)
	}
	return copied
}

// Global gives $_ENV and $_SERVER as objects whose "index" is getenv.
func (m *runtime) Global(name string) interpret.Value {
	if name = strings.TrimPrefix(name, "$"); name != "_ENV" && name != "_SERVER" {
		return nil
	}
	variables := m.NewObject(name, nil)
	variables.Model = func(c *interpret.Call) interpret.Value {
		return m.Library(&interpret.Call{Name: "getenv", Args: c.Args}, nil)
	}
	return variables
}

func (m *runtime) Standard(c *interpret.Call) interpret.Value {
	if c.Receiver == nil {
		return m.function(c)
	}
	return m.reflect(c)
}

// case Paid = 'order.paid';
func (m *runtime) EnumCase(f *ir.Field) *interpret.Object {
	o := m.Allocate(f.Class)
	if o.Fields["name"] = interpret.Literal(f.Name); f.Value != nil {
		o.Fields["value"] = m.Eval(f.Value)
	}
	return o
}

// Implicit gives the methods that every enum has.
func (m *runtime) Implicit(class *ir.Class, c *interpret.Call) interpret.Value {
	if class.Kind != ir.Enum {
		return nil
	}
	switch c.Name {
	case "cases":
		return interpret.ListOf(m.Cases(class)...)
	case "from":
		return m.CaseFor(class, c.At(0), m.Wire, ir.Type{Name: "ValueError"})
	case "tryFrom":
		return m.CaseFor(class, c.At(0), m.Wire, ir.Type{})
	}
	return nil
}

// exceptionParents is as much of the standard hierarchy as code that chooses among messages throws.
var exceptionParents = map[string]string{
	"InvalidArgumentException": "LogicException", "DomainException": "LogicException",
	"OutOfRangeException": "LogicException", "BadMethodCallException": "LogicException",
	"UnexpectedValueException": "RuntimeException", "OutOfBoundsException": "RuntimeException", "RangeException": "RuntimeException",
	"ValueError": "Error", "TypeError": "Error", "UnhandledMatchError": "Error",
}

func (m *runtime) Catches(caught string, thrown []string) bool {
	is := func(class string) bool {
		return slices.ContainsFunc(thrown, func(name string) bool { return name == class || exceptionParents[name] == class })
	}
	return caught == "Throwable" || caught != "" && is(caught) || caught == "Exception" && !is("Error")
}
