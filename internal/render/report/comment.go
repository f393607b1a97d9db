package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/diff"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// Comment is a check's result for a pull request: what breaks, whom it concerns, and then what else changes.
type Comment struct {
	*catalog.Catalog
	// Changes is nil without a base.
	Changes *diff.Diff
	// Strict is set where a warning fails too.
	Strict       bool
	Inconclusive error
	Locate       Locator
	// Link gives a position's URL, or "".
	Link func(catalog.At) string
}

// Write writes as much as a comment holds.
func (c Comment) Write(out io.Writer) error {
	var text strings.Builder
	text.WriteString(markdownHeading + c.verdict() + "\n\n")
	if c.Unscannable != "" {
		fmt.Fprintf(&text, "The base could not be scanned, so every finding counts: %s\n\n", markdownSentence(facts.WithoutPasswords(c.Unscannable)))
	}
	// The changes keep a quarter of the room.
	shown := slices.DeleteFunc(slices.Clone(c.Findings), func(f catalog.Finding) bool { return f.Severity == catalog.Notice })
	for i, f := range shown {
		item := c.item(f)
		if text.Len()+len(item) > maxMarkdown*3/4 {
			item = fmt.Sprintf("- and %d more, which the job's log lists\n", len(shown)-i)
			text.WriteString(item)
			break
		}
		text.WriteString(item)
	}
	if len(shown) > 0 {
		text.WriteString("\n")
	}
	fmt.Fprintf(&text, "%s. %s.\n", Verified(c.Summary), Tally(c.Catalog))
	if unread := Unread(c.Catalog); unread != "" {
		fmt.Fprintf(&text, "Not read: %s.\n", markdownSentence(unread))
	}
	if c.Changes != nil {
		text.WriteString("\n#### What changes\n\n")
		writeChanges(&text, c.Changes)
	}
	_, err := io.WriteString(out, text.String())
	return err
}

const breaksNothing = "✅ **This change breaks nothing that was verified.**"

// SaysNothing reports whether a comment is about a change that does not touch messaging.
func SaysNothing(comment string) bool {
	return strings.Contains(comment, breaksNothing) && strings.Contains(comment, "\n"+nothingChanged) && !strings.Contains(comment, "\n- ")
}

func (c Comment) verdict() string {
	failing := 0
	for _, f := range c.Findings {
		if f.Severity == catalog.Error || c.Strict && f.Severity == catalog.Warning {
			failing++
		}
	}
	switch {
	case failing == 1:
		return "❌ **1 finding fails the check.**"
	case failing > 1:
		return fmt.Sprintf("❌ **%d findings fail the check.**", failing)
	case c.Inconclusive != nil:
		return "❌ **The check proves nothing:** " + markdownSentence(c.Inconclusive.Error())
	case c.Changes != nil:
		return breaksNothing
	}
	return "✅ **No finding fails the check.**"
}

func (c Comment) item(f catalog.Finding) string {
	sign := map[catalog.Severity]string{catalog.Error: "❌", catalog.Warning: "⚠️"}[f.Severity]
	item := fmt.Sprintf("- %s **%s** (`%s`)\n", sign, markdownSentence(f.Message), f.Rule)
	if !f.At.IsZero() {
		item += "  - At " + c.place(f.At) + "\n"
	}
	for _, n := range f.Related[:min(len(f.Related), maxMarkdownListed)] {
		if item += "  - "; !n.At.IsZero() {
			item += c.place(n.At) + ": "
		}
		item += markdownSentence(n.Message) + "\n"
	}
	if services := slices.DeleteFunc(append([]string{f.Service}, f.Involves...), func(name string) bool { return name == "" }); len(services) > 0 {
		item += "  - Affects " + listOf(services, maxMarkdownListed, c.withOwners) + "\n"
	}
	if fix, command, found := strings.Cut(f.Fix, "curl "); found {
		item += "  - Fix: " + markdownSentence(fix) + "`curl " + strings.ReplaceAll(inert(command), "`", "") + "`\n"
	} else if fix != "" {
		item += "  - Fix: " + markdownSentence(fix) + "\n"
	}
	return item
}

var safeInLink = strings.NewReplacer("(", "%28", ")", "%29", " ", "%20", "<", "%3C", ">", "%3E", "`", "%60")

func (c Comment) place(at catalog.At) string {
	shown := at
	if inRepository := c.Locate.place(at); !inRepository.IsZero() {
		shown = inRepository
	}
	if url := c.Link(at); url != "" {
		return "[" + codeSpan(shown.FileLine()) + "](" + safeInLink.Replace(inert(url)) + ")"
	}
	return codeSpan(shown.FileLine())
}

// withOwners sets the owners as code too: the pull request's author can write CODEOWNERS, and must not get to mention people in the bot's name.
func (c Comment) withOwners(service string) string {
	for _, s := range c.Services {
		if s.Name == service && len(s.Owners) > 0 {
			return codeSpan(service) + " (owned by " + listOf(s.Owners, maxMarkdownListed, codeSpan) + ")"
		}
	}
	return codeSpan(service)
}
