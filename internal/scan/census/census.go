// Package census finds the services that use RabbitMQ in a way that no scanner reads.
//
// It shares nothing with the evaluators, and goes by text alone: a manifest that
// requires a client, or a source file that imports one. So it names a project that
// only mentions a client, and misses one that reaches it through a library of its own.
package census

import (
	"bytes"
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/parallel"
	"github.com/evcatalog/evcatalog/internal/base/textfile"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/naming"
	"github.com/evcatalog/evcatalog/internal/scan/source"
)

// maxFileSize leaves out bundles and generated code.
const maxFileSize = 1 << 20

// mention is a line that names a client.
type mention struct {
	language *language
	client   string
	path     string
	line     int
	// inManifest is set for a dependency, as against an import.
	inManifest  bool
	readIfFound bool
}

// project is the files of one language under one manifest.
type project struct {
	language *language
	dir      string
}

// Take gives a problem for each project that uses a client that is not read. Found holds what was.
func Take(tree *source.Tree, found *facts.Facts) (problems []facts.Problem) {
	services := found.Services
	mentions := make([]mention, len(tree.Files))
	parallel.Each(len(tree.Files), func(i int) {
		if path := tree.Files[i]; languageOf(path) != nil && !source.IsTest(tree.Relative(path)) {
			mentions[i] = languageOf(path).mentionIn(path)
		}
	})
	evidence := byProject(tree, mentions)
	maps.DeleteFunc(evidence, func(p project, m mention) bool {
		return m.readIfFound && (slices.ContainsFunc(found.Sources, func(s facts.Source) bool { return s.OnDisk == m.path }) ||
			slices.ContainsFunc(services, func(s facts.Service) bool {
				dir := filepath.Join(tree.Base, s.Dir)
				if p.language.scripted {
					return strings.EqualFold(s.Language, p.language.name) && source.Within(dir, m.path) &&
						(s.Dir != "." || dir == p.dir || !hasManifest(tree, p))
				}
				return s.Language != "go" && source.Within(p.dir, dir)
			}))
	})
	projects := slices.SortedFunc(maps.Keys(evidence), func(a, b project) int {
		return cmp.Or(cmp.Compare(a.dir, b.dir), cmp.Compare(a.language.name, b.language.name))
	})
	for i, name := range names(tree, projects, services) {
		problems = append(problems, evidence[projects[i]].problem(tree, name, projects[i].dir))
	}
	return problems
}

func (l *language) mentionIn(path string) (found mention) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxFileSize {
		return found
	}
	text, _ := textfile.Read(path) // a file that cannot be read mentions nothing
	inManifest := l.isManifest(path)
	for _, c := range l.clients {
		sign := c.imported
		if inManifest {
			sign = c.required
		}
		// Looking for the word first is far quicker than the expression, and almost every file lacks it.
		if sign == nil || !inManifest && !bytes.Contains(text, []byte(c.word)) {
			continue
		}
		if at := sign().FindIndex(text); at != nil {
			return mention{l, c.name, path, 1 + bytes.Count(text[:at[1]-1], []byte("\n")), inManifest, c.readIfFound}
		}
	}
	return found
}

// byProject gives each project's best evidence: its manifest's, else that of its first file.
func byProject(tree *source.Tree, mentions []mention) map[project]mention {
	roots := map[project]bool{}
	for _, path := range tree.Files {
		for _, l := range languages {
			if l.isManifest(path) {
				roots[project{l, filepath.Dir(path)}] = true
			}
		}
	}
	evidence, imports := map[project]mention{}, map[project]bool{}
	for _, m := range mentions {
		if m.language == nil {
			continue
		}
		p := projectOf(tree, m, roots)
		if m.language.scripted && m.readIfFound && !m.showsUse(tree, p, roots[p]) {
			continue
		}
		if known, seen := evidence[p]; !seen || m.inManifest && !known.inManifest || known.readIfFound && !m.readIfFound {
			evidence[p] = m
		}
		imports[p] = imports[p] || !m.inManifest
	}
	// The root of a workspace requires what its members use.
	all := slices.Collect(maps.Keys(evidence))
	maps.DeleteFunc(evidence, func(p project, _ mention) bool {
		return !imports[p] && slices.ContainsFunc(all, func(other project) bool {
			return other != p && other.language == p.language && source.Within(p.dir, other.dir)
		})
	})
	return evidence
}

// showsUse is false for a tool or an example. It is also false for a dependency that the project's source would show if it were in use.
func (m mention) showsUse(tree *source.Tree, p project, hasManifest bool) bool {
	root := tree.Base
	if hasManifest {
		root = p.dir
	}
	runs := func(path string) bool {
		within, _ := filepath.Rel(root, path)
		return !lexicon.IsSideline(filepath.ToSlash(within)) && !source.IsTest(tree.Relative(path))
	}
	return runs(m.path) && (!m.inManifest || !slices.ContainsFunc(tree.Under(p.dir), func(path string) bool {
		return slices.Contains(m.language.extensions, filepath.Ext(path)) && runs(path)
	}))
}

// projectOf gives the nearest folder with a manifest, else the file's own.
func projectOf(tree *source.Tree, m mention, roots map[project]bool) project {
	for dir := filepath.Dir(m.path); source.Within(tree.Base, dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if roots[project{m.language, dir}] {
			return project{m.language, dir}
		}
	}
	return project{m.language, filepath.Dir(m.path)}
}

// names gives a project that is read in part the name that it has there.
func names(tree *source.Tree, projects []project, services []facts.Service) (all []string) {
	programs := make([]*naming.Program, len(projects))
	for i, p := range projects {
		dir := tree.Relative(p.dir)
		programs[i] = &naming.Program{Dir: dir, Module: strings.ToLower(p.language.name), Checkout: tree.Checkout(dir)}
	}
	naming.Assign(programs)
	for i, p := range programs {
		if same := slices.IndexFunc(services, func(s facts.Service) bool { return s.Dir == p.Dir && s.Language != "go" }); same >= 0 {
			p.Name = services[same].Name
		} else if slices.ContainsFunc(services, func(s facts.Service) bool { return s.Name == p.Name }) {
			p.Name += "-" + strings.ToLower(projects[i].language.name)
		}
		all = append(all, p.Name)
	}
	return all
}

func (m mention) problem(tree *source.Tree, name, dir string) facts.Problem {
	message := name + " is not read: it uses " + m.client + ", and evcatalog does not read " + m.language.name
	if m.language.read {
		message = "what " + name + " does through " + m.client + " is not read"
	}
	return facts.Problem{
		At: facts.Position{File: tree.Relative(m.path), Line: m.line}, Message: message, Omits: facts.OmitsService,
		Program: facts.Unscanned{Name: name, Language: strings.ToLower(m.language.name), Dir: facts.Position{File: tree.Relative(dir)}},
		Fix:     "say what it publishes and handles under services: in evcatalog.yaml, or exclude it there",
	}
}

func hasManifest(tree *source.Tree, p project) bool {
	return slices.ContainsFunc(tree.Under(p.dir), func(path string) bool { return filepath.Dir(path) == p.dir && p.language.isManifest(path) })
}
