package interpret

import (
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
)

// Framework is what the evaluator asks about a library that it cannot see. It may also be a Container and a Guesser.
type Framework interface {
	// Call gives the result of a call or a construction without source, or nil if it is not the framework's.
	Call(c *Call) Value
	// Constant gives a constant without source, or nil.
	Constant(class, name string) Value
	// Header gives the part of a message that the framework shows as a header of this name.
	Header(name string) *Received
}

// Container is a framework that makes the application's objects, and gives them to each other.
type Container interface {
	// Manages reports whether the container makes the objects of a class.
	Manages(c *ir.Class) bool
	// Made gives the one object of a class that the application's own code makes for the container, or nil.
	Made(c *ir.Class) *Object
	// Setup gives the constructor and the methods that the container calls on a new object, in order.
	Setup(c *ir.Class) []*ir.Method
	// Inject gives what the container puts in a field or a parameter, or nil if its type alone decides.
	Inject(owner *ir.Class, f *ir.Field) Value
	// Argument is Inject for a parameter of a method that sets an object up.
	Argument(owner *ir.Class, method *ir.Method, param *ir.Field) Value
	// Replaces reports whether what the container injects takes the place of a field's initial value.
	Replaces(owner *ir.Class, f *ir.Field) bool
}

// Guesser is a framework that knows what the values without a declared type are likely to be.
type Guesser interface {
	// ClassesWith gives the classes that such a value may have, given that one of its members is used.
	ClassesWith(member string) []*ir.Class
}

// Use sets the framework.
func (m *Machine) Use(framework Framework) {
	m.framework, m.container = framework, noContainer{}
	if container, ok := framework.(Container); ok {
		m.container = container
	}
}

type noFramework struct{}

func (noFramework) Call(*Call) Value              { return nil }
func (noFramework) Constant(string, string) Value { return nil }
func (noFramework) Header(name string) *Received  { return Part(facts.FieldHeader, name) }

type noContainer struct{}

func (noContainer) Manages(*ir.Class) bool                          { return false }
func (noContainer) Made(*ir.Class) *Object                          { return nil }
func (noContainer) Setup(*ir.Class) []*ir.Method                    { return nil }
func (noContainer) Inject(*ir.Class, *ir.Field) Value               { return nil }
func (noContainer) Argument(*ir.Class, *ir.Method, *ir.Field) Value { return nil }
func (noContainer) Replaces(*ir.Class, *ir.Field) bool              { return false }
