package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// CheckResult is what "check --format json" prints.
type CheckResult struct {
	Version int    `json:"version"`
	Service string `json:"service,omitempty"`
	// Against names the base, and Unscannable says why every finding counts all the same.
	Against     string               `json:"against,omitempty"`
	Unscannable string               `json:"unscannable,omitempty"`
	Contracts   []facts.Contracts    `json:"contracts,omitempty"`
	Summary     catalog.Summary      `json:"summary"`
	Findings    []catalog.Finding    `json:"findings"`
	Suppressed  []catalog.Suppressed `json:"suppressed,omitempty"`
	Unresolved  []catalog.Unresolved `json:"unresolved"`
	Unreached   []catalog.Note       `json:"unreached,omitempty"`
}

// CheckResultOf takes the result of a check from its catalogue.
func CheckResultOf(c *catalog.Catalog) CheckResult {
	return CheckResult{c.Version, c.Focus, c.Against, facts.WithoutPasswords(c.Unscannable), c.Contracts, c.Summary, c.Findings, c.Suppressed, c.Unresolved,
		c.Unreached}
}

// Check prints the findings as a compiler would, then how much was verified. Errors come first, then likely bugs,
// then what could not be read, then advice. Unless verbose, the warnings of one rule are grouped and notes are only counted.
func (t *Terminal) Check(c *catalog.Catalog, verbose bool) error {
	if verbose {
		t.traces(c)
	}
	groups := catalog.ByRule(c.Findings)
	slices.SortStableFunc(groups, func(a, b []catalog.Finding) int {
		return cmp.Or(cmp.Compare(b[0].Severity.Weight(), a[0].Severity.Weight()), cmp.Compare(a[0].Concern, b[0].Concern))
	})
	var advice, notes [][]catalog.Finding
	for _, group := range groups {
		switch f := group[0]; {
		case verbose || f.Severity == catalog.Error || f.Severity == catalog.Warning && f.Concern != catalog.Advice && len(group) <= maxWholeWarnings:
			t.Findings(group)
		case f.Severity == catalog.Notice:
			notes = append(notes, group)
		case f.Concern == catalog.Advice:
			advice = append(advice, group)
		default:
			t.group(group)
		}
	}
	t.advice(advice)
	t.countNotes(notes)
	for i := 0; verbose && i < len(c.Suppressed); i++ {
		f := c.Suppressed[i]
		t.line(0, t.place(faint, f.At), t.paint(faint, "%s [%s], passed by the %s", f.Message, f.Rule, strings.TrimSuffix(f.By+": "+f.Reason, ": ")))
	}
	for i := 0; verbose && i < len(c.Unreached); i++ {
		t.note(0, c.Unreached[i])
	}
	t.summary(c)
	return t.err
}

// Findings prints each whole, with a blank line after it.
func (t *Terminal) Findings(findings []catalog.Finding) {
	for _, f := range findings {
		t.finding(f)
		t.line(0)
	}
}

func (t *Terminal) finding(f catalog.Finding) {
	message := t.paint(red, "%s", f.Message)
	if f.Severity != catalog.Error {
		message = t.paint(yellow, "%s:", f.Severity) + t.paint(plain, " %s", f.Message)
	}
	t.line(0, t.place(bold, f.At), message, t.paint(faint, " [%s]", f.Rule))
	for _, n := range f.Related {
		t.note(1, n)
	}
	if f.Fix != "" {
		t.line(1, t.paint(green, "fix:"), t.paint(plain, " %s", f.Fix))
	}
}

// maxWholeWarnings is how many warnings of one rule are printed whole. Of more, the first is, and the next few get a line each.
const maxWholeWarnings = 3

// advice gives one line to the findings that have one remedy.
func (t *Terminal) advice(groups [][]catalog.Finding) {
	for _, group := range groups {
		count := map[string]int{}
		for _, f := range group {
			count[f.Fix]++
		}
		for _, f := range group {
			if count[f.Fix] == 0 {
				continue
			}
			if others := count[f.Fix] - 1; others > 0 {
				f.Message += fmt.Sprintf(" (and %d more like it)", others)
			}
			t.line(0, t.place(bold, f.At), t.paint(yellow, "%s:", f.Severity), t.paint(plain, " %s; %s", f.Message, f.Fix), t.paint(faint, " [%s]", f.Rule))
			count[f.Fix] = 0
		}
	}
	if len(groups) > 0 {
		t.line(0)
	}
}

func (t *Terminal) countNotes(groups [][]catalog.Finding) {
	var counts []string
	for _, group := range groups {
		counts = append(counts, fmt.Sprint(len(group), " ", group[0].Rule))
	}
	if counts != nil {
		t.line(0, t.paint(faint, "notes, which --verbose lists: %s", strings.Join(counts, ", ")))
	}
}

func (t *Terminal) group(findings []catalog.Finding) {
	const lines = 7
	t.finding(findings[0])
	rest := findings[1:]
	heading := fmt.Sprintf("%d more like it:", len(rest))
	if len(rest) > lines {
		rest, heading = rest[:lines], fmt.Sprintf("%d more like it, which --verbose lists; the first %d:", len(rest), lines)
	}
	t.line(1, t.paint(faint, "%s", heading))
	for _, f := range rest {
		t.note(2, catalog.Note{At: f.At, Message: f.Message})
	}
	t.line(0)
}

