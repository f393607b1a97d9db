package main

import (
	"bytes"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/tools/txtar"

	"github.com/evcatalog/evcatalog/test/rabbittest"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata")

const shop = "../../examples/shop"

type stoppingNode struct{ *testing.M }

func (m stoppingNode) Run() int {
	defer rabbittest.Stop()
	return m.M.Run()
}

func TestMain(m *testing.M) {
	testscript.Main(stoppingNode{m}, map[string]func(){"evcatalog": main})
}

// TestScripts runs the transcripts in testdata. Each has a copy of the example
// in shop, and the command "exits CODE ARG...", which runs evcatalog.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata", UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("GOCACHE", filepath.Join(env.WorkDir, ".cache"))
			env.Setenv("GOMODCACHE", filepath.Join(env.WorkDir, ".no-modules"))
			return os.CopyFS(filepath.Join(env.WorkDir, "shop"), os.DirFS(shop))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				code := 0
				if err := ts.Exec("evcatalog", args[1:]...); err != nil {
					code, _ = strconv.Atoi(strings.TrimPrefix(err.Error(), "exit status "))
				}
				if strconv.Itoa(code) != args[0] {
					ts.Fatalf("exit code %d, want %s", code, args[0])
				}
			},
			"replace": func(ts *testscript.TestScript, _ bool, args []string) {
				text := ts.ReadFile(args[0])
				if !strings.Contains(text, args[1]) {
					ts.Fatalf("%s does not hold %q", args[0], args[1])
				}
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Replace(text, args[1], strings.ReplaceAll(args[2], `\n`, "\n"), 1)), 0o666))
			},
		},
	})
}

// evcatalog runs the command in this process, and gives its standard output.
func evcatalog(t *testing.T, wantCode int, args ...string) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if code := run(t.Context(), args, nil, &stdout, &stderr); code != wantCode {
		t.Fatalf("evcatalog %s: exit code %d, want %d\n%s%s", args, code, wantCode, &stdout, &stderr)
	}
	return stdout.String()
}

func extract(t *testing.T, archive string) (dir string) {
	t.Helper()
	files, err := txtar.FS(txtar.Parse([]byte(archive)))
	if dir = t.TempDir(); err == nil {
		err = os.CopyFS(dir, files)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// copyShop gives the example outside any repository, and free to be changed.
func copyShop(t *testing.T, name string) (dir string) {
	t.Helper()
	dir = filepath.Join(t.TempDir(), name)
	if err := os.CopyFS(dir, os.DirFS(shop)); err != nil {
		t.Fatal(err)
	}
	return dir
}

func readTree(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, path))
		files[path] = string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestReadmeShowsTheRealOutput(t *testing.T) {
	readme, err := os.ReadFile("../../README.md")
	if output := evcatalog(t, exitFindings, "check", shop); err != nil || !strings.Contains(string(readme), output) {
		t.Errorf("README.md should show (%v):\n%s", err, output)
	}
}
