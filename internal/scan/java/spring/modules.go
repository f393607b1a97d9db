package spring

import (
	"cmp"
	"encoding/xml"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/application"
)

// module is a Maven or Gradle project's folder.
type module struct {
	dir, name, plainName string
	buildFile, build     string
	// needs holds the names of what it depends on, and parent that of the project whose needs it inherits.
	needs  []string
	parent string
	// needsAlone holds those that it does not pass on to the modules that depend on it.
	needsAlone []string
	// needsBelow holds what this build file adds to the projects under it.
	needsBelow map[string][]string

	sources, resources []string
	// evidence is a file that uses Spring AMQP, and starts is set where the module has an application's main class.
	evidence         string
	starts, surveyed bool
}

var (
	buildFiles   = []string{"pom.xml", "build.gradle", "build.gradle.kts"}
	notShipped   = regexp.MustCompile(`^/(target|build|out|bin)/|/src/(test\w*|it|\w+Test)/`)
	notInAName   = regexp.MustCompile(`[^a-z0-9]`)
	mainSources  = string(filepath.Separator) + filepath.Join("src", "main") + string(filepath.Separator)
	settingsFile = []string{"settings.gradle", "settings.gradle.kts"}
)

// findModules gives the modules by folder. Code under src/main with no build file is a module too.
func findModules(l *application.Loader) map[string]*module {
	modules := map[string]*module{}
	for _, path := range l.Files {
		dir := filepath.Dir(path)
		if filepath.Ext(path) == ".java" {
			if dir, _, _ = strings.Cut(path, mainSources); dir == path || !l.Scanned(dir) {
				continue
			}
		} else if !slices.Contains(buildFiles, filepath.Base(path)) {
			continue
		}
		if modules[dir] == nil && !strings.Contains("/"+l.Relative(dir)+"/", "/target/") && !strings.Contains(l.Relative(dir), "src/test/") {
			modules[dir] = readModule(l, dir)
		}
	}
	for i := 0; i < len(l.Files) && len(modules) > 0; i++ {
		for dir := filepath.Dir(l.Files[i]); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if m := modules[dir]; m != nil {
				m.add(l.Files[i])
				break
			}
		}
	}
	return modules
}

func (m *module) add(path string) {
	switch relative := filepath.ToSlash(strings.TrimPrefix(path, m.dir)); {
	case notShipped.MatchString(relative):
	case filepath.Ext(path) == ".java":
		m.sources = append(m.sources, path)
	case strings.Contains(relative, "/resources/") || strings.HasPrefix(relative, "/config/"):
		m.resources = append(m.resources, path)
	}
}

func readModule(l *application.Loader, dir string) *module {
	m := &module{dir: dir}
	for _, name := range buildFiles {
		if text := l.Peek(filepath.Join(dir, name)); text != "" && m.build == "" {
			m.buildFile, m.build = filepath.Join(dir, name), text
		}
	}
	if filepath.Ext(m.buildFile) == ".xml" {
		m.readPOM(l)
		return m
	}
	m.needs, m.needsBelow = gradleNeeds(m.build)
	for _, name := range settingsFile {
		if match := gradleName.FindStringSubmatch(l.Peek(filepath.Join(dir, name))); match != nil {
			m.name = match[1]
		}
	}
	return m
}

func (m *module) readPOM(l *application.Loader) {
	var pom struct {
		Name         string `xml:"artifactId"`
		Parent       string `xml:"parent>artifactId"`
		Dependencies []struct {
			Name     string `xml:"artifactId"`
			Scope    string `xml:"scope"`
			Optional string `xml:"optional"`
		} `xml:"dependencies>dependency"`
	}
	decoder := xml.NewDecoder(strings.NewReader(m.build))
	decoder.Strict, decoder.CharsetReader = false, func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
	if err := decoder.Decode(&pom); err != nil && strings.Contains(m.build, "spring") {
		line, _ := decoder.InputPos()
		l.Report(facts.Problem{
			At: l.At(m.buildFile, line), Message: "pom.xml is not valid XML, so the modules that it depends on may be missing", Fix: "correct the file",
		})
	}
	m.name, m.parent = strings.TrimSpace(pom.Name), strings.TrimSpace(pom.Parent)
	for _, d := range pom.Dependencies {
		if d.Optional == "true" || d.Scope == "provided" {
			m.needsAlone = append(m.needsAlone, strings.TrimSpace(d.Name))
		} else if d.Scope != "test" {
			m.needs = append(m.needs, strings.TrimSpace(d.Name))
		}
	}
}

// closure gives the modules that a module depends on, however indirectly.
func (m *module) closure(l *application.Loader, modules map[string]*module) []*module {
	found := []*module{m}
	for i := 0; i < len(found); i++ {
		needs := found[i].needs
		if i == 0 {
			needs = slices.Concat(needs, m.needsAlone)
		}
		for dir := found[i].dir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			above := modules[filepath.Dir(dir)]
			if above == nil {
				continue
			}
			if needs = slices.Concat(needs, above.needsBelow[found[i].key()]); found[i].parent != "" && above.name == found[i].parent ||
				found[i].parent == "" && strings.Contains(above.build, "subprojects") {
				needs = slices.Concat(needs, above.needs)
			}
		}
		for _, name := range needs {
			if library := found[i].nearest(l, name, modules); library != nil && !slices.Contains(found, library) {
				library.survey(l)
				found = append(found, library)
			}
		}
	}
	return found[1:]
}

func plain(name string) string { return notInAName.ReplaceAllString(strings.ToLower(name), "") }

// nearest gives the module with a name that shares most of this one's path, or nil.
func (m *module) nearest(l *application.Loader, name string, modules map[string]*module) (best *module) {
	shared := func(other *module) (n int) {
		for ; n < min(len(m.dir), len(other.dir)) && m.dir[n] == other.dir[n]; n++ {
		}
		return n
	}
	wanted := plain(name)
	for _, dir := range slices.Sorted(maps.Keys(modules)) {
		if other := modules[dir]; other != m && other.key() == wanted && (best == nil || shared(other) > shared(best)) {
			best = other
		}
	}
	if best == nil && slices.Contains(l.Roots, m.dir) {
		return m.sibling(l, name, modules)
	}
	return best
}

func (m *module) key() string {
	if m.plainName == "" {
		m.plainName = plain(cmp.Or(m.name, filepath.Base(m.dir)))
	}
	return m.plainName
}

// sibling reads a module of the same build, when only this one is scanned.
func (m *module) sibling(l *application.Loader, name string, modules map[string]*module) *module {
	parent := filepath.Dir(m.dir)
	dir := filepath.Join(parent, filepath.Base(name))
	exists := func(name string) bool {
		_, err := os.Stat(filepath.Join(parent, name))
		return err == nil
	}
	if filepath.Dir(dir) != parent || modules[dir] != nil || !exists(name) || !exists("pom.xml") && !slices.ContainsFunc(settingsFile, exists) {
		return nil
	}
	l.Declare(dir)
	modules[dir] = readModule(l, dir)
	for _, path := range l.List(dir) {
		modules[dir].add(path)
	}
	return modules[dir]
}
