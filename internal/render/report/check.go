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
	Version    int                  `json:"version"`
	Service    string               `json:"service,omitempty"`
	Contracts  []facts.Contracts    `json:"contracts,omitempty"`
	Summary    catalog.Summary      `json:"summary"`
	Findings   []catalog.Finding    `json:"findings"`
	Suppressed []catalog.Suppressed `json:"suppressed,omitempty"`
	Unresolved []catalog.Unresolved `json:"unresolved"`
	Unreached  []catalog.Note       `json:"unreached,omitempty"`
}

// CheckResultOf takes the result of a check from its catalogue.
func CheckResultOf(c *catalog.Catalog) CheckResult {
	return CheckResult{c.Version, c.Focus, c.Contracts, c.Summary, c.Findings, c.Suppressed, c.Unresolved, c.Unreached}
}

// abridged says how much of one rule's findings is printed: so many whole, if there are
// no more than that, else the first whole and a line each for the next few.
var abridged = map[catalog.Severity]struct{ whole, lines int }{catalog.Warning: {3, 7}, catalog.Notice: {1, 2}}

// Check prints the findings as a compiler would, then how much was verified.
// Unless verbose, the warnings and the notes of one rule are grouped.
func (t *Terminal) Check(c *catalog.Catalog, verbose bool) error {
	if verbose {
		t.traces(c)
	}
	for _, group := range catalog.ByRule(c.Findings) {
		if limit, abridge := abridged[group[0].Severity]; abridge && !verbose && len(group) > limit.whole {
			t.group(group, limit.lines)
			continue
		}
		for _, f := range group {
			t.finding(f)
			t.line(0)
		}
	}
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

func (t *Terminal) group(findings []catalog.Finding, lines int) {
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
	t.contracts(c)
	if profiles := Profiles(c.Profiles); profiles != "" {
		t.line(0, t.paint(plain, "%s", profiles))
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
	return strings.TrimSuffix(prose.Count(s.Deliveries, "delivery")+": "+strings.Join(parts, ", "), ": ")
}
