package revision

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/repo/checkout"
)

// Copy is the work tree as it would be with the revision checked out: what git ignores stays as it is.
type Copy struct {
	Revision
	// Dir stands for the work tree's root, and has its name.
	Dir string
	// Changed holds the files, as paths within Dir, that differ from the work tree's or that only one side has.
	Changed []string

	temporary string
}

// maxFileSize is above that of any file that is read.
const maxFileSize = 256 << 20

// neverRead matches what no scan opens, and what would cost most to copy.
var neverRead = regexp.MustCompile(`(?i)(^|/)(node_modules|testdata|\.git|\.venv|\.terraform|\.gradle|\.next|\.cache|__pycache__)(/|$)` +
	`|\.(png|jpe?g|gif|webp|ico|svg|pdf|mp[34]|wav|woff2?|ttf|eot|zip|gz|tgz|xz|jar|class|a|o|so|exe|bin|map|csv|sql|log)$`)

// Write makes the copy. The caller removes it.
func (r Revision) Write(ctx context.Context) (*Copy, error) {
	temporary, err := os.MkdirTemp("", "evcatalog-base-")
	if err != nil {
		return nil, fmt.Errorf("making a folder for the base: %w", err)
	}
	c := &Copy{Revision: r, temporary: temporary, Dir: filepath.Join(checkout.Resolved(temporary), filepath.Base(r.Root))}
	if err := c.fill(ctx, r, c.Dir); err != nil {
		return nil, errors.Join(err, c.Remove())
	}
	// A manifest may name a folder beside the repository. Without links, as on Windows, the base does without it.
	siblings, _ := os.ReadDir(filepath.Dir(r.Root))
	for _, sibling := range siblings {
		if sibling.IsDir() {
			_ = os.Symlink(filepath.Join(filepath.Dir(r.Root), sibling.Name()), filepath.Join(filepath.Dir(c.Dir), sibling.Name()))
		}
	}
	return c, nil
}

// Remove deletes the copy.
func (c *Copy) Remove() error { return os.RemoveAll(c.temporary) }

// Of gives the copy's path for one in the work tree, and reports false for one outside it.
func (c *Copy) Of(original string) (string, bool) {
	inside, err := filepath.Rel(c.Root, filepath.Join(checkout.Resolved(filepath.Dir(original)), filepath.Base(original)))
	if info, statErr := os.Stat(original); statErr == nil && info.IsDir() {
		inside, err = filepath.Rel(c.Root, checkout.Resolved(original))
	}
	return filepath.Join(c.Dir, inside), err == nil && filepath.IsLocal(inside)
}

// fill writes one repository to dir: the outermost, or a submodule.
func (c *Copy) fill(ctx context.Context, r Revision, dir string) error {
	entries, err := r.entries(ctx)
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return err
	}
	// No link in the revision can lead a write out of a root.
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	w := writer{Copy: c, from: r, to: root, left: filesOf(r.Root), made: map[string]bool{}}
	// With it, the copy has the same remote and history as the work tree.
	if err := root.WriteFile(".git", []byte("gitdir: "+r.Ask(ctx, "rev-parse", "--absolute-git-dir")+"\n"), 0o600); err != nil {
		return err
	}
	if err := w.writeTracked(ctx, slices.DeleteFunc(entries, func(e entry) bool { return neverRead.MatchString(e.path) })); err != nil {
		return err
	}
	return w.writeIgnored(ctx)
}

// filesOf lists a work tree, without the repositories that lie within it.
func filesOf(root string) map[string]fs.FileMode {
	files := map[string]fs.FileMode{}
	_ = fs.WalkDir(os.DirFS(root), ".", func(name string, found fs.DirEntry, err error) error { // the scan reports what cannot be read
		switch {
		case err != nil || name == ".":
		case !found.IsDir() && !neverRead.MatchString(name):
			files[name] = found.Type()
		case found.IsDir() && neverRead.MatchString(name+"/"):
			return fs.SkipDir
		}
		return nil
	})
	return files
}

type writer struct {
	*Copy
	from Revision
	to   *os.Root
	// left holds the work tree's files that the revision has not accounted for.
	left map[string]fs.FileMode
	made map[string]bool
}

func (w writer) writeTracked(ctx context.Context, entries []entry) error {
	var differing []entry
	for _, e := range entries {
		var err error
		if content, ok := w.current(e.path); e.mode == submoduleMode {
			err = w.writeSubmodule(ctx, e)
		} else if ok && e.holds(content) {
			err = w.write(e.path, e.mode == linkMode, content)
		} else {
			differing = append(differing, e)
		}
		if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		}
	}
	// A sparse clone has neither side of what it leaves out.
	checkedOut := func(e entry) bool {
		_, exists := w.left[e.path]
		return exists
	}
	err := w.from.read(ctx, differing, checkedOut, func(e entry, content []byte) error {
		// Git may have checked it out with other line ends.
		if current, ok := w.current(e.path); !ok || !bytes.Equal(bytes.ReplaceAll(current, []byte("\r\n"), []byte("\n")), content) {
			w.noteChange(e.path)
		}
		return w.write(e.path, e.mode == linkMode, content)
	})
	for _, e := range entries {
		delete(w.left, e.path)
	}
	return err
}

// writeSubmodule takes the commit that the revision names if that is at hand, and otherwise the one that is checked out.
func (w writer) writeSubmodule(ctx context.Context, e entry) error {
	inner := Revision{checkout.Checkout{Root: filepath.Join(w.from.Root, e.path)}, e.object}
	if inner.Ask(ctx, "cat-file", "-t", e.object) == "" {
		if inner.Commit = inner.Checkout.Commit(ctx); inner.Commit == "" {
			return nil
		}
	}
	maps.DeleteFunc(w.left, func(name string, _ fs.FileMode) bool { return strings.HasPrefix(name, e.path+"/") })
	if err := w.to.MkdirAll(e.path, 0o700); err != nil {
		return err
	}
	return w.fill(ctx, inner, filepath.Join(w.to.Name(), e.path))
}

func (w writer) writeIgnored(ctx context.Context) error {
	for _, name := range w.from.ignored(ctx, slices.Sorted(maps.Keys(w.left))) {
		// It may lie where the revision has a file or a link, and is then no part of the base.
		if content, ok := w.current(name); ok && w.write(name, w.left[name] == fs.ModeSymlink, content) == nil {
			delete(w.left, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(w.left)) {
		w.noteChange(name)
	}
	return ctx.Err()
}

func (w writer) noteChange(name string) {
	w.Changed = append(w.Changed, filepath.Join(w.to.Name(), name))
}

// current gives the content of a file of the work tree or, as git has it, a link's target.
func (w writer) current(name string) ([]byte, bool) {
	mode, exists := w.left[name]
	name = filepath.Join(w.from.Root, name)
	if mode == fs.ModeSymlink {
		target, err := os.Readlink(name)
		return []byte(filepath.ToSlash(target)), err == nil
	}
	if info, err := os.Stat(name); !exists || err != nil || !mode.IsRegular() || info.Size() > maxFileSize {
		return nil, false
	}
	content, err := os.ReadFile(name)
	return content, err == nil
}

func (w writer) write(name string, link bool, content []byte) error {
	if dir := path.Dir(name); !w.made[dir] {
		if err := w.to.MkdirAll(dir, 0o700); err != nil {
			return err
		}
		w.made[dir] = true
	}
	if link {
		_ = w.to.Symlink(string(content), name) // Windows may not allow it, and git then has none either
		return nil
	}
	return w.to.WriteFile(name, content, 0o600)
}
