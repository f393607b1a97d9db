package snapshot

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/evcatalog/evcatalog/internal/base/textfile"
)

// Read reads files, and folders to any depth. A file that is reached twice counts once.
func Read(ctx context.Context, paths []string) ([]*Snapshot, error) {
	var files []string
	seen := map[string]bool{}
	for _, path := range paths {
		found, err := list(path)
		if err != nil {
			return nil, err
		}
		for _, file := range found {
			target, _ := filepath.Abs(file)
			if resolved, err := filepath.EvalSymlinks(target); err == nil {
				target = resolved
			}
			if !seen[target] {
				seen[target], files = true, append(files, file)
			}
		}
	}
	all, errs := make([]*Snapshot, len(files)), make([]error, len(files))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < len(files) && ctx.Err() == nil; i++ {
		group.Go(func() error {
			var text []byte
			if text, errs[i] = textfile.Read(files[i]); errs[i] == nil {
				all[i], errs[i] = Parse(files[i], text)
			}
			return nil
		})
	}
	_ = group.Wait() // the first error in the order of the files is the same in every run
	if i := slices.IndexFunc(errs, func(err error) bool { return err != nil }); i >= 0 {
		return nil, errs[i]
	}
	return all, ctx.Err()
}

// list takes every JSON file in a folder for facts, since passing over a damaged one would drop its services.
func list(path string) (files []string, err error) {
	if info, err := os.Stat(path); err != nil {
		return nil, fmt.Errorf("there is no file or folder %s: --facts takes what evcatalog scan -o FILE wrote", path)
	} else if !info.IsDir() {
		return []string{path}, nil
	}
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		file, hidden := filepath.Join(path, name), name != "." && strings.HasPrefix(filepath.Base(name), ".")
		switch extension := strings.ToLower(filepath.Ext(name)); {
		case err != nil:
			return fmt.Errorf("reading the facts in %s: %w", path, err)
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden, entry.IsDir():
		case entry.Type()&fs.ModeSymlink != 0 && isFolder(file):
			return fmt.Errorf("%s is a link to a folder, which is not followed: pass that folder with another --facts", file)
		case extension == ".json", extension == ".facts", startsAsFacts(file):
			files = append(files, file)
		}
		return nil
	})
	if err == nil && files == nil {
		err = fmt.Errorf("the folder %s holds no facts: check that the files from evcatalog scan -o FILE were copied there", path)
	}
	return files, err
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func startsAsFacts(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := textfile.ReadFrom(io.LimitReader(file, 128), path)
	return marked.Match(start)
}
