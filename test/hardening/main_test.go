//go:build unix

// Package hardening_test runs the evcatalog command as a process, where things go wrong around it.
package hardening_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/evcatalog/evcatalog/internal/scan/engine/syntax"
)

var binary, shop string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "evcatalog")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	binary, shop = filepath.Join(dir, "evcatalog"), filepath.Join(dir, "shop")
	output, err := exec.Command("go", "build", "-buildvcs=false", "-o", binary, "../../cmd/evcatalog").CombinedOutput()
	if err = errors.Join(err, os.CopyFS(shop, os.DirFS("../../examples/shop"))); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, output))
	}
	m.Run()
}

// finish runs a command, and gives all that it printed and its exit code.
func finish(t *testing.T, cmd *exec.Cmd) (string, int) {
	t.Helper()
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return string(output), cmd.ProcessState.ExitCode()
}

// capped is evcatalog with 1.5 GiB of memory and two minutes of CPU, as docs/limits.md says.
func capped(args ...string) *exec.Cmd {
	return exec.Command("sh", append([]string{"-c", `ulimit -d 1572864 && ulimit -t 120 && exec "$0" "$@"`, binary}, args...)...)
}

func readTree(dir string) (map[string]string, error) {
	files := map[string]string{}
	return files, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, path))
		files[path] = string(content)
		return err
	})
}

// TestScripts runs the transcripts in testdata. Their command "keeps CODE ARG..." runs evcatalog, and fails unless
// it exits with that code and the word "planted" is in none of what it printed or of the files under $WORK/out.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:       "testdata",
		Condition: func(name string) (bool, error) { return name == "cgo" && syntax.Available, nil },
		Setup: func(env *testscript.Env) error {
			env.Setenv("GOCACHE", filepath.Join(env.WorkDir, ".cache"))
			env.Setenv("GOMODCACHE", filepath.Join(env.WorkDir, ".modules"))
			return os.Mkdir(filepath.Join(env.WorkDir, "out"), 0o777)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"keeps": func(ts *testscript.TestScript, _ bool, args []string) {
			code := "0"
			if err := ts.Exec(binary, args[1:]...); err != nil {
				code = strings.TrimPrefix(err.Error(), "exit status ")
			}
			outputs, err := readTree(filepath.Join(ts.Getenv("WORK"), "out"))
			if ts.Check(err); code != args[0] {
				ts.Fatalf("exit code %s, want %s", code, args[0])
			}
			outputs["stdout"], outputs["stderr"] = ts.ReadFile("stdout"), ts.ReadFile("stderr")
			for name, text := range outputs {
				if at := strings.Index(strings.ToLower(text), "planted"); at >= 0 {
					ts.Fatalf("%s holds %s", name, text[max(0, at-150):min(len(text), at+40)])
				}
			}
		}},
	})
}
