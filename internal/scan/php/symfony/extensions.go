package symfony

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
)

// loadExtensions runs the code by which bundles add parameters, and configuration that the application's own may override.
func (s *scanner) loadExtensions() {
	enabled := s.Loader.Peek(filepath.Join(s.project.dir, "config", "bundles.php"))
	for _, class := range s.Classes {
		if !class.Instantiable() || !s.Inherits(class, "Extension", "ConfigurableExtension", "AbstractExtension", "AbstractBundle") {
			continue
		}
		namespace := strings.TrimSuffix(class.File.Package, "DependencyInjection")
		if !s.Owns(class) && !strings.Contains(enabled, namespace) || !strings.Contains(s.Loader.Peek(s.Path(class.File)), "messenger") {
			continue
		}
		for _, name := range []string{"prepend", "prependExtension"} {
			if method := s.Method(class, name); method != nil {
				s.runExtension(class, method)
			}
		}
	}
}

func (s *scanner) runExtension(class *ir.Class, method *ir.Method) {
	document := &interpret.List{}
	s.Thorough, s.configuring = true, append(s.configuring, s.Path(class.File))
	s.Isolated(class, func() {
		args := slices.Repeat([]interpret.Value{s.builderOf(document)}, len(method.Params))
		s.Machine.Run(method, &interpret.Call{Receiver: s.Instance(class), Args: args})
	})
	s.Thorough, s.configuring = false, nil
	s.documents = append(s.documents, document)
}

// routesByAttribute names the transport that an attribute of the project's own gives a class. That
// counts where code makes routes that could not be followed, as it does by reading such attributes.
func (s *scanner) routesByAttribute(class *ir.Class) (transports []string) {
	for i := 0; s.unreadRoutes && class != nil && i < len(class.Annotations); i++ {
		if a := class.Annotations[i]; len(a.Args) > 0 && s.ClassOf(a.Type) != nil {
			if name := text(s.Evaluate(class, a.Arg(0, a.Args[0].Text))); s.transport(name) != nil {
				transports = append(transports, name)
			}
		}
	}
	return transports
}
