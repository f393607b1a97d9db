package report

import (
	"cmp"
	"fmt"
	"io"
	"net/url"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/rules"
)

// The most that GitHub code scanning accepts, or for related locations shows.
const (
	maxSARIFResults     = 25_000
	maxSARIFRelated     = 100
	maxSARIFDescription = 1024
)

var (
	// In any SARIF text braces mark a placeholder, and in a result's message brackets mark a link.
	sarifBraces  = strings.NewReplacer("{", "{{", "}", "}}")
	sarifLiteral = strings.NewReplacer("{", "{{", "}", "}}", `\`, `\\`, "[", `\[`, "]", `\]`)
)

// SARIF describes the run that a SARIF 2.1.0 log reports on.
type SARIF struct {
	// Version is evcatalog's own.
	Version string
	Rules   []rules.Rule
	Locate  Locator
	// Inconclusive says why an empty list of results would not mean a clean system.
	Inconclusive error
}

// Write writes the log. The findings come with the most severe first.
func (s SARIF) Write(w io.Writer, findings []catalog.Finding) error {
	// As for the exit code, an error is a result, however little else was judged.
	invocation := sarifInvocation{Successful: s.Inconclusive == nil || len(findings) > 0 && findings[0].Severity == catalog.Error}
	if s.Inconclusive != nil {
		invocation.notify("error", s.Inconclusive.Error())
	}
	if extra := len(findings) - maxSARIFResults; extra > 0 {
		findings = findings[:maxSARIFResults]
		invocation.notify("warning", "This log leaves out the last "+prose.Count(extra, "finding")+". Use --format json for all of them.")
	}
	run := sarifRun{Invocations: []sarifInvocation{invocation}, Results: []sarifResult{}}
	run.Tool.Driver = sarifDriver{Name: "evcatalog", Version: s.Version, Rules: []sarifRule{}}
	for _, rule := range s.Rules {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRuleOf(rule))
	}
	for i, id := range fingerprints(findings) {
		run.Results = append(run.Results, s.result(findings[i], id))
	}
	return JSON(w, sarifLog{Schema: sarifSchema, Version: "2.1.0", Runs: []sarifRun{run}})
}

func (i *sarifInvocation) notify(level, message string) {
	i.Notifications = append(i.Notifications, sarifNotification{level, sarifText{Text: sarifLiteral.Replace(inert(message))}})
}

func sarifRuleOf(rule rules.Rule) sarifRule {
	summary := cmp.Or(rule.Summary, rule.ID)
	explanation := sarifBraces.Replace(cmp.Or(rule.Explanation, summary))
	help := strings.TrimSpace(explanation + "\n\n" + sarifBraces.Replace(rule.Fix))
	r := sarifRule{
		ID: rule.ID, ShortDescription: sarifText{Text: sarifBraces.Replace(summary)},
		FullDescription: sarifText{Text: shortened(explanation, maxSARIFDescription)}, Help: sarifText{help, help},
	}
	if rule.Severity != rules.Off {
		r.Default.Enabled, r.Default.Level = true, string(rule.Severity)
	}
	return r
}

func (s SARIF) result(f catalog.Finding, fingerprint string) sarifResult {
	r := sarifResult{RuleID: f.Rule, Level: string(f.Severity), Locations: []sarifLocation{s.location(f.At)}}
	r.Fingerprints.GitHub = fingerprint
	lines := []string{sarifLiteral.Replace(s.Locate.headline(f))}
	for _, n := range f.Related {
		at := s.Locate.place(n.At)
		if at.IsZero() || len(r.Related) == maxSARIFRelated {
			lines = append(lines, sarifLiteral.Replace(s.Locate.note(n)))
			continue
		}
		related := s.location(n.At)
		related.ID, related.Message.Text = len(r.Related)+1, sarifLiteral.Replace(inert(n.Message))
		r.Related = append(r.Related, related)
		// GitHub shows a related location only where the message links to it.
		lines = append(lines, fmt.Sprintf("[%s](%d): %s", sarifLiteral.Replace(inert(at.FileLine())), related.ID, related.Message.Text))
	}
	if f.Fix != "" {
		lines = append(lines, "fix: "+sarifLiteral.Replace(inert(f.Fix)))
	}
	r.Message.Text = strings.Join(lines, "\n")
	return r
}

func (s SARIF) location(at catalog.At) (l sarifLocation) {
	path, line := s.Locate.anchor(at)
	// A colon in the first segment would end a scheme.
	l.Physical.Artifact.URI = strings.ReplaceAll((&url.URL{Path: path}).EscapedPath(), ":", "%3A")
	l.Physical.Region.StartLine = line
	return l
}

// shortened cuts text to at most this many characters, marking the cut.
func shortened(text string, most int) string {
	if len(text) <= most {
		return text
	}
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}
