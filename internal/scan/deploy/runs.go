package deploy

import (
	"cmp"
	"maps"
	"slices"
)

// maxRuns bounds the runs of one program, and is above the number of workers that teams start from one image.
const maxRuns = 16

// Each runs a scanner for each way of starting a program that gives it names of its own. It gives at least one result.
//
// Which settings matter is known only after a run. So it runs for one container, and then for each other that has
// a value not seen yet. A container that says less than another, and nothing else, adds only unresolved names.
func Each[R any](p *Deployable, run func(*Environment) R) (results []R) {
	profiles := p.profiles()
	profile := p.deployments.choose(profiles)
	instances := p.instances(profile)
	first := p.newEnvironment(instances[0], profile)
	result := run(first)
	if len(first.used) == 0 {
		return []R{result}
	}
	answers := make([]map[Setting]Value, len(instances))
	order := make([]int, len(instances))
	for i := range instances {
		answers[i], order[i] = first.answers(p.newEnvironment(instances[i], profile)), i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(len(answers[b]), len(answers[a])) })
	seen := valueSet{}
	for _, i := range order {
		if isNew := seen.add(answers[i]); !isNew && results != nil || len(results) == maxRuns {
			continue
		}
		if maps.EqualFunc(answers[i], answers[0], func(a, b Value) bool { return a.spelled() == b.spelled() }) {
			results = append(results, result)
		} else {
			results = append(results, run(p.newEnvironment(instances[i], profile)))
		}
	}
	p.noteUse(first, slices.Concat(profiles, first.fileProfiles), seen)
	return results
}

// valueSet holds the values that each setting has been seen to have, and the profiles of their files.
type valueSet map[Setting]map[string]string

func (set valueSet) add(answers map[Setting]Value) (isNew bool) {
	for s, v := range answers {
		if set[s] == nil {
			set[s] = map[string]string{}
		}
		if _, known := set[s][v.spelled()]; !known {
			set[s][v.spelled()], isNew = v.profile, true
		}
	}
	return isNew
}

// profiles gives those that the program's containers, and the ConfigMaps that they may use, are for.
func (p *Deployable) profiles() (all []string) {
	for _, c := range p.containers {
		if isStarted(c) {
			all = append(all, c.profile)
		}
		if c.otherProfiles != nil {
			all = append(all, c.otherProfiles()...)
		}
	}
	return all
}

// noteUse records the settings that mattered, the profiles that gave them values, and those that would give others.
func (p *Deployable) noteUse(used *Environment, profiles []string, seen valueSet) {
	var read, differing []string
	for _, values := range seen {
		read = slices.AppendSeq(read, maps.Values(values))
	}
	for _, profile := range slices.Compact(slices.Sorted(slices.Values(profiles))) {
		for _, i := range p.instances(profile) {
			for s, v := range used.answers(p.newEnvironment(i, profile)) {
				if _, same := seen[s][v.spelled()]; !same && v.Trust != Suggested {
					differing = append(differing, profile)
				}
			}
		}
	}
	d := p.deployments
	d.NoteProfiles(profiles, read, differing)
	d.mutex.Lock()
	defer d.mutex.Unlock()
	for s := range used.used {
		d.used[relaxed(s.name())] = true
	}
}
