package scan

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/deploy"
	"github.com/evcatalog/evcatalog/internal/scan/engine/application"
	"github.com/evcatalog/evcatalog/internal/scan/golang"
	"github.com/evcatalog/evcatalog/internal/scan/source"
)

// Memo passes on what one scan has found to the scan of another revision, with the same options. The zero value is empty.
type Memo struct {
	golang       golang.Memo
	applications application.Memo
	// What deployment files are found to say depends on the programs that ask.
	profiles facts.Profiles
	problems []facts.Problem
	// changed is set once the memo is full, and holds the absolute paths of the files in which the next tree differs.
	changed *[]string
}

// Reuse has the next scan take from the memo whatever does not depend on those files.
func (m *Memo) Reuse(changed []string) { m.changed = &changed }

func (m *Memo) open(tree *source.Tree) (*golang.Memo, *application.Memo) {
	if m == nil {
		return nil, nil
	}
	if m.changed != nil {
		tree.Changes = tree.ChangesOf(*m.changed)
	}
	return &m.golang, &m.applications
}

// describe gives the profiles, and the problems of the deployment files.
func (m *Memo) describe(tree *source.Tree, d *deploy.Deployments) (facts.Profiles, []facts.Problem, error) {
	if tree.Changes.SameSettings() {
		return m.profiles, m.problems, nil
	}
	problems := d.Problems()
	profiles, err := d.Profiles()
	if m != nil {
		m.profiles, m.problems = profiles, slices.Clone(problems)
	}
	return profiles, problems, err
}
