package load

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/evcatalog/evcatalog/internal/scan/source"
)

// journal is a Reader for one goroutine.
type journal []string

func (j *journal) Loaded(pkg *Package)    { *j = append(*j, "+"+filepath.Base(pkg.Dir)) }
func (j *journal) Releasing(pkg *Package) { *j = append(*j, "-"+filepath.Base(pkg.Dir)) }

func open(t *testing.T, files map[string]string) (*Program, *journal) {
	t.Helper()
	runtime.GOMAXPROCS(1)
	t.Cleanup(runtime.SetDefaultGOMAXPROCS)
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	files["go.mod"] = "module example.com/app\n"
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	tree, err := source.Walk([]string{root}, root)
	if err != nil {
		t.Fatal(err)
	}
	prog, err := Find(t.Context(), Options{
		Tree:        tree,
		Model:       func(string) (string, string, bool) { return "", "", false },
		IsClient:    func(path string) bool { return path == "example.org/amqp" },
		IsContracts: func(pkg *Package) bool { return pkg.Name == "contracts" },
	})
	if err != nil {
		t.Fatal(err)
	}
	j := &journal{}
	prog.Open(t.Context(), j, prog.Packages)
	return prog, j
}

func TestAPackageStaysFromItsFirstProgramToItsLast(t *testing.T) {
	prog, j := open(t, map[string]string{
		"contracts/keys.go": "package contracts",
		"bus/bus.go":        `package bus; import _ "example.org/amqp"; var broken = missing`,
		"a/main.go":         `package main; import (_ "example.com/app/bus"; _ "example.com/app/contracts")`,
		"b/main.go":         `package main; import _ "example.com/app/bus"`,
		"c/main.go":         `package main; import _ "example.org/amqp"`,
	})
	visit := func(int) { *j = append(*j, "visit") }
	prog.Visit(t.Context(), prog.Entries, visit)
	prog.Visit(t.Context(), prog.Entries[1:2], visit)
	want := strings.Fields("+contracts +bus +a visit -a +b visit -bus -b +c visit -c +bus +b visit -bus -b")
	if !slices.Equal(*j, want) {
		t.Errorf("got  %v\nwant %v", *j, want)
	}
	for _, pkg := range prog.Packages {
		if held := pkg.Files != nil || pkg.Types != nil || pkg.Info != nil; held != pkg.Contracts {
			t.Errorf("%s is held: %v", pkg.Path, held)
		}
	}
	if problems := prog.Problems(); len(problems) != 1 {
		t.Errorf("a package that is loaded twice should report its error once: %v", problems)
	}
}

func TestSourceThatIsParsedAgainLendsItsOpaqueTypes(t *testing.T) {
	const header = `package main; import (_ "example.org/amqp"; "time"); `
	prog, _ := open(t, map[string]string{
		"a/main.go": header + "var wait = time.Duration(1) //" + strings.Repeat(" ", maxKeptSource),
		"b/main.go": header + "var wait time.Duration",
	})
	if prog.Entries[1].Files != nil {
		t.Fatal("syntax past the limit was kept")
	}
	prog.Visit(t.Context(), prog.Entries, func(i int) {
		wait := prog.Entries[i].Types.Scope().Lookup("wait")
		if at := prog.Position(wait.Pos()); at.File != filepath.Base(prog.Entries[i].Dir)+"/main.go" {
			t.Errorf("wait is at %v", at)
		}
		if prog.Entries[i].Types.Imports()[1].Scope().Lookup("Duration") == nil {
			t.Errorf("%s does not know time.Duration for a type", prog.Entries[i].Path)
		}
	})
}
