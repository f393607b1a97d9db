package snapshot

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/repo/forge"
)

var objectName = regexp.MustCompile(`^([0-9a-f]{40,64})?$`)

// validate refuses what no scan writes, and what would otherwise be misread or end up in a link.
func (s *Snapshot) validate() (err error) {
	if s.Version < 1 || len(s.Repositories) == 0 || slices.Contains(s.Repositories, nil) || s.Repositories[0].Embedded {
		return errors.New("it needs a version and a repository")
	}
	if s.Empty() {
		return errors.New("it has no service and no contracts")
	}
	for _, r := range s.Repositories {
		if r.Name == "" || len(r.Folders) == 0 || slices.ContainsFunc(append([]string{r.Root}, r.Folders...), leavesRoot) || !objectName.MatchString(r.Commit) {
			return fmt.Errorf("the repository %q needs a name, a root, folders within that, and a whole commit or none", r.Name)
		}
		if err := cmp.Or(forge.CheckTemplate(r.SourceURL), forge.CheckWebURL(r.Site)); err != nil {
			return fmt.Errorf("in the links of %s, %w", r.Name, err)
		}
		slices.Sort(r.Modules)
	}
	names := map[string]bool{}
	for _, service := range s.Facts.Services {
		if service.Name == "" || service.Dir == "" || names[service.Name] {
			return fmt.Errorf("the service %q needs a folder, and a name of its own", service.Name)
		}
		names[service.Name] = true
	}
	each(&s.Facts, func(c *facts.Condition) { err = cmp.Or(err, c.Check()) })
	each(&s.Facts, func(v *facts.Verdict) { err = cmp.Or(err, v.Check()) })
	each(&s.Facts, func(m *facts.Meaning) { err = cmp.Or(err, m.Check()) })
	each(&s.Facts, func(k *facts.DirectiveKind) { err = cmp.Or(err, k.Check()) })
	return err
}

func leavesRoot(folder string) bool {
	_, ok := below(".", folder)
	return !ok || path.Clean(folder) != folder
}
