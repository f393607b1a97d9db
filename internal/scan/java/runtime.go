package java

import (
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/application"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
)

// Language is Java, as the engine reads and evaluates it.
var Language = &application.Language{
	Language: names, Lower: Lower, Owner: owner,
	Runtime: func(core interpret.Core) interpret.Language { return &runtime{Base: interpret.Base{Core: core}} },
}

var names = ir.Language{Name: "java", MemberSeparator: "."}

// owner gives the domain with which a package starts, as in "com.acme.".
func owner(pkg string) string {
	words := strings.SplitAfter(pkg, ".")
	return strings.Join(words[:min(2, len(words)-1)], "")
}

// runtime is what Java does when code runs.
type runtime struct {
	interpret.Base
	// coded holds the classes for which the program has a serializer. It is filled on first use.
	coded map[*ir.Class]bool
}

func (m *runtime) Traits() interpret.Traits {
	return interpret.Traits{
		BareFields: true, PlusJoins: true, ListsFillVariadics: true, ObjectsAreFunctions: true,
		TextMethod: "toString", AnyTypes: []string{"Object"}, NamelessTypes: []string{"void", "boolean", "int", "long", "float"},
	}
}

// Fit goes by the number and the types of the arguments. Constructors are not inherited.
func (m *runtime) Fit(class *ir.Class, method *ir.Method, c *interpret.Call) (score int, fits bool) {
	n := len(method.Params)
	takesMore := n > 0 && method.Params[n-1].Variadic && len(c.Args) >= n-1
	if n != len(c.Args) && !takesMore || c.Name == ir.Constructor && method.Class != class {
		return 0, false
	}
	for i := range min(n, len(c.Args)) {
		score += m.fit(c.Args[i], method.Params[i].Type)
	}
	return score, true
}

func (m *runtime) fit(arg interpret.Value, param ir.Type) int {
	if c, ok := arg.(*interpret.Choice); ok {
		arg = c.Alternatives[0].Value
	}
	given, wanted := interpret.TypeOf(arg), m.ClassOf(param)
	switch class := m.ClassOf(given); {
	case given.Name == "" || param.Name == "Object":
		return 0
	case given.Short() == param.Short():
		return 2
	case m.Inherits(class, param.Short()):
		return 1
	case wanted != nil || param.Name == "String" || given.Name == "String":
		return -4
	}
	return 0
}

// TakesReceiver holds for Handler::type, and not for String::valueOf.
func (m *runtime) TakesReceiver(t ir.Type, name string) bool {
	class := m.ClassOf(t)
	if method := m.Method(class, name); method != nil {
		return !method.Static
	}
	return class != nil || name != "valueOf"
}

func (m *runtime) Construct(class *ir.Class, c *interpret.Call) interpret.Value {
	parent := m.ClassOf(class.Parent)
	if initializer := m.Method(class, ir.Constructor); initializer != nil && class.Anonymous() && parent == nil {
		made := m.Library(c.On(&interpret.Static{Type: class.Parent}), nil) // new HashMap<>() {{ put("a", b); }}
		m.RunOn(made, class, initializer)
		return made
	}
	o := m.Allocate(class)
	m.Initialize(o)
	if class.Anonymous() && parent != nil {
		class = parent
	}
	if constructor := m.Overload(class, c); constructor != nil {
		m.Run(constructor, c.On(o))
	} else {
		m.fillGenerated(o, class, c.Args)
	}
	m.Made(o)
	return o
}

// PAID("order.paid"),
func (m *runtime) EnumCase(f *ir.Field) *interpret.Object {
	if o, ok := m.Eval(f.Value).(*interpret.Object); ok {
		return o
	}
	return m.Allocate(f.Class)
}

func (m *runtime) Implicit(class *ir.Class, c *interpret.Call) interpret.Value {
	if v := m.enumMethod(class, c); v != nil {
		return v
	}
	return m.accessor(class, c)
}

// enumMethod gives nil for a method that not every enum has.
func (m *runtime) enumMethod(class *ir.Class, c *interpret.Call) interpret.Value {
	o, _ := c.Receiver.(*interpret.Object)
	if class.Kind != ir.Enum && (o == nil || o.Case == nil) {
		return nil
	}
	switch c.Name {
	case "values":
		return interpret.ListOf(m.Cases(class)...)
	case "name", "toString":
		if o != nil && o.Case != nil {
			return interpret.WrittenLike(&interpret.Text{Pieces: []interpret.Piece{{Text: o.Case.Name}}, Constant: o.Case}, o)
		} else if r, received := c.Receiver.(*interpret.Received); received {
			return &interpret.Received{Subject: r.Subject}
		}
	case "valueOf":
		return m.CaseFor(class, c.At(0), caseName, ir.Type{Name: "IllegalArgumentException"})
	}
	return nil
}

func caseName(v interpret.Value) interpret.Value {
	if o, ok := v.(*interpret.Object); ok {
		return interpret.Literal(o.Case.Name)
	}
	return v
}

// Catches takes an exception whose ancestry does not reach Exception for an unchecked one.
func (m *runtime) Catches(caught string, thrown []string) bool {
	switch {
	case caught == "Throwable" || slices.Contains(thrown, caught):
		return true
	case caught == "IllegalArgumentException":
		return slices.Contains(thrown, "NumberFormatException")
	case caught == "RuntimeException":
		return !slices.Contains(thrown, "Exception")
	}
	return caught == "Exception" && !slices.Contains(thrown, "Error")
}
