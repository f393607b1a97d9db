package spring

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/evcatalog/evcatalog/internal/base/yamlfile"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/deploy"
)

// setting is one property. Its name is as the file spells it.
type setting struct {
	name, value string
	at          facts.Position
}

// settings holds properties under their relaxed names.
type settings map[string]setting

var withoutSeparators = strings.NewReplacer("-", "", "_", "")

// relaxed gives kebab, snake and camel case one spelling.
func relaxed(name string) string { return strings.ToLower(withoutSeparators.Replace(name)) }

func (s settings) set(name, value string, at facts.Position) {
	s[relaxed(name)] = setting{name, value, at}
}

// overlay adds the properties of a later source. A list is replaced whole.
func (s settings) overlay(later settings) {
	for key := range later {
		if list, isFirst := strings.CutSuffix(key, "[0]"); isFirst {
			maps.DeleteFunc(s, func(old string, _ setting) bool { return old == list || strings.HasPrefix(old, list+"[") })
		}
	}
	maps.Copy(s, later)
}

// document is a file, or one part of it, and the profiles that it is limited to.
type document struct {
	settings
	profiles string
}

var profileWord = regexp.MustCompile(`[\w.-]+`)

var configName = regexp.MustCompile(`^(?:application|bootstrap)(?:-([\w.-]+))?\.(?:properties|ya?ml)$`)

// readSettings gives the properties for the active profiles, which are "prod" unless the files choose. One that
// only other profiles set counts if they agree.
func (s *scanner) readSettings(modules []*module) {
	var documents []document
	for _, m := range slices.Backward(modules) {
		// Within one place, properties beat YAML.
		for _, properties := range []bool{false, true} {
			for _, path := range m.resources {
				if match := configName.FindStringSubmatch(filepath.Base(path)); match != nil && (filepath.Ext(path) == ".properties") == properties {
					documents = append(documents, s.readFile(path, match[1])...)
				}
			}
		}
	}
	s.merge(documents)
	s.documents = slices.Concat(s.propertySources(modules), documents, s.imported(modules))
	s.merge(s.documents)
}

// noteProfiles says which profiles there are, and which of them would give a name another value or add a bean of the broker's.
func (s *scanner) noteProfiles() {
	var known, read, differing []string
	note := func(expression string, matters bool) {
		for _, profile := range profileWord.FindAllString(expression, -1) {
			if known = append(known, profile); matters && s.active(profile) {
				read = append(read, profile)
			} else if matters {
				differing = append(differing, profile)
			}
		}
	}
	for _, d := range s.documents {
		matters := false
		for name := range s.Settings {
			own, sets := d.settings[relaxed(name)]
			matters = matters || sets && (s.active(d.profiles) || own.value != s.settings[relaxed(name)].value)
		}
		note(d.profiles, matters)
	}
	for _, class := range s.Classes {
		for _, n := range class.Annotation("Profile").Arg(0, "value").Items() {
			note(text(s.Evaluate(class, n)), false)
		}
	}
	if differing != nil && read == nil {
		read = s.profiles[:1]
	}
	s.Loader.Deployments.NoteProfiles(append(known, "default"), read, differing)
}

func (s *scanner) merge(documents []document) {
	s.settings = settings{}
	for _, d := range documents {
		if d.profiles == "" {
			s.settings.overlay(d.settings)
		}
	}
	s.profiles = nil
	for _, name := range []string{"spring.profiles.include", "spring.profiles.active"} {
		s.Elements(s.list(name), func(_, profile value) { s.profiles = append(s.profiles, text(profile)) })
	}
	if chosen := s.Deployed.Profile(); chosen != "" {
		s.profiles = []string{chosen}
	}
	if s.profiles = slices.DeleteFunc(s.profiles, func(name string) bool { return name == "" || name[0] == '@' }); len(s.profiles) == 0 {
		s.profiles = []string{"default", "production", "prod"}
	}
	for i := 0; i < len(s.profiles); i++ {
		s.Elements(s.list("spring.profiles.group."+s.profiles[i]), func(_, member value) {
			if !slices.Contains(s.profiles, text(member)) {
				s.profiles = append(s.profiles, text(member))
			}
		})
	}
	others, disputed := settings{}, map[string]bool{}
	for _, d := range documents {
		if d.profiles != "" && s.active(d.profiles) {
			s.settings.overlay(d.settings)
		} else if d.profiles != "" && !strings.Contains(d.profiles, "test") {
			for key, other := range d.settings {
				old, seen := others[key]
				others[key], disputed[key] = other, disputed[key] || seen && old.value != other.value
			}
		}
	}
	for key, other := range others {
		if _, set := s.settings[key]; !set && !disputed[key] {
			s.settings[key] = other
		}
	}
}

