package java

import "github.com/evcatalog/evcatalog/internal/scan/engine/ir"

// addLombokModifiers gives the members of a class the modifiers that Lombok lets the source leave out.
func addLombokModifiers(c *ir.Class) {
	makeFinal := c.Annotation("FieldDefaults").Arg(-1, "makeFinal")
	final := makeFinal != nil && makeFinal.Text == "true" || c.Annotation("Value") != nil
	static := c.Annotation("UtilityClass") != nil
	for _, f := range c.Fields {
		f.Final = f.Final || final && !f.Static && f.Annotation("NonFinal") == nil
		f.Static = f.Static || static
	}
	for _, method := range c.Methods {
		method.Static = method.Static || static
	}
}
