package load

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/evcatalog/evcatalog/internal/base/parallel"
)

// Services run on Linux whatever machine scans them, and a result must not
// depend on that machine.
const targetOS, targetArch = "linux", "amd64"

// offline keeps the go command from fetching, building or writing anything. With modules
// off, no missing dependency or newer Go can fail a listing, and one serves every module.
var offline = []string{
	"GO111MODULE=off", "GOPROXY=off", "GOWORK=off", "GOTOOLCHAIN=local", "GOFLAGS=-mod=readonly",
	"GOPACKAGESDRIVER=off", "CGO_ENABLED=1", "GOOS=" + targetOS, "GOARCH=" + targetArch,
}

// list gives the packages of the modules, with the paths that they import.
func (p *Program) list(ctx context.Context, modules []*Module, opts Options) ([]*Package, error) {
	tree, tags := opts.Tree, opts.Tags
	if _, err := exec.LookPath("go"); err != nil && len(modules) > 0 {
		return nil, errors.New("there is no go command on the PATH, and it is needed to list Go packages: install Go from https://go.dev/dl/")
	}
	owners, patterns := map[string]*Module{}, map[string][]string{}
	var recalled []*Package
	for _, m := range modules {
		for _, dir := range m.sourceDirs {
			if known := p.recallFolder(opts, m, dir); known != nil {
				recalled = append(recalled, known...)
				continue
			}
			owners[dir] = m
			from, pattern := p.patternFor(dir)
			patterns[from] = append(patterns[from], pattern)
		}
	}
	var listed []*packages.Package
	for _, from := range slices.Sorted(maps.Keys(patterns)) {
		some, err := packages.Load(&packages.Config{
			Context: ctx, Mode: packages.NeedName | packages.NeedFiles, Dir: from, Overlay: refusedLinks(tree),
			Env: append(os.Environ(), offline...), BuildFlags: []string{"-tags=" + strings.Join(tags, ",")},
		}, patterns[from]...)
		if err != nil {
			return nil, fmt.Errorf("listing the Go packages in %s: %w", p.Relative(from), err)
		}
		listed = append(listed, some...)
	}
	found := make([][]*Package, len(listed))
	parallel.Each(len(listed), func(i int) {
		if l := listed[i]; len(l.GoFiles) > 0 && owners[filepath.Dir(l.GoFiles[0])] != nil {
			l.IgnoredFiles = slices.DeleteFunc(l.IgnoredFiles, func(name string) bool { return slices.Contains(tree.Refused, name) })
			found[i] = packagesOf(l, owners[filepath.Dir(l.GoFiles[0])], opts.IsClient)
		}
	})
	all := append(slices.Concat(found...), recalled...)
	compare := func(a, b *Package) int { return cmp.Or(cmp.Compare(a.Dir, b.Dir), cmp.Compare(a.Script, b.Script)) }
	slices.SortFunc(all, compare)
	return slices.CompactFunc(all, func(a, b *Package) bool { return compare(a, b) == 0 }), nil
}

// patternFor says where to run the go command for a directory, and how to name it there.
func (p *Program) patternFor(dir string) (from, pattern string) {
	rel, err := filepath.Rel(p.base, dir)
	if err != nil || !filepath.IsLocal(rel) || strings.Contains(rel, "@") || strings.Contains(rel, "...") { // they would be a version and a wildcard
		return dir, "."
	}
	return p.base, "./" + filepath.ToSlash(rel)
}

// packagesOf gives the package in one directory, or each of its scripts.
func packagesOf(l *packages.Package, m *Module, isClient func(string) bool) (found []*Package) {
	dir := filepath.Dir(l.GoFiles[0])
	for script, files := range splitScripts(l.Name, slices.Concat(l.GoFiles, wireInjectors(l))) {
		pkg := &Package{Name: l.Name, Dir: dir, Script: script, Module: m, Path: m.pathOf(dir), filenames: files}
		pkg.readImports(isClient)
		found = append(found, pkg)
	}
	return found
}

func (m *Module) pathOf(dir string) string {
	return strings.TrimPrefix(m.Path+filepath.ToSlash(strings.TrimPrefix(dir, m.Dir)), "/")
}

func declaresMain(name string) (found bool) {
	_ = withText(name, func(text []byte) { found = bytes.Contains(text, []byte("\nfunc main()")) }) // the parser reports a file that cannot be read
	return found
}

// splitScripts gives the files of each program in a folder, by the name of the
// file that holds its main function. The usual one program has no name.
func splitScripts(name string, files []string) map[string][]string {
	var mains, shared []string
	for i := 0; name == "main" && len(files) > 1 && i < len(files); i++ {
		if declaresMain(files[i]) {
			mains = append(mains, files[i])
		} else {
			shared = append(shared, files[i])
		}
	}
	if len(mains) < 2 {
		return map[string][]string{"": files}
	}
	scripts := map[string][]string{}
	for _, main := range mains {
		scripts[strings.TrimSuffix(filepath.Base(main), ".go")] = append(slices.Clone(shared), main)
	}
	return scripts
}

// wireInjectors gives the files that Wire generates from, where its output is
// not checked in.
func wireInjectors(l *packages.Package) []string {
	if slices.ContainsFunc(l.GoFiles, func(name string) bool { return strings.HasSuffix(name, "wire_gen.go") }) {
		return nil
	}
	return slices.DeleteFunc(l.IgnoredFiles, func(name string) bool {
		source, err := os.ReadFile(name)
		return err != nil || !strings.HasSuffix(name, ".go") || !strings.Contains(string(source), "build wireinject")
	})
}