func (t *Terminal) summary(c *catalog.Catalog) {
	scope := prose.Count(len(c.Services), "service") + ", " + prose.Count(len(c.Events), "event") + ", "
	if c.Focus != "" {
		scope = "to and from " + c.Focus + ", "
	}
	for _, line := range c.Replaced {
		t.line(0, t.paint(faint, "%s", line))
	}
	if c.Focus != "" && len(c.Contracts) == 0 {
		t.line(0, t.paint(plain, "contracts: none found; name them with --contracts"))
	}
	if t.contracts(c); c.Against != "" && c.Unscannable == "" {
		t.line(0, t.paint(plain, "against: %s", c.Against))
	}
	if profiles := Profiles(c.Profiles); profiles != "" {
		t.line(0, t.paint(plain, "%s", profiles))
	}
	for _, line := range running(c) {
		t.line(0, t.paint(plain, "%s", line))
	}
	t.line(0, t.paint(plain, "%s%s", scope, Verified(c.Summary)))
	if unread := Unread(c); unread != "" {
		t.line(0, t.paint(plain, "not read: %s", unread))
	}
	t.line(0, t.paint(bold, "%s", Tally(c)))
}

// Profiles names the environment that was read and those that were not, or gives "" if there is only one.
func Profiles(p facts.Profiles) string {
	read := "profile: " + cmp.Or(prose.List(p.Read), "default")
	switch {
	case len(p.Others) > 0:
		return read + "; names differ in " + prose.List(p.Others) + ", which --profile NAME reads"
	case len(p.Read) > 0:
		return read
	}
	return ""
}

// Unread gives the totals of what the scan left out, or "".
func Unread(c *catalog.Catalog) string {
	var parts, names []string
	for _, p := range c.Omitted(facts.OmitsService) {
		names = append(names, cmp.Or(p.Unscanned, p.At.File))
	}
	if names = slices.Compact(slices.Sorted(slices.Values(names))); len(names) > 0 {
		parts = append(parts, prose.Count(len(names), "service")+" ("+prose.List(names)+")")
	}
	if files := slices.CompactFunc(c.Omitted(facts.OmitsFile), func(a, b catalog.Problem) bool { return a.At.File == b.At.File }); len(files) > 0 {
		parts = append(parts, prose.Count(len(files), "file"))
	}
	if len(c.Unreached) > 0 {
		parts = append(parts, prose.Count(len(c.Unreached), "client call")+" that no entry point reaches")
	}
	return strings.Join(parts, ", ")
}

// contracts shows the copies of a module that differ and, for one service's pipeline, all of them.
func (t *Terminal) contracts(c *catalog.Catalog) {
	differing := c.DifferingContracts()
	for _, record := range c.Contracts {
		line := fmt.Sprintf("contracts: %s %s (%s, digest %s)", record.Module, cmp.Or(record.Version, "working copy"), record.From, record.Digest)
		if !differing[record.Module] && c.Focus == "" {
			continue
		}
		if differing[record.Module] && len(record.Services) > 0 {
			line += " in " + prose.List(record.Services)
		}
		if len(record.Lacks) > 0 {
			line += "; it lacks " + prose.QuotedList(record.Lacks)
		}
		if len(record.Extra) > 0 {
			line += "; its repository lacks " + prose.QuotedList(record.Extra)
		}
		t.line(0, t.paint(plain, "%s", line))
	}
}

// Tally counts the findings by severity, and those that were let pass.
func Tally(c *catalog.Catalog) string {
	found, passed := map[catalog.Severity]int{}, map[string]int{}
	for _, f := range c.Findings {
		found[f.Severity]++
	}
	for _, f := range c.Suppressed {
		passed[f.By]++
	}
	tally := prose.Count(found[catalog.Error], "error") + ", " + prose.Count(found[catalog.Warning], "warning")
	if n := found[catalog.Notice]; n > 0 {
		tally += ", " + prose.Count(n, "note")
	}
	if n := passed[catalog.ByBaseline]; n > 0 {
		tally += fmt.Sprintf("; %d in the baseline", n)
	}
	if n := passed[catalog.ByBase]; n > 0 {
		tally += fmt.Sprintf("; %d that the base has too", n)
	}
	if n := passed[catalog.ByIgnore]; n > 0 {
		tally += fmt.Sprintf("; %d ignored", n)
	}
	return tally
}

// Verified says how many deliveries have each verdict.
func Verified(s catalog.Summary) string {
	var parts []string
	for _, p := range []struct {
		count int
		label string
	}{{s.Handled, "handled"}, {s.Ignored, "ignored"}, {s.Unhandled, "unhandled"}, {s.CatchAll, "catch-all (not verified)"}, {s.Unknown, "unknown"}} {
		if p.count > 0 {
			parts = append(parts, fmt.Sprint(p.count, " ", p.label))
		}
	}
	verified := strings.TrimSuffix(prose.Count(s.Deliveries, "delivery")+": "+strings.Join(parts, ", "), ": ")
	if s.Unpublished > 0 {
		verified += fmt.Sprintf("; %d with no publisher in sight", s.Unpublished)
	}
	return verified
}
