// Package deploy finds the values that a repository's own files give to a program's settings, for every language:
// Compose, Kubernetes manifests, Dockerfiles, .env files and files of settings.
//
// A scanner lists its programs, and Match gives each the containers that run it (match.go). Each then runs the
// scanner with an Environment, which answers for one setting at a time (environment.go). The scanner marks the
// settings that reach an AMQP name. Only those can cause another run, a word about profiles, or a report of a
// file that was not read, so the rest of what the files hold leaves no trace.
//
// It never reads the environment of its own process, nor a file outside the scanned folders unless the user names it.
package deploy

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/source"
)

// Options is what a user can say of deployments.
type Options struct {
	// Profile chooses among the environments that the files describe.
	Profile string
	// EnvFiles beat every file that is found, and a later one beats an earlier.
	EnvFiles []string
	// NoDiscover leaves out the files that the user has not named.
	NoDiscover bool
}

// Deployments is what the files of a tree say. It is safe for concurrent use.
type Deployments struct {
	Options
	tree  *source.Tree
	given variables
	// files and containers are found on first use.
	files      func() []*file
	containers func() []*container

	mutex sync.Mutex
	// used holds the names of the settings that have reached an AMQP name, as relaxed spells them.
	used map[string]bool
	// profilesKnown holds every profile that a file is for, and profilesRead those that gave a value.
	// profilesDiffering holds those that were not read, and would have given another.
	profilesKnown, profilesRead, profilesDiffering map[string]bool
}

// New reads the files that the user has named.
func New(tree *source.Tree, opts Options) (*Deployments, error) {
	d := &Deployments{
		Options: opts, tree: tree, given: variables{}, used: map[string]bool{},
		profilesKnown: map[string]bool{}, profilesRead: map[string]bool{}, profilesDiffering: map[string]bool{},
	}
	d.files, d.containers = sync.OnceValue(d.findFiles), sync.OnceValue(d.findContainers)
	for _, path := range opts.EnvFiles {
		if err := d.readGiven(path); err != nil {
			return nil, err
		}
	}
	return d, nil
}

// Trust is how surely a value is the one that a program runs with.
type Trust int

const (
	// Deployed is from a file that the program is seen to run with.
	Deployed Trust = iota
	// Sample is from a pattern for such a file. It beats the code's default, and counts as a default itself.
	Sample
	// Suggested is from a file for tests, or one that nothing is seen to load. It serves only where the code has no default.
	Suggested
)

// Value is what a file gives a setting.
type Value struct {
	Text string
	// Items is not nil for a list of plain values.
	Items []string
	At    facts.Position
	Trust Trust
	// profile is that of its file.
	profile string
}

// Step gives the value's place in a trace.
func (v Value) Step(name string) facts.Step { return facts.Step{At: v.At, What: name + " is set here"} }

func (v Value) spelled() string { return v.Text + strings.Join(v.Items, "\n") }

// IsName reports whether a setting's value may be a name: it is no secret, no template and no stand-in such as "change me".
func IsName(setting, value string) bool {
	return IsDefault(setting, value) && !unrendered.MatchString(value)
}

// IsDefault is IsName for a value in code, which may be a template that the program fills in itself.
func IsDefault(setting, value string) bool {
	return !facts.HoldsSecret(setting, value) && !lexicon.StandIn.Has(value)
}

func (v Value) isName(setting string) bool {
	return v.spelled() != "" && IsName(setting, v.Text) && !slices.ContainsFunc(v.Items, func(item string) bool { return !IsName(setting, item) })
}

// Problems names the files that were passed over and that speak of a setting which a name depends on.
func (d *Deployments) Problems() (problems []facts.Problem) {
	if len(d.used) == 0 {
		return nil
	}
	for _, f := range d.files() {
		if f.fault != nil && (f.loaded.Load() || d.speaksOfUsed(f)) {
			p := *f.fault
			p.At.File = cmp.Or(p.At.File, f.shown)
			problems = append(problems, p)
		}
	}
	return slices.Compact(problems)
}

func (d *Deployments) speaksOfUsed(f *file) bool {
	text := relaxed(f.text())
	for name := range d.used {
		if strings.Contains(text, name) {
			return true
		}
	}
	return false
}

var withoutSeparators = strings.NewReplacer("_", "", "-", "", ".", "", keySeparator, "")

// relaxed gives BROKER_ROUTING_KEY and broker.routingKey one spelling.
func relaxed(name string) string { return strings.ToLower(withoutSeparators.Replace(name)) }
