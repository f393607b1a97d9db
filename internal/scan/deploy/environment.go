package deploy

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Setting is the ways in which a program can be given one value. Any of them may be empty.
type Setting struct {
	Flag string
	// Variable is a name in the environment. Derived is one that a library makes from a key, in any spelling.
	Variable, Derived string
	Key               Key
}

func (s Setting) name() string { return cmp.Or(s.Variable, s.Key.String(), s.Flag, s.Derived) }

// Environment answers for the settings of one run of a program.
type Environment struct {
	*Deployable
	instance
	profile string
	// loads holds what the program has asked to be loaded, so that another environment can be asked the same.
	loads []func(*Environment)
	// dotenv holds the variables that it has loaded itself, and settings its other files, in order.
	dotenv   variables
	settings []loadedFile
	used     map[Setting]bool
	// fileProfiles holds those for which there is a file of settings that the program may have loaded.
	fileProfiles []string
	// suggested holds the variables of the .env file beside it. It is read on first use.
	suggested variables
}

type loadedFile struct {
	*file
	trust Trust
}

func (p *Deployable) newEnvironment(i instance, profile string) *Environment {
	return &Environment{Deployable: p, instance: i, profile: profile, dotenv: variables{}, used: map[Setting]bool{}}
}

// Restart forgets what the program has loaded, for a scanner that runs it again.
func (e *Environment) Restart() { e.loads, e.dotenv, e.settings = nil, variables{}, nil }

// Use marks a setting as one that has reached an AMQP name, with a value or without.
func (e *Environment) Use(s Setting) { e.used[s] = true }

// Lookup gives the most trusted value of a setting. Among equals, a flag beats a variable, which beats a file of settings.
func (e *Environment) Lookup(s Setting) (best Value, found bool) {
	consider := func(v Value, set bool) {
		if set && v.isName(s.name()) && (!found || v.Trust < best.Trust) {
			best, found = v, true
		}
	}
	consider(e.deployments.given.find(s))
	if s.Flag != "" {
		consider(e.flag(s.Flag))
	}
	consider(e.variables.find(s))
	consider(e.dotenv.find(s))
	for _, f := range slices.Backward(e.settings) {
		if n := f.content().find(s.Key); s.Key != "" && n != nil {
			consider(e.expanded(n.Value, f.trust), true)
		}
	}
	if !found && s.Variable+s.Derived != "" {
		consider(e.suggestions().find(s))
	}
	return best, found
}

func (all variables) find(s Setting) (Value, bool) {
	if v, set := all[s.Variable]; set || s.Derived == "" {
		return v, set
	}
	wanted, first := relaxed(s.Derived), ""
	for name := range all {
		if len(name) >= len(wanted) && relaxed(name) == wanted && (first == "" || name < first) {
			first = name
		}
	}
	return all[first], first != ""
}

// expanded fills the references in a file of settings, as the programs that have any do.
func (e *Environment) expanded(v Value, trust Trust) Value {
	v.Trust = max(v.Trust, trust)
	fill := func(text string) string {
		if !strings.Contains(text, "${") {
			return text
		}
		text = Expand(text, func(name string) (string, bool) {
			from, set := e.Lookup(Setting{Variable: name})
			return from.Text, set
		})
		return text
	}
	v.Text, v.Items = fill(v.Text), slices.Clone(v.Items)
	for i, item := range v.Items {
		v.Items[i] = fill(item)
	}
	return v
}

// Entries gives the keys of a map, or the indexes of a list, in the latest file that has it.
func (e *Environment) Entries(key Key) (names []string) {
	for _, f := range slices.Backward(e.settings) {
		for _, child := range f.content().find(key).Children() {
			names = append(names, child.Name)
		}
		if names != nil {
			return names
		}
	}
	return nil
}

// Profile gives the one that the user has chosen, or "".
func (e *Environment) Profile() string { return e.deployments.Profile }

// Variables gives all that the containers and the user set, for a framework that reads .env files in its own way.
func (e *Environment) Variables() map[string]Value {
	all := maps.Clone(e.variables)
	maps.Copy(all, e.deployments.given)
	return all
}

func (e *Environment) suggestions() variables {
	if e.suggested == nil {
		e.suggested = variables{}
		if f := e.nearest(".env"); f != nil {
			for name, v := range f.variables() {
				v.Trust = Suggested
				e.suggested[name] = v
			}
		}
	}
	return e.suggested
}

// answers gives what another environment says of the settings that this one has used. Those without a value are left out.
func (e *Environment) answers(other *Environment) map[Setting]Value {
	if other != e {
		for _, load := range e.loads {
			load(other)
		}
	}
	all := map[Setting]Value{}
	for s := range e.used {
		if v, found := other.Lookup(s); found {
			all[s] = v
		}
	}
	return all
}
