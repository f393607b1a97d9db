package report

import (
	"io"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

type gitlabIssue struct {
	Description string `json:"description"`
	CheckName   string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
		} `json:"lines"`
	} `json:"location"`
	// Content is for other readers of the format: GitLab shows only the description.
	Content struct {
		Body string `json:"body"`
	} `json:"content"`
}

var gitlabSeverities = map[catalog.Severity]string{catalog.Error: "major", catalog.Warning: "minor", catalog.Notice: "info"}

// GitLab writes the findings as a Code Quality report.
func GitLab(w io.Writer, findings []catalog.Finding, locate Locator) error {
	issues := make([]gitlabIssue, len(findings))
	for i, id := range fingerprints(findings) {
		f := findings[i]
		issue := gitlabIssue{Description: locate.headline(f), CheckName: f.Rule, Fingerprint: id, Severity: gitlabSeverities[f.Severity]}
		path, line := locate.anchor(f.At)
		issue.Location.Path, issue.Location.Lines.Begin = inert(path), line
		// The body is Markdown, where an indented block is taken as it stands.
		issue.Content.Body = "    " + strings.Join(locate.lines(f), "\n    ")
		issues[i] = issue
	}
	return JSON(w, issues)
}
