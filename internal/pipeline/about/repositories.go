package about

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/repo/checkout"
	"github.com/evcatalog/evcatalog/internal/repo/forge"
	"github.com/evcatalog/evcatalog/internal/scan/snapshot"
)

type repository struct {
	catalog.Repository
	remote forge.Remote
}

// repositories are the work trees that the catalogue's files lie in.
type repositories struct {
	template string
	// folders are those that a position may start from, in the order of textfile.Namer.
	folders []string
	byRoot  map[string]*repository
	// joined, if set, knows where the code is. Only other files are then looked for on disk.
	joined *snapshot.System

	mu    sync.Mutex
	files map[string]location
}

// location is a slash path from a work tree's root. It is zero for a file in none.
type location struct{ root, path string }

func findRepositories(ctx context.Context, c *catalog.Catalog, root string, in Input) *repositories {
	r := &repositories{
		template: in.Config.SourceURL, joined: in.Joined, folders: []string{root, "."}, byRoot: map[string]*repository{}, files: map[string]location{},
	}
	named := slices.Concat(in.Config.Definitions, in.Config.Docs, []string{in.Config.Path, in.Config.Baseline})
	named = slices.DeleteFunc(named, func(path string) bool { return path == "" || path == "-" })
	for _, path := range named {
		r.folders = append(r.folders, filepath.Dir(filepath.Clean(path)))
	}
	if in.Joined == nil {
		named = append(named, in.Dirs...)
		eachFile(c, func(file string) { r.add(ctx, r.locate(file).root) })
	}
	for _, path := range named {
		if tree, found := checkout.Around(path); found {
			r.add(ctx, tree.Root)
		}
	}
	return r
}

// eachFile visits the places where a repository below the scan's root may show.
func eachFile(c *catalog.Catalog, visit func(file string)) {
	evidence := func(e catalog.Evidence) {
		visit(e.At.File)
		for _, step := range e.Trace {
			visit(step.At.File)
		}
	}
	origins := func(all catalog.Origins) {
		for _, o := range all {
			evidence(o.Evidence)
		}
	}
	for _, s := range c.Services {
		visit(s.Dir)
	}
	for _, t := range c.Types {
		visit(t.At.File)
	}
	for _, e := range c.Events {
		if e.Constant != nil {
			visit(e.Constant.At.File)
		}
		for _, p := range e.Publishers {
			evidence(p.Evidence)
		}
		for _, d := range e.Deliveries {
			visit(d.At.File)
		}
	}
	for _, e := range c.Exchanges {
		origins(e.Origins)
	}
	for _, q := range c.Queues {
		origins(q.Origins)
		for _, consumer := range q.Consumers {
			evidence(consumer.Evidence)
		}
	}
	for _, b := range c.Bindings {
		origins(b.Origins)
	}
	for _, p := range c.Policies {
		origins(p.Origins)
	}
}

func (r *repositories) add(ctx context.Context, root string) {
	if root == "" || r.byRoot[root] != nil {
		return
	}
	tree := checkout.Checkout{Root: root}
	remote, commit := forge.ParseRemote(tree.Remote(ctx)), tree.Commit(ctx)
	r.byRoot[root] = &repository{catalog.Repository{Name: cmp.Or(remote.Path, filepath.Base(root)), Commit: commit, URL: remote.CommitURL(commit)}, remote}
}

func (r *repositories) list() (all []catalog.Repository) {
	if r.joined != nil {
		all = joinedRepositories(r.joined)
	}
	joined := all
	for _, repo := range r.byRoot {
		if !slices.ContainsFunc(joined, func(known catalog.Repository) bool { return known.Commit == repo.Commit }) {
			all = append(all, repo.Repository)
		}
	}
	slices.SortFunc(all, func(a, b catalog.Repository) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Commit, b.Commit), cmp.Compare(a.URL, b.URL))
	})
	return slices.Compact(all)
}

func (r *repositories) link(at catalog.At) string {
	if r.joined != nil {
		if place, known := r.joined.Locate(at.File); known {
			return linkTo(place, at.Line, r.template)
		}
	}
	l := r.locate(at.File)
	repo := r.byRoot[l.root]
	if repo == nil && r.joined != nil {
		return linkTo(r.joined.Guess(at.File), at.Line, r.template)
	} else if repo == nil {
		return ""
	}
	return forge.Link(cmp.Or(r.template, repo.remote.Template(l.path)), forge.Place{Repository: repo.Name, Commit: repo.Commit, Path: l.path, Line: at.Line})
}

func (r *repositories) locate(file string) location {
	r.mu.Lock()
	defer r.mu.Unlock()
	l, known := r.files[file]
	if known || file == "" {
		return l
	}
	for _, folder := range r.folders {
		path := filepath.Join(folder, filepath.FromSlash(file))
		if _, err := os.Stat(path); err != nil {
			continue
		}
		if tree, found := checkout.Around(path); found {
			if inTree := tree.Path(".", path); inTree != "" {
				l = location{tree.Root, inTree}
			}
		}
		break
	}
	r.files[file] = l
	return l
}
