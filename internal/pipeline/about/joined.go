package about

import (
	"cmp"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/repo/forge"
	"github.com/evcatalog/evcatalog/internal/scan/snapshot"
)

// joinedRepositories gives those that the facts come from. One that is only a folder is left out, as in a scan.
func joinedRepositories(joined *snapshot.System) (all []catalog.Repository) {
	for _, r := range joined.Repositories {
		if r.Commit != "" || r.Remote != "" || r.Named {
			all = append(all, catalog.Repository{Name: r.Name, Commit: r.Commit, URL: r.Forge().CommitURL(r.Commit)})
		}
	}
	return all
}

// linkTo prefers the repository's own template, since repositories may be on different hosts.
func linkTo(place snapshot.Place, line int, template string) string {
	r := place.Repository
	if r == nil || r.Commit == "" && r.Remote == "" && !r.Named {
		return ""
	}
	return forge.Link(cmp.Or(r.SourceURL, template, r.Forge().Template(place.Path)), forge.Place{
		Repository: r.Name, Commit: r.Commit, Path: place.Path, Line: line,
	})
}

// keptElsewhere stands for the text of a README, which facts do not hold.
func keptElsewhere(url string) string {
	if url == "" {
		return "The text is in the service's repository."
	}
	return "The text is in [the service's repository](<" + url + ">)."
}
