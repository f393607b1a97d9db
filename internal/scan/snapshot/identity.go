package snapshot

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/naming"
)

// is reports whether r is a checkout of the stored repository.
//
// A shared history or module alone does not say so, as repositories that were made from one
// template have those too, and taking one for another would drop its services from the check.
func (r *Repository) is(stored *Repository) bool {
	hasOwnName := slices.ContainsFunc(stored.Modules, naming.Tells)
	hasSameCode := r.sharesCode(stored) && (hasOwnName || r.sharesHistory(stored))
	switch {
	case r.Named || stored.Named:
		return strings.EqualFold(r.Name, stored.Name) || r.Named != stored.Named && r.Remote != "" && r.address() == stored.address()
	case r.Remote != "" && stored.Remote != "":
		isFork := strings.EqualFold(path.Base(r.Remote), path.Base(stored.Remote)) && hasSameCode && !r.hasOtherHistory(stored)
		return r.address() == stored.address() || isFork
	case r.Commit != "" && r.Commit == stored.Commit:
		return true
	}
	return hasSameCode || strings.EqualFold(path.Base(r.Name), path.Base(stored.Name)) && slices.Equal(r.Modules, stored.Modules) && !r.hasOtherHistory(stored)
}

// address is the same for a repository's https and ssh remotes.
func (r *Repository) address() string {
	site, err := url.Parse(r.Site)
	if err != nil {
		return ""
	}
	return strings.ToLower(site.Hostname() + "/" + r.Remote)
}

// sharesCode reports whether r has most of the stored one's modules or, where that has none, its history.
func (r *Repository) sharesCode(stored *Repository) bool {
	if len(stored.Modules) == 0 {
		return r.sharesHistory(stored)
	}
	shared := 0
	for _, module := range stored.Modules {
		if _, found := slices.BinarySearch(r.Modules, module); found {
			shared++
		}
	}
	return 2*shared > len(stored.Modules)
}

func (r *Repository) sharesHistory(other *Repository) bool {
	return r.FirstCommit != "" && r.FirstCommit == other.FirstCommit
}

func (r *Repository) hasOtherHistory(other *Repository) bool {
	return r.FirstCommit != "" && other.FirstCommit != "" && r.FirstCommit != other.FirstCommit
}

// marks gives what a checkout is filed under, and what to look under for the others of its
// repository. Two with remotes need the same last name, which spares comparing all that one template made.
func (r *Repository) marks() (own, sought []string) {
	own = []string{"name " + strings.ToLower(path.Base(r.Name))}
	if r.Remote != "" {
		own = append(own, "name "+strings.ToLower(path.Base(r.Remote)))
	}
	sought = slices.Clone(own)
	for _, mark := range slices.Concat(r.Modules, []string{r.Commit, r.FirstCommit}) {
		switch {
		case mark == "":
		case r.Remote != "":
			own, sought = append(own, "hosted "+mark), append(sought, "local "+mark)
		default:
			own, sought = append(own, "local "+mark), append(sought, "local "+mark, "hosted "+mark)
		}
	}
	return own, sought
}

// overlaps reports whether a folder was scanned in both of two checkouts.
func (r *Repository) overlaps(other *Repository) bool {
	return slices.ContainsFunc(r.Folders, other.covers) || slices.ContainsFunc(other.Folders, r.covers)
}

// covers reports whether a path from the root was scanned.
func (r *Repository) covers(file string) bool {
	return slices.ContainsFunc(r.Folders, func(folder string) bool {
		_, ok := below(folder, file)
		return ok
	})
}
