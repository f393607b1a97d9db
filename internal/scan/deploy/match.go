package deploy

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/source"
)

// Program is something that a container may run.
type Program struct {
	// Dir holds its entry point, and Root its manifest. Both are absolute.
	Dir, Root string
	// Module is the name that its manifest gives.
	Module string
	// Runtime holds the words by which a Dockerfile shows that it builds this language.
	Runtime []string
	// AlwaysComposed is set where Compose counts even with NoDiscover.
	AlwaysComposed bool
}

// Deployable is a program, and the containers that run it.
type Deployable struct {
	Program
	deployments *Deployments
	// name holds the words that it goes by.
	name       []string
	containers []*container
	// doubt holds the containers that may well be another program's.
	doubt map[*container]Trust
}

// Match gives each program its containers. It needs all the programs of a language, also those that use no broker.
func (d *Deployments) Match(programs []Program) []*Deployable {
	all := make([]*Deployable, len(programs))
	for i, p := range programs {
		all[i] = &Deployable{Program: p, deployments: d, name: d.nameOf(p), doubt: map[*container]Trust{}}
	}
	if len(all) == 0 || d.NoDiscover && !programs[0].AlwaysComposed {
		return all
	}
	var addOns []*container
	for _, c := range d.containers() {
		if d.NoDiscover && !c.composed {
			continue
		} else if c.image == "" && c.context == "" && c.format != dockerfileFormat {
			addOns = append(addOns, c)
			continue
		}
		runs, trust := d.runBy(c, all)
		for _, p := range runs {
			p.containers, p.doubt[c] = append(p.containers, c), trust
		}
	}
	for _, p := range all {
		sure := slices.DeleteFunc(slices.Clone(p.containers), func(c *container) bool { return p.doubt[c] != Deployed })
		if slices.ContainsFunc(sure, isStarted) {
			p.containers = sure
		}
		for _, c := range addOns {
			if slices.ContainsFunc(p.containers, func(base *container) bool { return base.family == c.family && base.names[0] == c.names[0] }) {
				p.containers = append(p.containers, c)
			}
		}
	}
	return all
}

func isStarted(c *container) bool { return c.format != dockerfileFormat }

func (d *Deployments) nameOf(p Program) []string {
	for dir := p.Dir; dir != d.tree.Base && source.Within(d.tree.Base, dir); dir = filepath.Dir(dir) {
		if !lexicon.UntellingFolder.Has(filepath.Base(dir)) {
			return bareWords(filepath.Base(dir))
		}
	}
	return bareWords(path.Base(p.Module))
}

// bareWords gives "order" for order-service.
func bareWords(name string) []string {
	return slices.DeleteFunc(lexicon.Words(name), lexicon.Decoration.Has)
}

// runBy narrows the programs that a container can run, by the surest sign first, until one is left.
func (d *Deployments) runBy(c *container, all []*Deployable) ([]*Deployable, Trust) {
	if c.context == "" && lexicon.StockImage.Has(c.imageName()) {
		return nil, Deployed
	}
	candidates := d.inScope(c, all)
	if c.dockerfile != nil && len(candidates) > 0 && buildsOtherLanguage(c.dockerfile.baseImages(), candidates[0].Runtime) {
		return nil, Deployed
	}
	var command []string
	for _, word := range c.command {
		if !strings.HasPrefix(word.Text, "-") {
			command = append(command, word.Text)
		}
	}
	named := false
	for _, fit := range []func(*Deployable) int{
		func(p *Deployable) int { return p.fitOfPaths(command) },
		func(p *Deployable) int { return p.fitOfPaths(c.buildArguments) },
		func(p *Deployable) int { return p.fitOfDockerfile(c) },
		func(p *Deployable) int { return p.fitOfNames(append([]string{c.imageName()}, c.names...)) },
		func(p *Deployable) int { return p.fitOfMounts(c) },
	} {
		if best, score := fittest(candidates, fit); score > 0 {
			candidates, named = best, true
		}
	}
	if named {
		candidates, _ = fittest(candidates, func(p *Deployable) int { return sharedFolders(p.Dir, c.path) })
	}
	switch {
	case c.format == dockerfileFormat && !named: // one image for several programs
		return candidates, Deployed
	case len(candidates) != 1:
		return nil, Deployed
	case !named && c.context == "": // the only program near the file, though the image may come from anywhere
		return candidates, Suggested
	}
	return candidates, Deployed
}

