// Bench measures check and build on generated systems, against gofmt -l and the targets.
// Run it in the repository's root.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/evcatalog/evcatalog/test/synthetic"
)

type bench struct {
	shape synthetic.Shape
	runs  int
	// binary is the evcatalog that is measured, and scratch a folder for everything else.
	binary, scratch string
	running         bool
}

// result is what the commands cost on one system.
type result struct {
	events              int
	gofmt, check, build cost
	// against is a check of a change to one service.
	against cost
}

func main() {
	var b bench
	b.shape.AddFlags(flag.CommandLine)
	flag.IntVar(&b.runs, "runs", 3, "how often to run each command; the run with the median CPU time counts")
	flag.StringVar(&b.binary, "binary", "", "the evcatalog to measure (default: built from ./cmd/evcatalog)")
	flag.BoolVar(&b.running, "running", false, "measure much traffic and a large broker instead")
	sizes := flag.String("events", "200,2000,10000", "the sizes of the systems")
	flag.Parse()
	log.SetFlags(0)
	if err := b.run(strings.Split(*sizes, ",")); err != nil {
		log.Fatal("bench: ", err)
	}
}

func (b bench) run(sizes []string) (err error) {
	if b.scratch, err = os.MkdirTemp("", "evcatalog-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	if b.binary == "" {
		b.binary = filepath.Join(b.scratch, "evcatalog")
		if output, err := exec.Command("go", "build", "-o", b.binary, "./cmd/evcatalog").CombinedOutput(); err != nil {
			return fmt.Errorf("building evcatalog: %w\n%s", err, output)
		}
	}
	if b.binary, err = filepath.Abs(b.binary); err != nil {
		return err
	}
	if b.running {
		return b.measureRunning()
	}
	var results []result
	for _, size := range sizes {
		events, err := strconv.Atoi(size)
		if err != nil || events < synthetic.Fewest || b.runs < 1 {
			return fmt.Errorf("-events takes numbers of at least %d, and -runs one of at least 1", synthetic.Fewest)
		}
		log.Printf("measuring %d events", events)
		r, err := b.measureSystem(events)
		if err != nil {
			return err
		}
		results = append(results, r)
	}
	return report(os.Stdout, results)
}

func (b bench) measureSystem(events int) (r result, err error) {
	r.events = events
	dir := filepath.Join(b.scratch, "system")
	defer os.RemoveAll(dir)
	if err := b.shape.Write(dir, events); err != nil {
		return r, err
	}
	if err := changeOneService(dir); err != nil {
		return r, err
	}
	var gofmt, check, against, build []cost
	for range b.runs { // in turns, so that a busy moment slows all alike
		for _, c := range []struct {
			costs *[]cost
			exit  int
			words []string
		}{
			{&gofmt, 0, []string{"gofmt", "-l", dir}},
			{&check, 1, []string{b.binary, "check", dir}}, // every system has a gap
			{&against, 0, []string{b.binary, "check", dir, "--against", "HEAD"}},
			{&build, 0, []string{b.binary, "build", dir, "-o", "site"}},
		} {
			measured, err := measure(filepath.Join(b.scratch, "home"), c.exit, c.words)
			if err != nil {
				return r, err
			}
			*c.costs = append(*c.costs, measured)
		}
	}
	r.gofmt, r.check, r.against, r.build = median(gofmt), median(check), median(against), median(build)
	return r, nil
}

func changeOneService(dir string) error {
	cmd := exec.Command("sh", "-ec", `git init -q; git add .; git -c user.name=bench -c user.email=bench@example.com commit -qm base
		echo '// changed' >> "$(git ls-files '*/main.go' | head -n 1)"`)
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("committing the system: %w\n%s", err, output)
	}
	return nil
}
