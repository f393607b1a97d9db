package snapshot

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/evcatalog/evcatalog/internal/base/textfile"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/repo/checkout"
	"github.com/evcatalog/evcatalog/internal/repo/forge"
	"github.com/evcatalog/evcatalog/internal/scan"
	"github.com/evcatalog/evcatalog/internal/scan/source"
)

// finder gathers the repositories of a scan, by their roots on disk.
type finder struct {
	dirs   []string
	byRoot map[string]*Repository
	isGit  map[*Repository]bool
}

// findRepositories gives those around the scanned folders, and those below them that hold facts.
func findRepositories(ctx context.Context, root string, in Scanned) (all []*Repository) {
	f := finder{byRoot: map[string]*Repository{}, isGit: map[*Repository]bool{}}
	for _, dir := range in.Dirs {
		dir = scan.Root([]string{dir})
		r := f.around(dir, outermostModule(dir))
		f.dirs, r.Folders = append(f.dirs, dir), append(r.Folders, relative(r.onDisk, dir))
	}
	holdsFacts, holdsService := map[*Repository]bool{}, map[*Repository]bool{}
	for _, s := range in.Facts.Services {
		r := f.holder(filepath.Join(root, s.Dir))
		holdsFacts[r], holdsService[r] = true, true
	}
	for _, file := range contentFiles(in.Facts) {
		holdsFacts[f.holder(filepath.Join(root, file))] = true
	}
	f.assignModules(root, in.Facts.Modules)
	for _, root := range slices.Sorted(maps.Keys(f.byRoot)) {
		r := f.byRoot[root]
		if !holdsFacts[r] && r.Folders == nil {
			continue
		}
		if !holdsFacts[r] && slices.ContainsFunc(slices.Collect(maps.Values(f.byRoot)), func(inner *Repository) bool {
			return holdsFacts[inner] && source.Within(root, inner.onDisk)
		}) {
			continue // it is only the folder that holds the checkouts
		}
		r.Embedded = !holdsService[r] && slices.ContainsFunc(all, func(outer *Repository) bool {
			return f.isGit[outer] && holdsService[outer] && source.Within(outer.onDisk, root)
		})
		if r.Name, r.SourceURL = filepath.Base(root), in.SourceURL; f.isGit[r] {
			r.askGit(ctx)
		}
		if r.Folders == nil {
			r.Folders = []string{"."}
		}
		all = append(all, r)
	}
	if in.Name != "" {
		all[0].Name, all[0].Named = in.Name, true
	}
	return all
}

// contentFiles gives those that hold something which another repository may use.
func contentFiles(found facts.Facts) (files []string) {
	copied := map[string]bool{}
	for _, s := range found.Sources {
		copied[s.At.File], files = s.Copy, append(files, s.At.File)
	}
	for _, c := range slices.Concat(found.Constants, found.ExchangeConstants) {
		files = append(files, c.At.File)
	}
	slices.Sort(files)
	return slices.DeleteFunc(slices.Compact(files), func(file string) bool { return copied[file] })
}

// around gives the work tree around a path, or the stand-in.
func (f *finder) around(path, standIn string) *Repository {
	tree, isGit := checkout.Around(path)
	root := cmp.Or(tree.Root, standIn)
	if f.byRoot[root] == nil {
		f.byRoot[root] = &Repository{onDisk: root}
		f.isGit[f.byRoot[root]] = isGit
	}
	return f.byRoot[root]
}

// holder gives nil for a path outside the scanned folders.
func (f *finder) holder(path string) *Repository {
	for _, dir := range f.dirs {
		if source.Within(dir, path) {
			return f.around(path, outermostModule(dir))
		}
	}
	return nil
}

// outermostModule stands in for a work tree, so that the folders of one module count as one repository.
func outermostModule(dir string) string {
	for above := filepath.Dir(dir); above != filepath.Dir(above); above = filepath.Dir(above) {
		if _, err := os.Stat(filepath.Join(above, "go.mod")); err == nil {
			dir = above
		}
	}
	return dir
}

// assignModules gives each repository the module at its root or, without one, its outermost scanned ones.
func (f *finder) assignModules(root string, modules []facts.Module) {
	var outer []string
	for _, m := range slices.SortedFunc(slices.Values(modules), func(a, b facts.Module) int { return cmp.Compare(len(a.At.File), len(b.At.File)) }) {
		dir := filepath.Join(root, m.At.File)
		if r := f.holder(dir); r != nil && !slices.ContainsFunc(outer, func(o string) bool { return source.Within(r.onDisk, o) && source.Within(o, dir) }) {
			outer, r.Modules = append(outer, dir), append(r.Modules, m.Path)
		}
	}
	for _, r := range f.byRoot {
		manifest := filepath.Join(r.onDisk, "go.mod")
		if info, err := os.Lstat(manifest); err == nil && info.Mode().IsRegular() {
			if text, _ := textfile.Read(manifest); modfile.ModulePath(text) != "" {
				r.Modules = []string{modfile.ModulePath(text)}
			}
		}
		slices.Sort(r.Modules)
	}
}

func (r *Repository) askGit(ctx context.Context) {
	tree := checkout.Checkout{Root: r.onDisk}
	url := tree.Remote(ctx)
	remote := forge.ParseRemote(url)
	r.Site, r.Remote, r.Commit, r.FirstCommit = remote.Site, remote.Path, tree.Commit(ctx), tree.FirstCommit(ctx)
	if local := strings.TrimPrefix(url, "file://"); filepath.IsAbs(local) || strings.HasPrefix(local, "../") { // a clone of a folder
		r.Name = cmp.Or(filepath.Base(strings.TrimSuffix(filepath.Clean(local), ".git")), r.Name)
	}
	r.Name = cmp.Or(r.Remote, r.Name)
}
