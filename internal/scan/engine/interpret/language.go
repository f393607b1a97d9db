package interpret

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// Language is all that differs between languages once their source is lowered.
// An implementation embeds Base, and overrides what its language does in another way.
type Language interface {
	Traits() Traits
	Names
	Calls
	Objects
	Library
	WireForm
}

// Traits are the rules of a language that need no code.
type Traits struct {
	// BareFields is set where a name on its own may be a field of the class around it.
	BareFields bool
	// TextNamesClass is set where a text with the name of a class can receive its static calls.
	TextNamesClass bool
	// LateStatics is set where a constant that is read through an object is that of its class at run time.
	LateStatics bool
	// TestsNarrow is set where a variable may be used as a type, without a cast, once it has been tested for it.
	TestsNarrow bool
	// DataIsLists is set where decoded data is the language's own list, and storing an element makes a list where there is none.
	DataIsLists bool
	// References is set where a function may assign to its caller's variables.
	References bool
	// PlusJoins is set where "+" joins text.
	PlusJoins bool
	// ListsFillVariadics is set where one list may be passed in place of the last arguments.
	ListsFillVariadics bool
	// ObjectsAreFunctions is set where calling an object runs the one method of its class.
	ObjectsAreFunctions bool
	// EntriesAreMembers is set where a map is an object, whose entries are its fields and methods.
	EntriesAreMembers bool
	// TextMethod turns an object into text. CaseValue is the field with the backing value of an enum's case, if there is one.
	TextMethod, CaseValue string
	// AnyTypes say nothing of a value, and a value of one of the NamelessTypes cannot hold a name.
	AnyTypes, NamelessTypes []string
}

func (t Traits) holdsAnything(declared ir.Type) bool {
	return slices.Contains(t.AnyTypes, declared.Name)
}

// Names finds what a name means where it is no variable.
type Names interface {
	// Holder gives the object or the class whose field a bare name is, or nil.
	Holder(name string) Value
	// Global gives what else a bare name is, such as a class or a package, or nil.
	Global(name string) Value
	// Nested gives a member of a class or a package that is no field with source, or nil.
	Nested(t ir.Type, name string) Value
	// Attribute gives a member that the language gives a value, such as a list's length, or nil.
	Attribute(receiver Value, name string) Value
	// Callee gives the receiver of a call that is written without one, or nil for a function.
	Callee(name string) Value
	// Label gives the condition under which a case's label takes the subject, or nil for plain equality.
	Label(subject Value, label *ir.Node) *logic.Cond
}

// Calls says which code a call runs, and what it is given.
type Calls interface {
	// Fit rates one of the methods that have the name of a call. The highest score wins.
	Fit(class *ir.Class, method *ir.Method, c *Call) (score int, fits bool)
	// Receiver may join the alternatives of a receiver, before the call is made on each.
	Receiver(v Value, method string) Value
	// TakesReceiver reports whether a reference to a class's method takes its receiver as the first argument.
	TakesReceiver(t ir.Type, name string) bool
	// Copy gives what a variable or a parameter holds once it is given a value.
	Copy(v Value) Value
	// Catches reports whether a catch clause takes an exception. Thrown is its class and those above it. All names are short.
	Catches(caught string, thrown []string) bool
}

// Objects makes objects, and knows the members that their source does not show.
type Objects interface {
	// Construct makes an object of a class that has source.
	Construct(class *ir.Class, c *Call) Value
	// EnumCase makes the object of an enum's case.
	EnumCase(f *ir.Field) *Object
	// Implicit calls a method that the language or a code generator gives a class. It gives nil for any other.
	Implicit(class *ir.Class, c *Call) Value
	// ChangedFromOutside reports whether a field may change although no method of its class is seen to change it.
	ChangedFromOutside(f *ir.Field) bool
}

// Library is the standard library.
type Library interface {
	// Standard gives the result of a call without source, or nil if it is not modelled.
	Standard(c *Call) Value
	// Operate gives the result of an operator that the language has a use of its own for, or nil.
	Operate(operator string, left, right Value) Value
	// ResultType gives what is known of the result of a call that is not modelled.
	ResultType(c *Call) ir.Type
}

// WireForm says how the language's usual serializers write an object.
type WireForm interface {
	// Scalar gives the JSON kind and format of a type without source, or the zero value.
	Scalar(t ir.Type) facts.Element
	// IsCollection reports whether a type is written as an array of its one type argument, or as a map if it has two.
	IsCollection(t ir.Type) bool
	// IsOptional reports whether a type is written as its type argument, or left out.
	IsOptional(t ir.Type) bool
	// WireName gives the name under which a field is written.
	WireName(f *ir.Field) string
	// ComputedFields gives the properties that are written although no field holds them.
	ComputedFields(class *ir.Class) []*ir.Field
	// Omits reports whether a field is never written.
	Omits(f *ir.Field) bool
	// Converts reports whether other code writes a field's value.
	Converts(f *ir.Field) bool
	// TypeTag gives the field that a serializer adds to say which class an object has, and its value. Both are empty if it adds none.
	TypeTag(class *ir.Class) (field, value string)
	// RespellsCase reports whether an enum's case may be written as something other than its name.
	RespellsCase(f *ir.Field) bool
	// EncodesItself reports whether a class's own code writes its objects.
	EncodesItself(class *ir.Class) bool
	// Reshapes reports whether an object may be written with properties that its fields do not show.
	Reshapes(class *ir.Class) bool
	// StandsForValue reports whether an object may be written as something other than an object, as an ID's wrapper is.
	StandsForValue(class *ir.Class) bool
}
