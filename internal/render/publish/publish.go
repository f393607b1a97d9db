// Package publish puts a generated folder in place, whole or not at all.
package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// marker lists the top-level entries that were written, one on each line. Only
// a folder that holds nothing else may be replaced.
const marker = ".evcatalog"

// WriteFunc writes one file, given by its slash path within the folder.
type WriteFunc func(path string, content []byte) error

// Check gives an error if replacing dir would lose anything.
func Check(dir string) error {
	if check(dir) == nil {
		return nil
	}
	return check(dir) // another build may have swapped it in the middle of the first look
}

func check(dir string) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return fmt.Errorf("cannot write the site to %s: %w. Pass -o a new or an empty folder", dir, errors.Unwrap(err))
	}
	listed, _ := os.ReadFile(filepath.Join(dir, marker)) // with no marker, nothing is ours
	ours := append(strings.Fields(string(listed)), marker, ".DS_Store")
	for _, entry := range entries {
		if !slices.Contains(ours, entry.Name()) {
			return fmt.Errorf("%s holds %s, which evcatalog did not write, and a build replaces the whole folder. Pass -o a new or an empty folder",
				dir, entry.Name())
		}
	}
	return nil
}

// Replace has fill write a new folder beside dir, then swaps the two. Builds of one folder take turns.
func Replace(ctx context.Context, dir string, fill func(WriteFunc) error) error {
	target, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	if resolved, err := filepath.EvalSymlinks(target); err == nil {
		target = resolved
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return fmt.Errorf("cannot write the site: %w", err)
	}
	release, err := takeTurn(ctx, target)
	if err != nil {
		return err
	}
	defer release()
	work, err := os.MkdirTemp(filepath.Dir(target), beside(target))
	if err != nil {
		return fmt.Errorf("cannot write the site: %w. The folder above %s must be writable", err, dir)
	}
	defer os.RemoveAll(work)
	// MkdirTemp's folder is private; one made inside it has the usual permissions.
	fresh := filepath.Join(work, "new")
	if err := write(fresh, fill); err != nil {
		if failed, ok := errors.AsType[*fs.PathError](err); ok { // its path is the temporary one
			err = failed.Err
		}
		return fmt.Errorf("writing the site beside %s: %w", dir, err)
	}
	if err := cmp.Or(ctx.Err(), check(dir)); err != nil {
		return err
	}
	if err := swap(fresh, target); err != nil {
		return fmt.Errorf("replacing %s: %w. If it is a mount point, pass -o a folder inside it", dir, err)
	}
	return nil
}

func write(dir string, fill func(WriteFunc) error) error {
	top := map[string]bool{}
	writeFile := func(path string, content []byte) error {
		if !filepath.IsLocal(path) {
			return fmt.Errorf("%q is outside the site", path)
		}
		first, _, _ := strings.Cut(path, "/")
		top[first], path = true, filepath.Join(dir, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		return os.WriteFile(path, content, 0o666)
	}
	if err := fill(writeFile); err != nil {
		return err
	}
	return writeFile(marker, []byte(strings.Join(slices.Sorted(maps.Keys(top)), "\n")+"\n"))
}

// swap takes one step where the system can exchange two folders, else two.
func swap(fresh, target string) error {
	if exchange(fresh, target) == nil {
		return nil
	}
	old := fresh + ".old"
	if err := os.Rename(target, old); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	err := os.Rename(fresh, target)
	if err != nil {
		_ = os.Rename(old, target)
	}
	return err
}
