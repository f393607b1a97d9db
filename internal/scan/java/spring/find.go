// Package spring reads applications that use Spring AMQP.
//
// Topology comes from evaluating beans and listeners' annotations, and publishes
// from following the code to a template. The container, its settings and the
// library's builders are modelled here.
package spring

import (
	"cmp"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/java"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/application"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/naming"
)

var startsSpring = regexp.MustCompile(`(?m)^\s*@SpringBootApplication|SpringApplication(\.run|Builder)\(`)

const amqpPackage = "org.springframework.amqp"

// Find gives the Spring applications in a tree that use AMQP, themselves or through a module that they depend on.
func Find(l *application.Loader) (apps []*application.Application) {
	modules := findModules(l)
	needed := map[*module]bool{}
	all := slices.SortedFunc(maps.Values(modules), func(a, b *module) int { return cmp.Compare(a.dir, b.dir) })
	for _, m := range all {
		m.survey(l)
		for _, library := range m.closure(l, modules) {
			needed[library] = true
		}
	}
	for _, m := range all {
		libraries := m.closure(l, modules)
		usesAMQP := m.evidence != "" || slices.ContainsFunc(libraries, func(library *module) bool { return library.evidence != "" })
		// A module that nothing starts or includes is taken to be started in some other way.
		if usesAMQP && (m.starts || !needed[m] && m.evidence != "") {
			apps = append(apps, m.application(l, libraries))
		}
	}
	return apps
}

// survey looks through a module's text, so that only applications that use AMQP are parsed.
func (m *module) survey(l *application.Loader) {
	if m.surveyed {
		return
	}
	if m.surveyed = true; rabbitBinder.MatchString(m.build) && len(m.sources) > 0 {
		m.evidence = m.buildFile
	}
	for _, path := range m.sources {
		text := l.Peek(path)
		m.starts = m.starts || strings.Contains(text, "SpringApplication") && startsSpring.MatchString(text) ||
			strings.Contains(text, "\n@SpringBootApplication")
		if strings.Contains(text, amqpPackage) {
			m.evidence = cmp.Or(m.evidence, path)
		}
	}
}

func (m *module) application(l *application.Loader, libraries []*module) *application.Application {
	app := &application.Application{
		Program: naming.Program{Dir: l.Relative(m.dir), Module: cmp.Or(m.name, "app")}, Language: java.Language, Framework: "Spring",
		Manifest: cmp.Or(m.buildFile, m.evidence), Sources: m.sources,
		Sinks: interpret.Sinks{Names: sinks, Packages: []string{amqpPackage, streamPackage, "com.rabbitmq"}},
		Signs: []string{amqpPackage}, Runtime: []string{"java", "jdk", "jre", "maven", "gradle", "temurin", "corretto"},
	}
	for _, library := range libraries {
		app.Libraries = append(app.Libraries, library.asLibrary())
	}
	modules := append([]*module{m}, libraries...)
	app.Evaluate = func(r *application.Run) { read(r, modules) }
	return app
}

func (m *module) asLibrary() application.Library {
	return application.Library{Contracts: facts.Contracts{Module: cmp.Or(m.name, filepath.Base(m.dir)), From: "scanned"}, Sources: m.sources}
}

// Modules gives every module in a tree as a library.
func Modules(l *application.Loader) (libraries []application.Library) {
	modules := findModules(l)
	for _, dir := range slices.Sorted(maps.Keys(modules)) {
		libraries = append(libraries, modules[dir].asLibrary())
	}
	return libraries
}
