package symfony

import (
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/php"

	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
)

// builder is the type of the objects that configuration in PHP calls. Each holds the part of a document that it writes to.
const builder = "configuration builder"

// loadPHP runs a configuration file, and turns what it does into a document like those in YAML.
func (s *scanner) loadPHP(path string) {
	if source := s.Loader.Peek(path); !slices.ContainsFunc([]string{"essenger", "parameters", "import", "services"}, func(word string) bool {
		return strings.Contains(source, word)
	}) {
		return
	}
	file := s.Loader.Lower(php.Language, path)
	for _, problem := range file.Problems {
		s.Report(problem)
		s.unreadConfig = problem.At
	}
	document := &interpret.List{}
	s.Thorough, s.configuring = true, append(s.configuring, path)
	s.Isolated(file.Module, func() {
		container := s.builderOf(document)
		result := s.RunScript(file.Script, map[string]interpret.Value{"container": container})
		if closure, ok := result.(*interpret.Closure); ok {
			s.Apply(closure, s.configurators(closure.Params(), document)...)
		} else if returned := interpret.AsList(result); returned != nil {
			document.Entries = append(document.Entries, returned.Entries...)
		}
	})
	s.configuring = s.configuring[:len(s.configuring)-1]
	s.Thorough = len(s.configuring) > 0
	s.addDocument(path, document)
}

func (s *scanner) configurators(params []*ir.Field, document *interpret.List) (args []interpret.Value) {
	for _, param := range params {
		switch name := param.Type.Short(); {
		case name == "string":
			args = append(args, interpret.Literal("prod"))
		case strings.HasSuffix(name, "Config"):
			args = append(args, s.builderOf(s.section(document, snake(strings.TrimSuffix(name, "Config")))))
		default:
			args = append(args, s.builderOf(document))
		}
	}
	return args
}

func (s *scanner) builderOf(l *interpret.List) *interpret.Object {
	return s.NewObject(builder, map[string]interpret.Value{"section": l})
}

// section gives the map under a key, and makes it if there is none.
func (s *scanner) section(l *interpret.List, path ...string) *interpret.List {
	for _, key := range path {
		if child(l, key) == nil {
			s.Put(l, interpret.Literal(key), &interpret.List{})
		}
		l = child(l, key)
	}
	return l
}

var wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)

func snake(name string) string { return strings.ToLower(wordStart.ReplaceAllString(name, "${1}_$2")) }

// namedSections gives the key under which a builder's method makes a named section.
var namedSections = map[string]string{"transport": "transports", "routing": "routing", "bus": "buses", "instanceof": "_instanceof"}

// configure models the config builders and the container's configurators.
func (s *scanner) configure(o *interpret.Object, c *interpret.Call) interpret.Value {
	l, first, second := interpret.AsList(o.Fields["section"]), c.Arg(0, ""), c.Arg(1, "")
	services, isService := o.Fields["services"].(*interpret.List)
	inServices := func(section *interpret.List) interpret.Value {
		b := s.builderOf(section)
		b.Fields["services"] = services
		return b
	}
	switch name := c.Name; {
	case name == "env":
		return interpret.Literal("prod")
	case name == "getParameter" || name == "getExtensionConfig" || strings.HasPrefix(name, "has"):
		return s.Unknown(name, "it is asked of the container while that is built")
	case name == "import":
		s.loadImport(s.configuring[len(s.configuring)-1], text(first))
	case name == "extension" || name == "loadFromExtension" || name == "prependExtensionConfig":
		s.documents = append(s.documents, &interpret.List{Entries: []interpret.Entry{{Key: first, Value: second}}})
	case name == "setParameter":
		s.Put(s.section(l, "parameters"), first, second)
	case name == "services":
		services = s.section(l, name)
		return inServices(services)
	case isService && name == "defaults":
		return inServices(s.section(services, "_defaults"))
	case isService && name == "instanceof":
		return inServices(s.section(services, "_instanceof", text(first)))
	case isService && name == "alias":
		s.Put(services, first, interpret.Literal("@"+text(second)))
	case isService && (name == "set" || name == "get" || name == "load"):
		definition := s.section(services, text(first))
		if second != nil {
			s.Put(definition, interpret.Literal(map[bool]string{true: "resource", false: "class"}[name == "load"]), second)
		}
		return inServices(definition)
	case name == "tag":
		tag := &interpret.List{Entries: append([]interpret.Entry{{Key: interpret.Literal("name"), Value: first}}, interpret.AsList(second).All()...)}
		s.Put(s.section(l, "tags"), nil, tag)
	case name == "arg" || name == "bind":
		s.Put(s.section(l, "bind"), first, second)
	case name == "args":
		s.Put(l, interpret.Literal("arguments"), first)
	case name == "set":
		s.Put(l, first, second)
	case name == "option":
		s.Put(s.section(l, "options"), first, second)
	case name == "middleware" && interpret.AsList(first) == nil:
		item := &interpret.List{}
		if s.Put(s.section(l, name), nil, item); first != nil {
			s.Put(item, interpret.Literal("id"), first)
		}
		return s.builderOf(item)
	case namedSections[name] != "" && second != nil:
		s.Put(s.section(l, namedSections[name]), first, second)
		return s.builderOf(s.section(l, namedSections[name], text(first)))
	case namedSections[name] != "":
		return s.builderOf(s.section(l, namedSections[name], text(first)))
	case first == nil && !isService:
		return s.builderOf(s.section(l, snake(name)))
	case first != nil:
		s.Put(l, interpret.Literal(snake(name)), first)
	}
	return o
}

// configFunction models the helpers of configuration in PHP. It gives nil for any other call.
func (s *scanner) configFunction(c *interpret.Call) interpret.Value {
	first := c.Arg(0, "")
	switch variable, isVariable := strings.CutPrefix(text(c.Receiver), "%env("); {
	case len(s.configuring) > 0 && isVariable: // env('DSN')->default('fallback')->string()
		if first != nil {
			variable = text(first) + ":" + variable
		}
		return interpret.Literal("%env(" + c.Name + ":" + variable)
	case len(s.configuring) == 0 || first == nil:
	case c.Receiver == nil && c.Name == "env":
		return interpret.Literal("%env(" + text(first) + ")%")
	case c.Receiver == nil && c.Name == "param":
		return interpret.Literal("%" + text(first) + "%")
	case c.Receiver == nil && c.Name == "service":
		return interpret.Literal("@" + text(first))
	case c.Class() == "App" && c.Name == "config":
		return first
	}
	return nil
}
