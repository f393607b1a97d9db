package main

import (
	"os/exec"
	"strings"
	"testing"
)

// It has no build tag, so that it also fails with a Go release for which package postponed does nothing.
func TestCheckStartsNeitherGraphvizNorTheLexers(t *testing.T) {
	cmd := exec.CommandContext(t.Context(), "evcatalog", "check", shop)
	cmd.Env = append(cmd.Environ(), "GODEBUG=inittrace=1")
	output, _ := cmd.CombinedOutput() // the example has a gap
	if !strings.Contains(string(output), "init github.com/evcatalog/") || !strings.Contains(string(output), "[unhandled-event]") {
		t.Fatalf("there is no trace of a check in:\n%s", output)
	}
	for _, library := range []string{"github.com/goccy/go-graphviz", "github.com/alecthomas/chroma/v2/lexers"} {
		if strings.Contains(string(output), "init "+library) {
			t.Errorf("%s was initialised: check internal/base/postponed/tasks.go against this release of it, and of Go", library)
		}
	}
}
