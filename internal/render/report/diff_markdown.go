package report

import (
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/diff"
)

const (
	// maxMarkdown is in bytes. A comment on GitHub holds 65,536 characters, which
	// leaves room for the closing note and for a few lines of the user's own.
	maxMarkdown = 60_000
	// These keep any one change from taking all the room. A RabbitMQ name has at most 255 bytes.
	maxMarkdownDetails = 20
	maxMarkdownListed  = 5
	maxMarkdownName    = 255
)

// DiffMarkdown writes the changes for a pull request, as many as a comment holds.
func DiffMarkdown(out io.Writer, d *diff.Diff) error {
	var text strings.Builder
	text.WriteString(markdownHeading)
	writeChanges(&text, d)
	_, err := io.WriteString(out, text.String())
	return err
}

const markdownHeading = "### RabbitMQ events\n\n"

func writeChanges(text *strings.Builder, d *diff.Diff) {
	w := diffWording{Diff: d, listed: maxMarkdownListed, name: codeSpan, key: codeSpan, sentence: markdownSentence}
	fmt.Fprintf(text, "%s.\n", w.summary())
	left := len(d.Breaking) + len(d.Events) + len(d.Payloads) + len(d.Services) + len(d.Topology)
	if left > 0 {
		text.WriteString("\n")
	}
	for s := range w.statements {
		item := markdownItem(s)
		if text.Len()+len(item) > maxMarkdown {
			break
		}
		text.WriteString(item)
		left--
	}
	if left > 0 {
		fmt.Fprintf(text, "\nLeft out to fit a comment: %s. `evcatalog diff --format text` prints everything.\n", leftOut(d, left))
	}
}

func markdownItem(s statement) string {
	item := "- " + strings.ToUpper(s.text[:1]) + s.text[1:] + "\n"
	if s.gap {
		item = "- ❌ **" + strings.TrimSpace(item[2:]) + "**\n"
	}
	for i, detail := range s.details {
		switch {
		case i == maxMarkdownDetails:
			return item + fmt.Sprintf("  - and %d more\n", len(s.details)-i)
		case detail.gap:
			item += "  - ❌ **" + detail.text + "**\n"
		default:
			item += "  - " + detail.text + "\n"
		}
	}
	return item
}

// leftOut says what the last n statements are about.
func leftOut(d *diff.Diff, n int) string {
	take := func(available int) int {
		taken := min(n, available)
		n -= taken
		return taken
	}
	topology, services, payloads, events := take(len(d.Topology)), take(len(d.Services)), take(len(d.Payloads)), take(len(d.Events))
	gaps := 0
	for _, e := range d.Events[len(d.Events)-events:] {
		if len(e.Deliveries) > 0 && e.Deliveries[0].NewlyUnhandled() {
			gaps++
		}
	}
	var parts []string
	if n > 0 {
		parts = append(parts, prose.Count(n, "breaking change"))
	}
	if gaps > 0 {
		parts = append(parts, fmt.Sprintf("%s (%d newly unhandled)", prose.Count(events, "event"), gaps))
	} else if events > 0 {
		parts = append(parts, prose.Count(events, "event"))
	}
	if payloads > 0 {
		parts = append(parts, prose.Count(payloads, "payload type"))
	}
	if services > 0 {
		parts = append(parts, prose.Count(services, "service"))
	}
	if topology > 0 {
		parts = append(parts, prose.Count(topology, "topology change"))
	}
	return strings.Join(parts, ", ")
}

// token is a quoted name or a run of anything but spaces, and then the punctuation that follows it.
var token = regexp.MustCompile(`("(?:[^"\\]|\\.)*"|\S*[^\s,;:.])([,;:.]*(?:\s|$))`)

var plainWord = regexp.MustCompile(`^(\pL+('s)?|\d{1,6})$`)

// markdownSentence sets all but the plain words of a sentence as code.
func markdownSentence(sentence string) string {
	return token.ReplaceAllStringFunc(shortened(inert(sentence), 4*maxMarkdownName), func(found string) string {
		parts := token.FindStringSubmatch(found)
		if plainWord.MatchString(parts[1]) {
			return found
		}
		name, err := strconv.Unquote(parts[1])
		if err != nil || parts[1][0] != '"' {
			name = parts[1]
		}
		return codeSpan(name) + parts[2]
	})
}

// codeSpan makes a name inert. Backslashes would not do: GitHub and GitLab find
// mentions, references and addresses in the rendered text, everywhere but in code.
func codeSpan(name string) string {
	if name = shortened(inert(name), maxMarkdownName); strings.TrimSpace(name) == "" {
		name = `"` + name + `"`
	}
	// Renderers differ on long fences, so a name's own backticks are spelt out instead.
	return "`" + strings.ReplaceAll(name, "`", `\x60`) + "`"
}
