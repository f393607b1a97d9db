package catalog

import "slices"

// Severity is how much a finding matters.
type Severity string

// The severities. Only Error fails a check, unless it is strict.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Notice  Severity = "note"
)

// Exceeds reports whether s is more severe than other.
func (s Severity) Exceeds(other Severity) bool { return s.Weight() > other.Weight() }

// Weight orders the severities; what is none of them weighs least.
func (s Severity) Weight() int { return slices.Index([]Severity{Notice, Warning, Error}, s) }

// Concern is what kind of thing a finding says, in the order in which a reader wants them.
type Concern int

// The concerns.
const (
	// LikelyBug says that messages go, or may go, the wrong way.
	LikelyBug Concern = iota
	// Coverage says what was not read or not verified.
	Coverage
	// Advice says how a system that works could be safer or tidier.
	Advice
)

// Finding is what a rule reports.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
	// At is zero for what only the broker holds.
	At At `json:"at"`
	Subject
	// Keys holds those of a finding that covers several events with one cause.
	Keys []string `json:"keys,omitempty"`
	// Types holds the types of message that a gap is about, where several travel under the key.
	Types []string `json:"types,omitempty"`
	// Parts holds the services, queues or types of a finding that covers several. It is kept in memory only.
	Parts []string `json:"-"`
	// Inconclusive is set where a check proves nothing while the finding stands. It is kept in memory only.
	Inconclusive bool `json:"-"`
	// FailsWhenNew is set for a certain fault that is only a warning for the sake of builds that have always had it.
	// It is kept in memory only.
	FailsWhenNew bool `json:"-"`
	// Concern is that of its rule. It is kept in memory only.
	Concern Concern `json:"-"`
	// Involves names the other services that have a part in it, such as the publishers of a gap.
	Involves []string `json:"involves,omitempty"`
	Related  []Note   `json:"related,omitempty"`
	Fix      string   `json:"fix,omitempty"`
	// Fingerprint is unique within a run, and stays the same when lines move.
	Fingerprint string `json:"fingerprint"`
}

// Subject is what a finding is about. With the rule, it identifies the finding.
type Subject struct {
	Service  string `json:"service,omitempty"`
	Vhost    string `json:"vhost,omitempty"`
	Exchange string `json:"exchange,omitempty"`
	Queue    string `json:"queue,omitempty"`
	Key      string `json:"key,omitempty"`
	// Detail tells apart findings about the same things: a field, a policy, a file.
	Detail string `json:"detail,omitempty"`
}

// Suppressed is a finding that passes.
type Suppressed struct {
	Finding
	// By is "ignore", "baseline" or "base".
	By     string `json:"by"`
	Reason string `json:"reason,omitempty"`
}

// The ways to suppress a finding.
const (
	ByIgnore   = "ignore"
	ByBaseline = "baseline"
	ByBase     = "base"
)

// ByRule groups findings that have one rule and severity, in the order of the first of each.
func ByRule(findings []Finding) (groups [][]Finding) {
	type kind struct {
		rule     string
		severity Severity
	}
	index := map[kind]int{}
	for _, f := range findings {
		i, seen := index[kind{f.Rule, f.Severity}]
		if !seen {
			i, groups = len(groups), append(groups, nil)
			index[kind{f.Rule, f.Severity}] = i
		}
		groups[i] = append(groups[i], f)
	}
	return groups
}
