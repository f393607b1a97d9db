package symfony

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/evcatalog/evcatalog/internal/base/yamlfile"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
)

// configFiles gives what the kernel loads in the prod environment, in its order.
func (p *project) configFiles() (files []string) {
	for _, pattern := range []string{"packages/*", "packages/prod/*", "packages/prod/*/*", "services.*", "services_prod.*"} {
		files = append(files, p.glob(filepath.Join(p.dir, "config"), pattern)...)
	}
	// Before Symfony 4, one file imported all the others.
	return append(files, p.glob(filepath.Join(p.dir, "app", "config"), "config_prod.*")...)
}

var globParts = strings.NewReplacer(`\*\*/`, `(.*/)?`, `\*`, `[^/]*`, `\{`, `(`, `\}`, `)`, `,`, `|`)

// glob gives the configuration files that an import names: a file, a pattern, or all in a folder.
func (p *project) glob(dir, pattern string) []string {
	pattern = filepath.ToSlash(filepath.Join(dir, strings.ReplaceAll(pattern, "%kernel.environment%", "prod")))
	matcher, err := regexp.Compile("^" + globParts.Replace(regexp.QuoteMeta(pattern)) + "$")
	fixed := filepath.FromSlash(pattern[:strings.IndexAny(pattern+"*", "*{")])
	return slices.DeleteFunc(slices.Clone(p.Under(filepath.Dir(fixed))), func(path string) bool {
		named := path == fixed || filepath.Dir(path) == filepath.FromSlash(pattern) || err == nil && matcher.MatchString(filepath.ToSlash(path))
		return !named || !slices.Contains([]string{".yaml", ".yml", ".php", ".xml"}, filepath.Ext(path))
	})
}

// load reads one configuration file, after those that it imports.
func (s *scanner) load(path string) {
	if s.loaded[path] {
		return
	}
	s.loaded[path] = true
	switch filepath.Ext(path) {
	case ".php":
		s.loadPHP(path)
	case ".xml":
		if strings.Contains(s.Loader.Peek(path), "messenger") {
			s.Report(facts.Problem{
				At: s.Loader.At(path, 0), Message: "configuration in XML is not read", Fix: "write what it says of Messenger in YAML or PHP",
			})
			s.unreadTags = s.Loader.At(path, 0)
		}
	default:
		documents, ok := s.Loader.YAML(path)
		if !ok {
			s.unreadConfig = s.Loader.At(path, 0)
		}
		for _, document := range documents {
			budget := yamlfile.MaxNodes
			s.addDocument(path, interpret.AsList(s.fromYAML(path, document, 0, &budget)))
		}
	}
}

var (
	configuresBroker = regexp.MustCompile(`(?m)^` + bundleKey + `:|^framework:(?s:.*)^\s+messenger:(?s:.*)^\s+(routing|transports):`)
	otherEnvironment = regexp.MustCompile(`(?i)(^|[/_.-])(dev|test|tests|local|staging|ci|dist|example|sample|recipes?|docs?)[/_.-]`)
)

// reportUnloaded names the files that route messages, and that nothing was seen to load.
func (s *scanner) reportUnloaded() {
	for _, path := range s.project.Under(s.project.dir) {
		if extension := filepath.Ext(path); extension != ".yaml" && extension != ".yml" || s.loaded[path] || !s.project.isOwn(path) {
			continue
		}
		if !otherEnvironment.MatchString(filepath.ToSlash(path[len(s.project.dir):])) && configuresBroker.MatchString(s.Loader.Peek(path)) {
			s.Report(facts.Problem{
				At: s.Loader.At(path, 0), Message: "nothing was seen to load this file, so its routing was not read", Omits: facts.OmitsFile,
				Fix: "if the application does load it, import it from config/packages",
			})
		}
	}
}

func (s *scanner) addDocument(path string, document *interpret.List) {
	for _, imported := range child(document, "imports").All() {
		resource := text(imported.Value) + text(interpret.AsList(imported.Value).Entry("resource").Value)
		s.loadImport(path, resource)
	}
	s.documents = append(s.documents, document)
	if prod := child(document, "when@prod"); prod != nil {
		s.addDocument(path, prod)
	}
}

