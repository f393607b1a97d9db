package snapshot

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	vocabulary "github.com/evcatalog/evcatalog/internal/scan/contracts"
)

// checkImports looks for what one scan of everything would have read, and the separate ones did not.
// Where that is contracts, gaps would go unseen, so it is an error.
func (j *joiner) checkImports() error {
	libraries := map[string]bool{}
	for _, s := range j.all {
		for _, service := range s.Facts.Services {
			libraries[service.Library] = true
		}
	}
	for _, s := range j.all {
		reported := map[string]bool{}
		for _, u := range s.Facts.Unread {
			originals := j.originals[u.Package]
			if len(originals) == 0 || originals[0].in == s || !u.Needed && !libraries[originals[0].Module] {
				continue
			}
			fix := howToGet(u)
			if originals[0].Contracts && u.Needed {
				return fmt.Errorf("%s was scanned without the contracts package %s, so the keys that come from it are not known: %s",
					s.describe(), u.Package, fix)
			}
			if module := originals[0].Module; !reported[module] {
				reported[module] = true
				s.Facts.Problems = append(s.Facts.Problems, facts.Problem{
					At: u.At, Message: "this was scanned without " + module + ", which it imports from " + originals[0].in.Repositories[0].Name, Fix: fix,
				})
			}
		}
		if err := j.checkSameContracts(s); err != nil {
			return err
		}
	}
	return nil
}

// checkSameContracts catches a package that was taken for contracts in one repository's scan and not in another's.
func (j *joiner) checkSameContracts(s *Snapshot) error {
	reported := map[string]bool{}
	for _, copied := range s.Facts.Sources {
		holder := j.held[copied.Module]
		if !copied.Copy || holder == nil || holder == s || reported[copied.Package] {
			continue
		}
		reported[copied.Package] = true
		originals := j.originals[copied.Package]
		isContracts := slices.ContainsFunc(originals, func(o original) bool { return o.Contracts })
		holdsAny := slices.ContainsFunc(holder.Facts.Contracts, func(c facts.Contracts) bool { return c.Module == copied.Module })
		switch {
		case copied.Contracts && !isContracts && (len(originals) > 0 || !holdsAny) && holdsKeys(s, copied.Package):
			return fmt.Errorf("%s takes %s for contracts, but %s, which keeps it, "+
				"does not, so a new constant would go unseen: scan that with --contracts %[2]s",
				s.describe(), copied.Package, holder.describe())
		case isContracts && !copied.Contracts && len(s.Facts.Services) > 0:
			s.Facts.Problems = append(s.Facts.Problems, facts.Problem{
				At:      facts.Position{File: s.Facts.Services[0].Dir},
				Message: "this was scanned without taking " + copied.Package + " for contracts, so its use of their constants is not known",
				Fix:     "scan it with --contracts " + copied.Package, Minor: true,
			})
		}
	}
	return nil
}

func holdsKeys(s *Snapshot, pkg string) bool {
	return slices.ContainsFunc(s.Facts.Candidates.All, func(c facts.Candidate) bool { return c.Package == pkg })
}

func (s *Snapshot) describe() string {
	return s.Repositories[0].Name + " (" + cmp.Or(s.file, "the scanned source") + ")"
}

// CheckContractsNamed fails on a pattern that names no package which a scan took for contracts.
func (s *System) CheckContractsNamed(patterns []string) error {
	for _, pattern := range patterns {
		matches := func(source facts.Source) bool {
			return source.Contracts && vocabulary.Match([]string{pattern}, "", source.Package, path.Dir(source.At.File))
		}
		if !slices.Contains(s.Facts.ContractsNamed, pattern) && !slices.ContainsFunc(s.Facts.Sources, matches) {
			return fmt.Errorf("no contracts in the scanned source or in the facts match --contracts %q: "+
				"facts hold only what their scan took for contracts, so give it to evcatalog scan too", pattern)
		}
	}
	return nil
}

func howToGet(u facts.Unread) string {
	switch path.Ext(u.At.File) {
	case ".go":
		return `run "go mod download" before the scan`
	case ".java":
		return "check out its source, and give the scan both folders"
	}
	switch path.Base(u.At.File) {
	case "package.json":
		return `run "npm install" before the scan`
	case "pyproject.toml", "requirements.txt", "setup.py", "setup.cfg", "Pipfile":
		return "check out its source, and give the scan both folders"
	}
	return `run "composer install" before the scan`
}