// active evaluates an expression such as "prod", "!test" or "cloud & eu | local".
func (s *scanner) active(expression string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(expression, func(r rune) bool { return r == ',' || r == '|' }), func(all string) bool {
		return !slices.ContainsFunc(strings.Split(all, "&"), func(term string) bool {
			name, negated := strings.CutPrefix(strings.Trim(term, " ()"), "!")
			chosen := s.Deployed.Profile() != "" && deploy.ProfileName(name) == deploy.ProfileName(s.Deployed.Profile())
			return (chosen || slices.Contains(s.profiles, name)) == negated
		})
	})
}

// propertySources reads the files that @PropertySource names.
func (s *scanner) propertySources(modules []*module) (documents []document) {
	for _, class := range s.Classes {
		for _, location := range class.Annotation("PropertySource").Arg(0, "value").Items() {
			documents = append(documents, s.readResource(modules, text(s.Evaluate(class, location)))...)
		}
	}
	return documents
}

func (s *scanner) readResource(modules []*module, location string) (documents []document) {
	name := filepath.FromSlash("/" + strings.TrimLeft(location[strings.LastIndexByte(location, ':')+1:], "./"))
	for _, m := range modules {
		for _, path := range m.resources {
			if strings.HasSuffix(path, name) {
				documents = append(documents, s.readFile(path, "")...)
			}
		}
	}
	return documents
}

var remoteConfig = regexp.MustCompile(`(nacos|consul|zookeeper|kubernetes[\w-]*)-config|apollo-client`)

// imported reads spring.config.import, and the application's file in a config server that is in the scanned tree.
func (s *scanner) imported(modules []*module) (documents []document) {
	served := strings.Contains(modules[0].build, "starter-config")
	s.Elements(s.list("spring.config.import"), func(_, location value) {
		served = served || strings.Contains(s.Text(location).Pieces[0].Text, "configserver:")
		documents = append(documents, s.readResource(modules, text(location))...)
	})
	name := text(s.property("spring.application.name"))
	if s.remoteSettings = served || remoteConfig.MatchString(modules[0].build); !served || name == "" {
		return documents
	}
	own := regexp.MustCompile(`^` + regexp.QuoteMeta(name) + `(?:-(\w+))?\.(?:properties|ya?ml)$`)
	var shared []document
	for _, path := range s.Loader.Files {
		if match := own.FindStringSubmatch(filepath.Base(path)); match != nil && strings.Contains(strings.ToLower(s.Loader.Relative(path)), "config") &&
			!strings.Contains(s.Loader.Relative(path), "target/") {
			for _, common := range []string{"application.yml", "application.yaml", "application.properties"} {
				shared = append(shared, s.readFile(filepath.Join(filepath.Dir(path), common), "")...)
			}
			documents, s.remoteSettings = append(documents, s.readFile(path, match[1])...), false
		}
	}
	return append(shared, documents...)
}

func (s *scanner) readFile(path, profile string) (documents []document) {
	var all []settings
	if filepath.Ext(path) == ".properties" {
		source, _ := s.Loader.Text(path)
		all = parseProperties(source, s.Loader.Relative(path))
	} else {
		nodes, ok := s.Loader.YAML(path)
		s.unreadSettings = s.unreadSettings || !ok
		for _, n := range nodes {
			flat, budget := settings{}, yamlfile.MaxNodes
			flatten(n, "", s.Loader.Relative(path), flat, &budget)
			all, s.unreadSettings = append(all, flat), s.unreadSettings || budget < 0
		}
	}
	for _, flat := range all {
		limit := func(key string) string {
			var listed []string
			for i := 0; flat[fmt.Sprintf("%s[%d]", key, i)].value != ""; i++ {
				listed = append(listed, flat[fmt.Sprintf("%s[%d]", key, i)].value)
			}
			return cmp.Or(flat[key].value, strings.Join(listed, ","))
		}
		documents = append(documents, document{flat, cmp.Or(limit("spring.config.activate.onprofile"), limit("spring.profiles"), profile)})
	}
	return documents
}

func flatten(n *yaml.Node, name, file string, into settings, budget *int) {
	if *budget--; *budget < 0 || len(name) > 1000 {
		return
	}
	switch n = yamlfile.Resolve(n); {
	case n.Kind == yaml.MappingNode:
		yamlfile.Pairs(n, func(key, child *yaml.Node) {
			flatten(child, strings.TrimPrefix(name+"."+key.Value, "."), file, into, budget)
		})
	case n.Kind == yaml.SequenceNode:
		for i, child := range n.Content {
			flatten(child, fmt.Sprintf("%s[%d]", name, i), file, into, budget)
		}
	case yamlfile.IsNull(n):
		into.set(name, "", facts.Position{File: file, Line: n.Line})
	default:
		into.set(name, n.Value, facts.Position{File: file, Line: n.Line})
	}
}
