package application

import (
	"path"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/source"
)

// Memo keeps the runs of one scan, so that the scan of another revision follows only the applications whose input differs.
// The zero value is empty.
type Memo struct {
	// runs has an entry for every application, by its manifest.
	runs     map[string]kept
	problems []facts.Problem
}

type kept struct {
	run     *Run
	service facts.Service
	sources []string
}

func (l *Loader) sourcesOf(app *Application) (files []string) {
	paths := slices.Clone(app.Sources)
	for _, library := range app.Libraries {
		paths = append(paths, library.Sources...)
	}
	for _, path := range paths {
		files = append(files, l.Relative(path))
	}
	return files
}

func (l *Loader) keyOf(app *Application) string {
	return l.Relative(app.Manifest) + " " + app.Dir + " " + app.Name
}

// remember takes a run, or nil, for each application.
func (m *Memo) remember(l *Loader, apps []*Application, runs []*Run) {
	m.runs, m.problems = map[string]kept{}, slices.Clone(l.problems)
	for i, app := range apps {
		if runs[i] != nil {
			m.runs[l.keyOf(app)] = kept{run: runs[i], service: runs[i].Service.Clone(), sources: l.sourcesOf(app)}
		}
	}
}

// recall gives a run for each application that is as it was, and nil for the others.
func (m *Memo) recall(l *Loader, apps []*Application) []*Run {
	runs := make([]*Run, len(apps))
	// Which container runs an application depends on which others there are.
	if m == nil || !l.Changes.SameSettings() || len(m.runs) != len(apps) {
		return runs
	}
	for i, app := range apps {
		known, found := m.runs[l.keyOf(app)]
		differs := func(file string) bool { return !l.Changes.SameFolder(path.Dir(file)) }
		if found && l.Changes.SameBelow(app.Dir) && slices.Equal(known.sources, l.sourcesOf(app)) && !slices.ContainsFunc(known.sources, differs) {
			runs[i] = known.run
			runs[i].Service = known.service
			for _, p := range m.problems {
				if source.Within(app.Dir, p.At.File) || app.Dir == "." {
					l.Report(p)
				}
			}
		}
	}
	return runs
}