func (s *scanner) loadImport(from, resource string) {
	dir := filepath.Dir(from)
	if rest, rooted := strings.CutPrefix(resource, "%kernel.project_dir%"); rooted {
		dir, resource = s.project.dir, rest
	}
	for _, path := range s.project.glob(dir, resource) {
		s.load(path)
	}
}

func (s *scanner) fromYAML(path string, n *yaml.Node, depth int, budget *int) interpret.Value {
	n = yamlfile.Resolve(n)
	at := func(n *yaml.Node) facts.Position {
		return facts.Position{File: s.Loader.Relative(path), Line: n.Line, Column: n.Column}
	}
	if *budget--; *budget < 0 || depth > 50 {
		s.unreadConfig = at(n)
		s.Report(facts.Problem{At: s.Loader.At(path, 0), Message: "this file's aliases expand too far to be read", Fix: "write out what they stand for"})
		return interpret.Null{}
	}
	l := &interpret.List{}
	switch {
	case n.Tag == "!php/const" || n.Tag == "!php/enum":
		return s.phpConstant(n.Value, at(n))
	case n.Tag == "!tagged_iterator" || n.Tag == "!tagged_locator" || n.Tag == "!tagged":
		var options interpret.Value = mapOf(interpret.Literal("tag"), interpret.Literal(n.Value))
		if n.Kind == yaml.MappingNode {
			options = s.fromYAML(path, &yaml.Node{Kind: n.Kind, Content: n.Content}, depth+1, budget)
		}
		return s.NewObject(taggedServices, map[string]interpret.Value{"options": options})
	case strings.HasPrefix(n.Tag, "!") && !strings.HasPrefix(n.Tag, "!!"):
		return &interpret.Unknown{Name: n.Tag[1:], Injected: true, Lost: facts.Step{At: at(n), What: "the container fills it in"}}
	case n.Kind == yaml.MappingNode:
		yamlfile.Pairs(n, func(key, value *yaml.Node) {
			if *budget >= 0 {
				l.Entries = append(l.Entries, interpret.Entry{
					Key: s.fromYAML(path, key, depth+1, budget), Value: s.fromYAML(path, value, depth+1, budget), At: at(key),
				})
			}
		})
	case n.Kind == yaml.SequenceNode:
		for i := 0; i < len(n.Content) && *budget >= 0; i++ {
			l.Entries = append(l.Entries, interpret.Entry{Value: s.fromYAML(path, n.Content[i], depth+1, budget), At: at(n.Content[i])})
		}
	case yamlfile.IsNull(n):
		return interpret.Null{}
	case n.ShortTag() == "!!bool":
		return interpret.BoolOf(strings.EqualFold(n.Value, "true"))
	default:
		if number, err := strconv.Atoi(n.Value); err == nil && n.ShortTag() == "!!int" {
			return interpret.Number(number)
		}
		return interpret.Literal(n.Value)
	}
	return l
}

// phpConstant evaluates "Keys::PAID", "Key::Paid->value" and "AMQP_DURABLE".
func (s *scanner) phpConstant(name string, at facts.Position) interpret.Value {
	name, property, _ := strings.Cut(name, "->")
	class, member, qualified := strings.Cut(name, "::")
	if !qualified {
		class, member = "", strings.TrimPrefix(name, `\`)
	}
	v := s.ClassConstant(class, member)
	if property != "" {
		v = s.Member(v, property)
	}
	if u, unknown := v.(*interpret.Unknown); unknown {
		u.Lost = facts.Step{At: at, What: u.Lost.What + "; if it is in a package, run composer install"}
	}
	return v
}

// child gives a map within a map, or nil.
func child(l *interpret.List, path ...string) *interpret.List {
	for _, key := range path {
		l = interpret.AsList(l.Entry(key).Value)
	}
	return l
}

// text gives a fixed string, or "".
func text(v interpret.Value) string {
	fixed, _ := interpret.Fixed(v)
	return fixed
}

// items gives the entries of a list, or one entry for any other value.
func items(e interpret.Entry) []interpret.Entry {
	if l := interpret.AsList(e.Value); l != nil || interpret.Absent(e.Value) {
		return l.All()
	}
	return []interpret.Entry{e}
}
