package interpret

import (
	"regexp"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
)

var accessor = regexp.MustCompile(`^(get|is|set|with)([A-Z])(.*)`)

// Property splits an accessor's name, such as getOrderId, into "get" and "orderId". Any other is given whole.
func Property(method string) (verb, name string) {
	if match := accessor.FindStringSubmatch(method); match != nil {
		return match[1], strings.ToLower(match[2]) + match[3]
	}
	return "", method
}

func (m *Machine) cases(class *ir.Class) (cases []Value) {
	for _, f := range class.Fields {
		if f.Case {
			cases = append(cases, m.staticField(class, f.Name))
		}
	}
	return cases
}

// implicit calls a method that a class has but its source lacks: the language gives it, or a library's class. Declared may be nil.
func (m *Machine) implicit(class *ir.Class, declared *ir.Method, c *Call) Value {
	if v := m.language.Implicit(class, c); v != nil {
		return v
	}
	return m.library(c, declared)
}

func (m *Machine) enumCase(f *ir.Field) Value {
	o := m.language.EnumCase(f)
	for name, v := range o.Fields {
		o.Fields[name] = named(v, f)
	}
	o.Case = f
	return o
}
