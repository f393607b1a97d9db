// Package layout holds the repository to the layout that docs/architecture.md describes.
package layout

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/evcatalog/evcatalog/"

var internal = os.DirFS("../../internal")

// mayImport gives what each folder of internal/ may import besides its own packages. A name covers all below it.
var mayImport = map[string]string{
	"base":     "",
	"model":    "base",
	"repo":     "base",
	"config":   "base model repo",
	"document": "base model",
	"routing":  "base model",
	"diff":     "base model routing",
	"scan":     "base model repo",
	"broker":   "base model repo routing",
	"traffic":  "base model",
	"graph":    "base model config routing scan/lexicon",
	"rules":    "base model config routing diff",
	"render":   "base model repo document routing diff rules",
	"pipeline": "base model repo config document scan broker traffic graph diff rules",
}

// mustNotImport holds the boundaries within a folder.
var mustNotImport = map[string]string{
	"scan/lexicon":    "base model repo scan",
	"scan/golang":     "scan/engine scan/java scan/php scan/javascript scan/python",
	"scan/javascript": "scan/golang scan/java scan/php scan/python",
	"scan/python":     "scan/golang scan/java scan/php scan/javascript",
	"scan/java":       "scan/golang scan/php",
	"scan/php":        "scan/golang scan/java",
}

func TestInternalHasFewFolders(t *testing.T) {
	const most = 15
	entries, err := fs.ReadDir(internal, ".")
	if err != nil {
		t.Fatal(err)
	}
	if len(entries) > most {
		t.Errorf("internal/ has %d entries, and a newcomer should choose among at most %d: put the new one below its phase", len(entries), most)
	}
}

func TestImportsRunOneWay(t *testing.T) {
	for file, text := range sources(t, ".") {
		parsed, err := parser.ParseFile(token.NewFileSet(), file, text, parser.ImportsOnly)
		if err != nil {
			t.Fatal(err)
		}
		for _, spec := range parsed.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if to, ours := strings.CutPrefix(imported, module); ours && !allowed(path.Dir(file), to) {
				t.Errorf("internal/%s imports %s: pass it what it needs as a record or an interface", file, to)
			}
		}
	}
}

func TestWrongDirectionsAreRefused(t *testing.T) {
	for from, to := range map[string]string{
		"config": "internal/rules/convention", "model/catalog": "internal/graph", "graph": "internal/scan/golang",
		"scan/lexicon": "internal/scan/logic", "scan/java/spring": "internal/scan/php", "rules": "test/synthetic", "unlisted": "internal/base/prose",
	} {
		if allowed(from, to) {
			t.Errorf("%s may import %s", from, to)
		}
	}
}

// allowed judges an import. from is relative to internal/, and to to the module.
func allowed(from, to string) bool {
	to, isInternal := strings.CutPrefix(to, "internal/")
	if !isInternal {
		return within(from, "render") && within(to, "site templates") // the embedded files
	}
	for folder, banned := range mustNotImport {
		if within(from, folder) && within(to, banned) {
			return false
		}
	}
	own, _, _ := strings.Cut(from, "/")
	return within(to, own) || within(to, mayImport[own])
}

// within reports whether a package is one of the folders, which are parted by spaces, or lies below one.
func within(pkg, folders string) bool {
	return slices.ContainsFunc(strings.Fields(folders), func(folder string) bool { return strings.HasPrefix(pkg+"/", folder+"/") })
}

// sources gives the text of each Go file below a folder of internal/, whatever its build tags, but not of tests.
func sources(t *testing.T, folder string) map[string][]byte {
	t.Helper()
	texts := map[string][]byte{}
	err := fs.WalkDir(internal, folder, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.Name() == "testdata":
			return fs.SkipDir
		case strings.HasSuffix(file, ".go") && !strings.HasSuffix(file, "_test.go"):
			texts[file], err = fs.ReadFile(internal, file)
		}
		return err
	})
	if err != nil || len(texts) == 0 {
		t.Fatalf("there is no code in internal/%s: %v", folder, err)
	}
	return texts
}
