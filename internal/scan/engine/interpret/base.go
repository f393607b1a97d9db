package interpret

import (
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// Base gives the parts of a Language that most languages have in common.
type Base struct{ Core }

// Holder finds no field.
func (Base) Holder(string) Value { return nil }

// Global finds nothing.
func (Base) Global(string) Value { return nil }

// Nested finds nothing.
func (Base) Nested(ir.Type, string) Value { return nil }

// Attribute finds nothing.
func (Base) Attribute(Value, string) Value { return nil }

// Callee takes the call for one of a function.
func (Base) Callee(string) Value { return nil }

// Label compares for equality.
func (Base) Label(Value, *ir.Node) *logic.Cond { return nil }

// Fit has no overloads: the first method fits.
func (Base) Fit(*ir.Class, *ir.Method, *Call) (int, bool) { return 0, true }

// Receiver leaves it as it is.
func (Base) Receiver(v Value, _ string) Value { return v }

// TakesReceiver takes the method for a static one.
func (Base) TakesReceiver(ir.Type, string) bool { return false }

// Copy shares every value.
func (Base) Copy(v Value) Value { return v }

// Construct runs the fields' initializers, and then the constructor.
func (b Base) Construct(class *ir.Class, c *Call) Value {
	o := b.allocate(class)
	b.initialize(o)
	if constructor := b.overload(class, c); constructor != nil {
		b.Run(constructor, c.On(o))
	}
	b.Made(o)
	return o
}

// ChangedFromOutside knows of no such field.
func (Base) ChangedFromOutside(*ir.Field) bool { return false }

// Operate knows of no such operator.
func (Base) Operate(string, Value, Value) Value { return nil }

// ResultType knows nothing.
func (Base) ResultType(*Call) ir.Type { return ir.Type{} }

// IsOptional knows of no such type.
func (Base) IsOptional(ir.Type) bool { return false }

// Converts knows of no such field.
func (Base) Converts(*ir.Field) bool { return false }

// RespellsCase knows of no such case.
func (Base) RespellsCase(*ir.Field) bool { return false }

// TypeTag knows of no such field.
func (Base) TypeTag(*ir.Class) (field, value string) { return "", "" }

// ComputedFields gives none.
func (Base) ComputedFields(*ir.Class) []*ir.Field { return nil }
