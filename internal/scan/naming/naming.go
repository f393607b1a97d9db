// Package naming names services, the same way for every language.
package naming

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// untelling reports whether a folder's name says nothing of which service this is.
func untelling(folder string) bool { return folder == "." || lexicon.UntellingFolder.Has(folder) }

// Program is what a service is named from.
type Program struct {
	// Dir is relative to the scan root. Script is set where one folder holds several programs.
	Dir, Script string
	// Module is the name that its manifest gives, and InModule its folder within that, from a slash.
	Module, InModule string
	// Checkout is the start of Dir that is a repository's own folder, or "".
	Checkout string
	// Name is the result.
	Name string
}

// Assign gives each program the shortest name that tells it from the others.
// A checkout's programs are named as they would be alone, and its folder only settles a clash.
func Assign(programs []*Program) {
	alone, checkouts := make([]*Program, len(programs)), map[string][]*Program{}
	for i, p := range programs {
		alone[i] = &Program{Dir: path.Join(".", strings.TrimPrefix(p.Dir, p.Checkout)), Script: p.Script, Module: p.Module, InModule: p.InModule}
		checkouts[p.Checkout] = append(checkouts[p.Checkout], alone[i])
	}
	for _, within := range checkouts {
		assignWithin(within)
	}
	names, folders := make([]string, len(programs)), make([]string, len(programs))
	for i, p := range programs {
		names[i], folders[i] = alone[i].Name, p.Checkout
	}
	for i, name := range Distinguish(names, folders) {
		programs[i].Name = name
	}
}

func assignWithin(programs []*Program) {
	words := make([][]string, len(programs))
	used := make([]int, len(programs))
	for i, p := range programs {
		words[i], used[i] = tellingWords(p), 1
	}
	for clash := true; clash; {
		clash = false
		byName := map[string][]int{}
		for i, p := range programs {
			chosen := slices.Clone(words[i][:used[i]])
			slices.Reverse(chosen)
			p.Name = strings.Join(chosen, "-")
			byName[p.Name] = append(byName[p.Name], i)
		}
		for _, same := range byName {
			for _, i := range same {
				if len(same) > 1 && used[i] < len(words[i]) {
					used[i], clash = used[i]+1, true
				}
			}
		}
	}
	separateTwins(programs)
}

// Home gives the outermost folder that a service's name comes from: "." for one that is named after its module.
func Home(name, dir string) string {
	home, spelled := ".", ""
	for ; dir != path.Dir(dir); dir = path.Dir(dir) {
		word := path.Base(dir)
		if untelling(word) {
			continue
		}
		if spelled = word + "-" + spelled; home != "." && !strings.Contains(name+"-", spelled) {
			break
		}
		home = dir
	}
	return home
}

// tellingWords lists what a program may be named after, nearest first.
func tellingWords(p *Program) []string {
	var words []string
	for _, dir := range slices.Backward(strings.Split(path.Join(p.Dir, p.Script), "/")) {
		if !untelling(dir) {
			words = append(words, dir)
		}
	}
	if len(words) > 0 {
		return words
	}
	// The scan root has no say: a checkout's folder can be called anything.
	for i, word := range slices.Backward(strings.Split(p.Module+p.InModule, "/")) {
		if isHost := i == 0 && strings.Contains(word, "."); word != "" && !isHost && !untelling(word) {
			return []string{word}
		}
	}
	return []string{path.Base(cmp.Or(p.Module, "main"))}
}

// separateTwins names apart the programs that differ only in untelling directories.
func separateTwins(programs []*Program) {
	count := map[string]int{}
	for _, p := range programs {
		count[p.Name]++
	}
	for _, p := range programs {
		name := p.Name
		if last := path.Base(p.Dir); count[name] > 1 && last != "." && last != name {
			p.Name += "-" + last
		}
	}
	taken := map[string]bool{}
	for _, p := range programs {
		name := p.Name
		for n := 2; taken[p.Name]; n++ {
			p.Name = name + "-" + strconv.Itoa(n)
		}
		taken[p.Name] = true
	}
}
