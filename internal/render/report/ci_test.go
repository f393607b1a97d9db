package report

import (
	"encoding/json"
	"errors"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/rules"
)

const oddPath = "a:b, 100%/é #1?.go"

var awkwardFindings = []catalog.Finding{
	{
		Rule: "first", Severity: catalog.Error, Message: "plain", Fingerprint: "f1", Fix: "mend it",
		At: catalog.At{File: "mail/main.go", Line: 3, Column: 2},
		Related: []catalog.Note{
			{At: catalog.At{File: "mail/bind.go", Line: 7}, Message: "bound"},
			{At: catalog.At{File: "stdin", Line: 9}, Message: "piped"},
			{Message: "on the broker"},
		},
	},
	{Rule: "second", Severity: catalog.Warning, Message: "only on the broker", Fingerprint: "f1"},
	{Rule: "second", Severity: catalog.Warning, Message: "outside", At: catalog.At{File: "stdin", Line: 4}},
	{Rule: "second", Severity: catalog.Notice, Message: "x\r\n::error::y %0A \x1b[2J\u009b ##[group] [z](http://e.test) {0}", At: catalog.At{File: oddPath}},
}

func underServices(file string) string {
	switch file {
	case "stdin":
		return ""
	case oddPath:
		return file
	}
	return "services/" + file
}

func decoded[T any](t *testing.T, write func(*strings.Builder) error) (value T) {
	t.Helper()
	var out strings.Builder
	if err := errors.Join(write(&out), json.Unmarshal([]byte(out.String()), &value)); err != nil {
		t.Fatal(err)
	}
	if text := out.String(); strings.ContainsAny(text, "\x1b\u009b") || strings.Contains(text, `\u001b`) ||
		strings.Contains(text, "##[") || strings.Contains(text, "null") {
		t.Errorf("an escape, a workflow command or a null in:\n%s", text)
	}
	return value
}

func TestGitHub(t *testing.T) {
	var out strings.Builder
	if err := GitHub(&out, &catalog.Catalog{Findings: awkwardFindings}, underServices); err != nil {
		t.Fatal(err)
	}
	want := `::error file=services/mail/main.go,line=3,col=2,title=first::plain%0A    services/mail/bind.go:7: bound%0A` +
		`    stdin:9: piped%0A    on the broker%0A    fix: mend it
::warning title=second::only on the broker
::warning title=second::stdin:4: outside
::notice file=a%3Ab%2C 100%25/é #1?.go,title=second::x\r\n::error::y %250A \x1b[2J\u009b #\#[group] [z](http://e.test) {0}
`
	if !strings.HasPrefix(out.String(), want) {
		t.Errorf("got:\n%s\nwant first:\n%s", &out, want)
	}
}

func TestGitLab(t *testing.T) {
	issues := decoded[[]gitlabIssue](t, func(w *strings.Builder) error { return GitLab(w, awkwardFindings, underServices) })
	seen := map[string]bool{"": true}
	for i, want := range []struct {
		path, severity string
		line           int
	}{{"services/mail/main.go", "major", 3}, {noFile, "minor", 1}, {noFile, "minor", 1}, {oddPath, "info", 1}} {
		got := issues[i]
		if got.Location.Path != want.path || got.Location.Lines.Begin != want.line || got.Severity != want.severity || seen[got.Fingerprint] {
			t.Errorf("got %+v, want %+v and a fingerprint of its own", got, want)
		}
		seen[got.Fingerprint] = true
	}
	decoded[[]gitlabIssue](t, func(w *strings.Builder) error { return GitLab(w, nil, underServices) })
}

func sarifRunOf(t *testing.T, s SARIF, findings []catalog.Finding) sarifRun {
	t.Helper()
	s.Locate = underServices
	return decoded[sarifLog](t, func(w *strings.Builder) error { return s.Write(w, findings) }).Runs[0]
}

func TestSARIFResults(t *testing.T) {
	results, seen := sarifRunOf(t, SARIF{}, awkwardFindings).Results, map[string]bool{"": true}
	for i, want := range []struct{ path, level, text string }{
		{"services/mail/main.go", "error", "plain\n[services/mail/bind.go:7](1): bound\nstdin:9: piped\non the broker\nfix: mend it"},
		{noFile, "warning", "only on the broker"},
		{noFile, "warning", "stdin:4: outside"},
		{oddPath, "note", `x\\r\\n::error::y %0A \\x1b\[2J\\u009b #\\#\[group\] \[z\](http://e.test) {{0}}`},
	} {
		got, at := results[i], results[i].Locations[0].Physical
		if uri, err := url.Parse(at.Artifact.URI); err != nil || uri.Path != want.path || strings.Contains(at.Artifact.URI, " ") || at.Region.StartLine < 1 {
			t.Errorf("got %+v, want a line of %s", at, want.path)
		}
		if got.Level != want.level || got.Message.Text != want.text || seen[got.Fingerprints.GitHub] {
			t.Errorf("got %+v, want %+v and a fingerprint of its own", got, want)
		}
		seen[got.Fingerprints.GitHub] = true
	}
	if first := results[0]; first.Fingerprints.GitHub != "f1" || len(first.Related) != 1 || first.Related[0].ID != 1 {
		t.Errorf("got %+v, want the finding's fingerprint and one related location", first)
	}
}

func TestSARIFRules(t *testing.T) {
	all := append(slices.Clone(rules.All), rules.Rule{ID: "bare", Severity: rules.Off}, rules.Rule{
		ID: "long", Severity: catalog.Notice, Explanation: strings.Repeat("é", 2000),
	})
	for _, r := range sarifRunOf(t, SARIF{Rules: all}, nil).Tool.Driver.Rules {
		if n := len([]rune(r.FullDescription.Text)); r.ShortDescription.Text == "" || r.Help.Text == "" || n == 0 || n > maxSARIFDescription {
			t.Errorf("GitHub would refuse the texts of %+v", r)
		}
		if r.Default.Enabled != slices.Contains([]string{"error", "warning", "note"}, r.Default.Level) || r.Default.Level == "off" {
			t.Errorf("%s has the default %+v", r.ID, r.Default)
		}
	}
}

func TestSARIFSaysWhatItLacks(t *testing.T) {
	if i := sarifRunOf(t, SARIF{Inconclusive: errors.New("nothing was checked")}, nil).Invocations[0]; i.Successful || len(i.Notifications) != 1 {
		t.Errorf("an inconclusive run gives %+v", i)
	}
	if i := sarifRunOf(t, SARIF{Inconclusive: errors.New("nothing was checked")}, awkwardFindings).Invocations[0]; !i.Successful {
		t.Errorf("an inconclusive run that found an error gives %+v", i)
	}
	run := sarifRunOf(t, SARIF{}, slices.Repeat(awkwardFindings[1:2], maxSARIFResults+2))
	if notes := run.Invocations[0].Notifications; len(run.Results) != maxSARIFResults || len(notes) != 1 ||
		!strings.Contains(notes[0].Message.Text, "2 findings") {
		t.Errorf("got %d results and %+v", len(run.Results), notes)
	}
}
