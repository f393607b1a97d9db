package symfony

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/yamlfile"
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
		source := s.Loader.Peek(s.Path(class.File))
		if !s.Owns(class) && !strings.Contains(enabled, namespace) || !strings.Contains(source, "messenger") && !strings.Contains(source, "FileLoader") {
			continue
		}
		for _, name := range []string{"prepend", "prependExtension", "load", "loadInternal"} {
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

// extensionMethod models how an extension reads its own configuration and loads its own files. It gives nil for any other call.
func (s *scanner) extensionMethod(c *interpret.Call) interpret.Value {
	if len(s.configuring) == 0 {
		return nil
	}
	switch extension := s.configuring[len(s.configuring)-1]; {
	case c.Name == "processConfiguration":
		alias := snake(strings.TrimSuffix(filepath.Base(extension), "Extension.php"))
		given := &interpret.List{Open: true} // for the defaults, which are not read
		for _, path := range s.project.configFiles() {
			if filepath.Ext(path) != ".php" && strings.Contains(s.Loader.Peek(path), alias+":") {
				given.Entries = append(given.Entries, child(s.peekDocument(path), alias).All()...)
			}
		}
		return given
	case c.Name == "load" && strings.HasSuffix(c.Class(), "FileLoader") && text(c.At(0)) != "":
		for dir := filepath.Dir(extension); dir != s.project.dir && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if found := slices.Concat(s.project.glob(dir, "Resources/config/"+text(c.At(0))), s.project.glob(dir, "config/"+text(c.At(0)))); len(found) > 0 {
				if source := s.Loader.Peek(found[0]); strings.Contains(source, "messenger") || strings.Contains(source, bundleKey) {
					s.load(found[0])
				}
				break
			}
		}
		return interpret.Null{}
	}
	return nil
}

// peekDocument gives the first document of a YAML file, or nil, without loading it.
func (s *scanner) peekDocument(path string) *interpret.List {
	documents, _ := s.Loader.YAML(path) // a fault is reported when the file is loaded
	if budget := yamlfile.MaxNodes; len(documents) > 0 {
		return interpret.AsList(s.fromYAML(path, documents[0], 0, &budget))
	}
	return nil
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
