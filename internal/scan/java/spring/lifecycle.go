package spring

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
)

var _ interpret.Container = (*scanner)(nil)

// Setup gives the constructor that Spring chooses, and then the setters and callbacks that ask to be called.
func (s *scanner) Setup(class *ir.Class) (calls []*ir.Method) {
	if constructors := s.Methods(class, ir.Constructor); len(constructors) > 0 {
		i := slices.IndexFunc(constructors, func(c *ir.Method) bool { return c.Annotation("Autowired", "Inject") != nil })
		if chosen := constructors[max(i, 0)]; chosen.Class == class {
			calls = append(calls, chosen)
		}
	}
	for _, above := range s.Lineage(class) {
		for _, method := range above.Methods {
			asks := method.Annotation("PostConstruct", "Required", "Autowired", "Value") != nil || method.Name == "afterPropertiesSet"
			if asks && method.Name != ir.Constructor && method.Annotation("Bean") == nil {
				calls = append(calls, method)
			}
		}
	}
	return calls
}

// Argument reads @Value on a setter as though it were on the parameter.
func (s *scanner) Argument(owner *ir.Class, method *ir.Method, param *ir.Field) value {
	if len(method.Params) == 1 && method.Annotation("Value") != nil {
		annotated := *param
		annotated.Annotations, param = method.Annotations, &annotated
	}
	return s.Inject(owner, param)
}

// Replaces holds for every field that is injected, as that happens after the initializers.
func (s *scanner) Replaces(owner *ir.Class, f *ir.Field) bool { return s.Inject(owner, f) != nil }
