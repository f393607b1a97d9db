//go:build unix

package hardening_test

import (
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// sites is a folder that builds write to, and what a whole site is for each of two environments.
type sites struct {
	*testing.T
	out, facts string
	whole      []map[string]string
	random     *rand.Rand
}

func newSites(t *testing.T) *sites {
	s := &sites{T: t, out: filepath.Join(t.TempDir(), "site"), facts: filepath.Join(t.TempDir(), "shop.json"), random: rand.New(rand.NewPCG(1, 2))}
	s.succeed(exec.Command(binary, "scan", shop, "-o", s.facts))
	for _, environment := range []string{"new", "old"} {
		s.succeed(s.build(environment))
		files, _ := readTree(s.out)
		s.whole = append(s.whole, files)
	}
	return s
}

func (s *sites) build(environment string) *exec.Cmd {
	cmd := exec.Command(binary, "build", "--facts", s.facts, "--environment", environment, "-o", s.out)
	cmd.Dir = filepath.Dir(s.facts)
	return cmd
}

func (s *sites) succeed(cmd *exec.Cmd) {
	if output, err := cmd.CombinedOutput(); err != nil {
		s.Errorf("%v: %s", err, output)
	}
}

func (s *sites) expectWhole(after string) {
	s.Helper()
	if files, err := readTree(s.out); err != nil || !slices.ContainsFunc(s.whole, func(site map[string]string) bool { return maps.Equal(site, files) }) {
		s.Fatalf("after %s the site is neither the old nor the new one: %d files, %v", after, len(files), err)
	}
}

func (s *sites) leftovers() []string {
	names, _ := filepath.Glob(filepath.Join(filepath.Dir(s.out), ".*"))
	return names
}

// signalAt signals a build once it has written so many pages, or has ended.
func (s *sites) signalAt(pages int, signal syscall.Signal) (output string, code int) {
	before, cmd, done := s.leftovers(), s.build([]string{"new", "old"}[s.random.IntN(2)]), make(chan struct{})
	var printed strings.Builder
	cmd.Stderr = &printed
	if err := cmd.Start(); err != nil {
		s.Fatal(err)
	}
	go func() { _ = cmd.Wait(); close(done) }()
	for {
		select {
		case <-done:
			return printed.String(), cmd.ProcessState.ExitCode()
		case <-time.After(time.Millisecond):
		}
		for _, work := range s.leftovers() {
			if written, _ := readTree(work); len(written) >= pages && !slices.Contains(before, work) {
				_ = cmd.Process.Signal(signal)
				<-done
				return printed.String(), cmd.ProcessState.ExitCode()
			}
		}
	}
}

func TestAKilledBuildLeavesAWholeSiteAndTheNextClearsUp(t *testing.T) {
	s, littered := newSites(t), false
	for i := range 8 {
		s.signalAt(1+s.random.IntN(len(s.whole[0]))*min(i, 1), syscall.SIGKILL)
		s.expectWhole("a kill")
		littered = littered || len(s.leftovers()) > 0
	}
	s.signalAt(1, syscall.SIGKILL)
	if s.succeed(s.build("new")); !littered || len(s.leftovers()) > 0 {
		t.Errorf("a kill left something: %v; after the next build there is %v", littered, s.leftovers())
	}
}

func TestAnInterruptedBuildKeepsTheOldSite(t *testing.T) {
	s := newSites(t)
	output, code := s.signalAt(1, syscall.SIGINT)
	if s.expectWhole("Ctrl-C"); code != 0 && (code != 2 || !strings.Contains(output, "interrupted")) {
		t.Errorf("exit code %d: %s", code, output)
	}
}

func TestCtrlCEndsACommandThatWaitsForInput(t *testing.T) {
	cmd := exec.Command(binary, "check", shop, "--definitions", "-")
	input, _ := cmd.StdinPipe()
	defer input.Close()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	_, _ = input.Write(make([]byte, 1<<20)) // more than a pipe holds, so it has begun to read
	_ = cmd.Process.Signal(syscall.SIGINT)
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 2 {
		t.Errorf("it ended with %v", cmd.ProcessState)
	}
}

func TestBuildsAtOnceAllSucceed(t *testing.T) {
	s := newSites(t)
	var builds sync.WaitGroup
	for _, environment := range []string{"new", "old", "new", "old"} {
		builds.Go(func() { s.succeed(s.build(environment)) })
	}
	builds.Wait()
	if s.expectWhole("four builds"); len(s.leftovers()) > 0 {
		t.Errorf("they left %v", s.leftovers())
	}
}

// The disk is a small tmpfs that only the test's own process sees.
func TestAFullDiskKeepsWhatWasThere(t *testing.T) {
	disk := t.TempDir()
	onDisk := func(script string) *exec.Cmd {
		return exec.Command("unshare", "--map-root-user", "--mount", "sh",
			"-ec", `mount -t tmpfs -o size=8m none "$1"; cd "$1"; `+script, binary, disk, shop, t.TempDir())
	}
	if err := onDisk("true").Run(); err != nil {
		t.Skip("this machine lets no test mount a file system:", err)
	}
	output, code := finish(t, onDisk(`
		"$0" build "$2" -o site; "$0" scan "$2" -o facts.json; "$0" check "$2" --write-baseline baseline.json
		cp -R . "$3"; head -c 100000 /dev/zero > spare; cat /dev/zero > filler || true; rm spare
		"$0" build "$2" --environment other -o site || echo "build exits $?"
		cat /dev/zero >> filler || true
		"$0" scan "$2" -o facts.json || echo "scan exits $?"
		"$0" check "$2" --write-baseline baseline.json || echo "check exits $?"
		"$0" export "$2" > catalog.json || echo "export exits $?"
		rm filler catalog.json; diff -r . "$3"`))
	for _, want := range []string{"writing the site beside site: no space left on device", "build exits 2", "scan exits 2", "check exits 2", "export exits 2"} {
		if code != 0 || !strings.Contains(output, want) {
			t.Fatalf("want %q, and every file as it was:\n%s", want, output)
		}
	}
}

func TestAFileThatCannotGrowKeepsTheOldSite(t *testing.T) {
	s := newSites(t)
	cmd := exec.Command("sh", append([]string{"-c", `ulimit -f 8 && exec "$@"`, "sh"}, s.build("new").Args...)...)
	cmd.Dir, cmd.Env = t.TempDir(), os.Environ()
	if output, code := finish(t, cmd); code != 2 || !strings.Contains(output, "file too large") || len(s.leftovers()) > 0 {
		t.Errorf("exit code %d, leaving %v: %s", code, s.leftovers(), output)
	}
	s.expectWhole("a failed write")
}

func TestGraphvizNeedsNoSharedFolderAndNoCache(t *testing.T) {
	s, shared := newSites(t), t.TempDir()
	for _, cache := range []string{t.TempDir(), os.DevNull} {
		cmd := s.build("any")
		cmd.Env = append(cmd.Environ(), "TMPDIR="+shared, "XDG_CACHE_HOME="+cache, "GOCACHE="+t.TempDir())
		s.succeed(cmd)
		_, inShared := os.Stat(filepath.Join(shared, "go-graphviz"))
		if _, inOwn := os.Stat(filepath.Join(cache, "evcatalog", "go-graphviz")); inShared == nil || (inOwn == nil) != (cache != os.DevNull) {
			t.Errorf("with the cache in %s: looking in the shared folder gives %v, and in the user's %v", cache, inShared, inOwn)
		}
	}
}
