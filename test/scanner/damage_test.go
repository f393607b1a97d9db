package scanner_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

var anyToken = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|\w+|\S`)

// damaged drops, doubles, cuts or replaces one token. Half of the damage is to a file's head, where it decides what is read at all.
func damaged(text string, random *rand.Rand) string {
	tokens := anyToken.FindAllStringIndex(text, -1)
	if len(tokens) == 0 {
		return text
	}
	at := tokens[random.IntN(len(tokens))]
	if random.IntN(2) == 0 {
		at = tokens[random.IntN(min(len(tokens), 30))]
	}
	token, other := text[at[0]:at[1]], tokens[random.IntN(len(tokens))]
	return text[:at[0]] + []string{"", token + " " + token, token[:len(token)/2], text[other[0]:other[1]], `"`, "("}[random.IntN(6)] + text[at[1]:]
}

func hasInternalError(c *catalog.Catalog) bool {
	return slices.ContainsFunc(c.Problems, func(p catalog.Problem) bool { return strings.Contains(p.Message, "internal error") })
}

func sourcesIn(t testing.TB, dir string, extensions ...string) (paths []string) {
	t.Helper()
	err := filepath.WalkDir(dir, func(path string, _ os.DirEntry, err error) error {
		if slices.Contains(extensions, filepath.Ext(path)) {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil || len(paths) == 0 {
		t.Fatalf("no %v files in %s: %v", extensions, dir, err)
	}
	return paths
}

func TestDamagedSourceNeverEndsAScan(t *testing.T) {
	for name, extensions := range map[string][]string{"shop": {".go"}, "mixed": {".php", ".java", ".js", ".py", ".yaml", ".yml"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
			if err := os.CopyFS(dir, os.DirFS("../../examples/"+name)); err != nil {
				t.Fatal(err)
			}
			paths := slices.DeleteFunc(sourcesIn(t, dir, extensions...), func(path string) bool { return filepath.Base(path) == "evcatalog.yaml" })
			for range 150 {
				path := paths[random.IntN(len(paths))]
				whole, _ := os.ReadFile(path)
				text := damaged(string(whole), random)
				if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
					t.Fatal(err)
				}
				// A service that is damaged may say less, but may not just be gone.
				found := scan(t, dir)
				if hasInternalError(found) || len(found.Services) < 3 && len(found.Problems) == 0 {
					t.Fatalf("%d services and the problems %v, with this for %s:\n%s", len(found.Services), found.Problems, path, text)
				}
				if err := os.WriteFile(path, whole, 0o666); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

func FuzzJava(f *testing.F) { fuzzLanguage(f, "spring_*.txtar", ".java") }

func FuzzPHP(f *testing.F) { fuzzLanguage(f, "symfony_*.txtar", ".php") }

func FuzzTypeScript(f *testing.F) { fuzzLanguage(f, "systems/node_*.txtar", ".ts") }

func FuzzJavaScript(f *testing.F) { fuzzLanguage(f, "systems/node_*.txtar", ".js") }

func FuzzPython(f *testing.F) { fuzzLanguage(f, "systems/python_*.txtar", ".py") }

// fuzzLanguage changes one source file of a fixture, by bytes and by tokens, and scans the fixture with it.
func fuzzLanguage(f *testing.F, pattern, extension string) {
	fixtures, _ := filepath.Glob("testdata/" + pattern)
	var archives []*txtar.Archive
	for i, path := range fixtures {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			f.Fatal(err)
		}
		archives = append(archives, archive)
		for j, file := range archive.Files {
			if strings.HasSuffix(file.Name, extension) {
				f.Add(uint8(i), uint8(j), string(file.Data), uint64(j))
			}
		}
	}
	f.Fuzz(func(t *testing.T, fixture, file uint8, text string, seed uint64) {
		archive := *archives[int(fixture)%len(archives)]
		archive.Files = slices.Clone(archive.Files)
		changed, random := &archive.Files[int(file)%len(archive.Files)], rand.New(rand.NewPCG(seed, 0))
		if !strings.HasSuffix(changed.Name, extension) || strings.Contains(text, "internal error") || strings.Contains("\n"+text, "\n-- ") {
			t.Skip()
		}
		for range seed % 8 {
			text = damaged(text, random)
		}
		changed.Data = []byte(text)
		if found := scan(t, write(t, string(txtar.Format(&archive)))); hasInternalError(found) {
			t.Fatalf("%v in:\n%s", found.Problems, text)
		}
	})
}
