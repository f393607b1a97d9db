package application

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/evcatalog/evcatalog/internal/base/textfile"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/repo/confine"
	"github.com/evcatalog/evcatalog/internal/scan/deploy"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/source"
)

// maxFileSize is far above any file that a person wrote.
const maxFileSize = 2 << 20

// Loader reads the files of applications, and lowers each once. It is safe for concurrent use.
type Loader struct {
	*source.Tree
	source.Options
	Deployments *deploy.Deployments
	// Memo is filled or, if the tree has Changes, used. It may be nil.
	Memo *Memo
	mu   sync.Mutex
	// declared holds the folders outside the roots that a manifest names as its libraries.
	declared []string
	lowered  map[string]func() *ir.File
	problems []facts.Problem
}

// NewLoader makes a loader for a tree.
func NewLoader(tree *source.Tree, opts source.Options, deployments *deploy.Deployments) *Loader {
	return &Loader{Tree: tree, Options: opts, Deployments: deployments, lowered: map[string]func() *ir.File{}}
}

// Report notes a problem with a file.
func (l *Loader) Report(p facts.Problem) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !slices.Contains(l.problems, p) {
		l.problems = append(l.problems, p)
	}
}

// At gives a place in a file. The line may be zero.
func (l *Loader) At(path string, line int) facts.Position {
	return facts.Position{File: l.Relative(path), Line: line}
}

// Scanned reports whether a path lies under a root.
func (l *Loader) Scanned(path string) bool {
	return slices.ContainsFunc(l.Roots, func(root string) bool { return source.Within(root, path) })
}

// Declare allows a library's folder to be read although it is outside the roots, unless a link leads to it.
func (l *Loader) Declare(dir string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.Confined || l.Bounds.Holds(dir) {
		l.declared = append(l.declared, dir)
	}
}

// Resolve follows links, and reports false if the path does not exist or they lead out of what may be read.
func (l *Loader) Resolve(path string) (string, bool) {
	target, err := filepath.EvalSymlinks(path)
	l.mu.Lock()
	defer l.mu.Unlock()
	return target, err == nil && confine.Bounds(slices.Concat(l.Roots, l.declared)).Has(target)
}

// List gives the files below a folder, which need not have been walked yet.
func (l *Loader) List(dir string) []string {
	dir, allowed := l.Resolve(dir)
	if !allowed {
		return nil
	} else if files := l.Under(dir); len(files) > 0 {
		return files
	}
	tree, err := source.Walk([]string{dir}, l.Base)
	if err != nil {
		return nil
	}
	return tree.Files
}

// Text gives a file's text with plain line ends. It reports any reason for not reading one that exists.
func (l *Loader) Text(path string) (string, bool) {
	text, problem := l.read(path)
	if problem != nil && problem.Message != "" {
		problem.At, problem.Omits = l.At(path, 0), facts.OmitsFile
		l.Report(*problem)
	}
	return text, problem == nil
}

// Peek is Text for a file that may well have nothing to say.
func (l *Loader) Peek(path string) string {
	text, _ := l.read(path)
	return text
}

func (l *Loader) read(path string) (string, *facts.Problem) {
	target, allowed := l.Resolve(path)
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), err == nil && !info.Mode().IsRegular():
		return "", &facts.Problem{}
	case err == nil && !allowed:
		return "", &facts.Problem{
			Message: "this file lies outside the scanned folders, or links to one that does, so it was not read", Fix: "scan the folder that holds it too",
		}
	case err == nil && info.Size() > maxFileSize:
		return "", &facts.Problem{Message: "this file is larger than 2 MiB, so it was not read", Fix: "if it holds keys or handlers, split it", Minor: true}
	}
	text, err := textfile.Read(target)
	if err != nil {
		return "", &facts.Problem{Message: "this file cannot be read", Fix: "give read access to it", Broken: true}
	}
	return strings.ReplaceAll(strings.ReplaceAll(string(text), "\r\n", "\n"), "\r", "\n"), nil
}

// Lower gives a file in the object language. One that cannot be read is empty, and damaged.
func (l *Loader) Lower(language *Language, path string) *ir.File {
	l.mu.Lock()
	lower := l.lowered[path]
	if lower == nil {
		lower = sync.OnceValue(func() *ir.File {
			text, ok := l.Text(path)
			file := language.Lower(l.Relative(path), text)
			file.Damaged = file.Damaged || !ok
			return file
		})
		l.lowered[path] = lower
	}
	l.mu.Unlock()
	return lower()
}