// inScope gives the programs below the folder that a container is built from or, failing that, below the nearest around its file.
func (d *Deployments) inScope(c *container, all []*Deployable) []*Deployable {
	below := func(dir string) []*Deployable {
		return slices.DeleteFunc(slices.Clone(all), func(p *Deployable) bool { return !source.Within(dir, p.Dir) })
	}
	if found := below(c.context); c.context != "" && len(found) > 0 {
		return found
	} else if c.context != "" { // a folder of the program's own that holds the Dockerfile, or an image into which it is mounted
		return slices.DeleteFunc(slices.Clone(all), func(p *Deployable) bool {
			return p.fitOfMounts(c) == 0 && (p.Dir != p.Root || !source.Within(p.Root, c.context) || c.dockerfile == nil)
		})
	}
	for dir := filepath.Dir(c.path); source.Within(d.tree.Base, dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if found := below(dir); len(found) > 0 {
			return found
		}
	}
	return nil
}

func fittest(all []*Deployable, fit func(*Deployable) int) (best []*Deployable, score int) {
	for _, p := range all {
		if own := fit(p); own > score {
			best, score = []*Deployable{p}, own
		} else if own == score {
			best = append(best, p)
		}
	}
	return best, score
}

// fitOfNames gives the number of letters in the program's name if one of the names ends in it, as sda-ingest does, or starts with it.
func (p *Deployable) fitOfNames(names []string) (best int) {
	own := strings.Join(p.name, "")
	for _, name := range names {
		words := bareWords(name)
		for i := 0; i < len(words) && own != ""; i++ {
			if strings.Join(words[i:], "") == own {
				best = max(best, 2*len(own)+1)
			} else if strings.Join(words[:i], "") == own {
				best = max(best, 2*len(own))
			}
		}
	}
	return best
}

// perFolder makes a path of two folders a better fit than any name.
const perFolder = 1000

// fitOfPaths takes ./cmd/worker for the program's folder, and /usr/bin/worker for its name.
func (p *Deployable) fitOfPaths(paths []string) (best int) {
	for _, text := range paths {
		dir := strings.TrimSuffix(path.Clean("/"+strings.TrimSuffix(text, "/...")), "/main.go")
		if strings.Count(dir, "/") > 1 && strings.HasSuffix(filepath.ToSlash(p.Dir), dir) {
			best = max(best, perFolder*strings.Count(dir, "/"))
		}
		best = max(best, p.fitOfNames([]string{strings.TrimSuffix(path.Base(text), path.Ext(text))}))
	}
	return best
}

// fitOfDockerfile goes by the folder that it lies in, then by the paths that it builds, then by its name.
func (p *Deployable) fitOfDockerfile(c *container) (fit int) {
	if c.dockerfile == nil {
		return 0
	}
	const inItsFolder, built = 1 << 20, 1 << 10
	dir := filepath.Dir(c.dockerfile.path)
	if source.Within(dir, p.Dir) && dir != cmp.Or(c.context, dir) {
		fit += inItsFolder
	}
	if p.fitOfPaths(c.dockerfile.builtPaths()) > perFolder {
		fit += built
	} else {
		fit += p.fitOfNames([]string{filepath.Base(dir), strings.Replace(c.dockerfile.stem, "dockerfile", "", 1)})
	}
	return fit
}

func (p *Deployable) fitOfMounts(c *container) int {
	if !c.composed {
		return 0
	}
	for _, m := range c.mounts("") {
		if m.dir == p.Root || m.dir == p.Dir {
			return 1
		}
	}
	return 0
}

func buildsOtherLanguage(images string, runtime []string) bool {
	return lexicon.Runtime.Has(images) && !slices.ContainsFunc(runtime, func(word string) bool { return strings.Contains(images, word) })
}

// sharedFolders counts those with which two paths start.
func sharedFolders(a, b string) (n int) {
	x, y := strings.Split(a, string(filepath.Separator)), strings.Split(b, string(filepath.Separator))
	for n < min(len(x), len(y)) && x[n] == y[n] {
		n++
	}
	return n
}
