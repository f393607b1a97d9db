// Package config reads evcatalog.yaml into plain records. It imports no phase: what only a phase
// can judge, such as the ID of a rule, it asks of a Vocabulary.
package config

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/evcatalog/evcatalog/internal/base/textfile"
	"github.com/evcatalog/evcatalog/internal/base/yamlfile"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/repo/forge"
)

// FileName is the name under which the file is looked for.
const FileName = "evcatalog.yaml"

// Version is the newest format that this release reads. A file with none is version 1.
const Version = "1"

// Config is the content of the file. Its paths are resolved against the file's folder.
type Config struct {
	// Path is empty where there is no file. Shown is that path as positions have it, which the pipeline knows.
	Path, Shown                             string
	Broker, BrokerCA, BrokerCert, BrokerKey string
	Vhost, Exchange                         string
	// Traffic holds the paths of what a running system has recorded.
	Traffic []string
	// Profile, EnvFiles and NoDiscover say which deployment files are read.
	Profile                               string
	EnvFiles                              []string
	NoDiscover                            bool
	Definitions, Contracts, Tags          []string
	Values                                map[string][]string
	Services                              []Service
	Libraries                             []Library
	Rules                                 map[string]catalog.Severity
	Ignores                               []Ignore
	Retired                               []Retirement
	Conventions                           Conventions
	Baseline                              string
	Environment, SourceURL, ManagementURL string
	// Docs holds folders of Markdown.
	Docs []string
	// Facts holds files that scan wrote, and folders of them. Repository names the scanned one among them.
	Facts, ExpectedServices []string
	Repository              string
}

// Service corrects the services that Match names: by name, by folder or by a pattern for either.
type Service struct {
	Match string
	// Exact is set where Match is a name and nothing else.
	Exact bool
	// Where is the file and line, for an entry that matches nothing.
	Where   facts.Position
	Rename  string
	Exclude bool
	Values  map[string][]string
	Owners  []string
	// Declares is what the entry says that the service does, where no scan can.
	Declares facts.Service
}

// Find gives the file in the first of the folders that has one, or "".
func Find(dirs []string) string {
	for _, dir := range dirs {
		for _, name := range []string{FileName, "evcatalog.yml"} {
			if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
				return filepath.Join(dir, name)
			}
		}
	}
	return ""
}

// Read reads a file, and reports all of its mistakes at once.
func Read(path string, known Vocabulary) (Config, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return Config{}, err
	}
	documents, err := yamlfile.Parse(path, text)
	if err != nil {
		return Config{}, err
	}
	c := Config{Path: path}
	r := &reader{path: path, known: known}
	for _, document := range documents {
		r.read(document, &c)
	}
	return c, errors.Join(r.errs...)
}

func (r *reader) read(document *yaml.Node, c *Config) {
	r.fields(document, fields{
		"version": func(n *yaml.Node) {
			if r.text(n) != Version {
				r.fail(n, "version %s is not one that this evcatalog reads: write version: %s, or upgrade evcatalog", n.Value, Version)
			}
		},
		"broker":            r.into(&c.Broker),
		"broker-ca":         func(n *yaml.Node) { c.BrokerCA = r.file(r.text(n)) },
		"broker-cert":       func(n *yaml.Node) { c.BrokerCert = r.file(r.text(n)) },
		"broker-key":        func(n *yaml.Node) { c.BrokerKey = r.file(r.text(n)) },
		"vhost":             r.into(&c.Vhost),
		"exchange":          r.into(&c.Exchange),
		"definitions":       func(n *yaml.Node) { c.Definitions = r.files(n) },
		"docs":              func(n *yaml.Node) { c.Docs = r.files(n) },
		"facts":             func(n *yaml.Node) { c.Facts = r.files(n) },
		"expected-services": func(n *yaml.Node) { c.ExpectedServices = r.list(n) },
		"repository":        r.into(&c.Repository),
		"environment":       r.into(&c.Environment),
		"source-url":        r.checked(&c.SourceURL, forge.CheckTemplate),
		"management-url":    r.checked(&c.ManagementURL, forge.CheckWebURL),
		"contracts":         func(n *yaml.Node) { c.Contracts = r.list(n) },
		"tags":              func(n *yaml.Node) { c.Tags = r.list(n) },
		"values":            func(n *yaml.Node) { c.Values = r.values(n) },
		"profile":           r.into(&c.Profile),
		"env-file":          func(n *yaml.Node) { c.EnvFiles = r.files(n) },
		"traffic":           func(n *yaml.Node) { c.Traffic = r.files(n) },
		"no-discover":       func(n *yaml.Node) { c.NoDiscover = r.flag(n) },
		"services": func(n *yaml.Node) {
			r.entries(n, func(key, value *yaml.Node) { c.Services = append(c.Services, r.service(key, value)) })
		},
		"libraries": func(n *yaml.Node) {
			for _, item := range items(n) {
				c.Libraries = append(c.Libraries, r.library(item))
			}
		},
		"rules": func(n *yaml.Node) { c.Rules = r.rules(n) },
		"ignore": func(n *yaml.Node) {
			for _, item := range items(n) {
				c.Ignores = append(c.Ignores, r.ignore(item))
			}
		},
		"retired":     func(n *yaml.Node) { c.Retired = r.retired(n) },
		"conventions": func(n *yaml.Node) { c.Conventions = r.conventions(n) },
		"baseline":    func(n *yaml.Node) { c.Baseline = r.file(r.text(n)) },
	})
}

func (r *reader) file(path string) string {
	if path == "" {
		return ""
	} else if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(filepath.Dir(r.path), path)
}

func (r *reader) files(n *yaml.Node) (paths []string) {
	for _, path := range r.list(n) {
		paths = append(paths, r.file(path))
	}
	return paths
}

func (r *reader) values(n *yaml.Node) map[string][]string {
	values := map[string][]string{}
	r.entries(n, func(key, value *yaml.Node) {
		// A password is no name in AMQP, and must not reach a result by way of a header.
		values[key.Value] = slices.DeleteFunc(r.list(value), func(text string) bool { return facts.HoldsSecret(key.Value, text) })
	})
	return values
}

func (r *reader) service(key, value *yaml.Node) Service {
	s := Service{Match: key.Value, Where: facts.Position{File: r.path, Line: key.Line}}
	known := r.declaration(&s.Declares)
	maps.Copy(known, fields{
		"language": func(n *yaml.Node) { s.Declares.Language = strings.ToLower(r.text(n)) },
		"rename":   r.into(&s.Rename),
		"exclude": func(n *yaml.Node) {
			s.Exclude = r.flag(n)
		},
		"values": func(n *yaml.Node) { s.Values = r.values(n) },
		"owners": func(n *yaml.Node) { s.Owners = r.list(n) },
	})
	if r.fields(value, known); s.Declares.Declared && isPattern(s.Match) {
		r.fail(key, "%q is a pattern, and a description is of one service: give its name or its folder", s.Match)
	}
	return s
}

// ValuesFor gives the values for one service, or nil if it has none of its own.
// With an empty name it gives those for every service.
func (c Config) ValuesFor(service, dir string) map[string][]string {
	if service == "" {
		return c.Values
	}
	var values map[string][]string
	for _, s := range c.Services {
		if len(s.Values) > 0 && (s.matches(service, dir) || s.Match == c.renamed(service, dir)) {
			if values == nil {
				values = map[string][]string{}
				maps.Copy(values, c.Values)
			}
			maps.Copy(values, s.Values)
		}
	}
	return values
}
