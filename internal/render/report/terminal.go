// Package report prints findings and routes for terminals and for programs.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

// Printable escapes the characters that a terminal or a CI log would act on.
func Printable(s string) string {
	var safe strings.Builder
	for _, r := range s {
		if unicode.IsControl(r) || unicode.Is(unicode.Cf, r) || r == '\u2028' || r == '\u2029' {
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

type style string

const (
	plain  style = ""
	bold   style = "1"
	faint  style = "2"
	red    style = "1;31"
	green  style = "32"
	yellow style = "33"
)

// Terminal writes lines of text, and remembers the first error.
type Terminal struct {
	Out    io.Writer
	Colour bool
	err    error
}

// paint makes text safe to print, so all of it must pass through here.
func (t *Terminal) paint(s style, format string, args ...any) string {
	text := Printable(fmt.Sprintf(format, args...))
	if !t.Colour || s == plain || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// workflowCommand defuses the markers by which CI runners take a log line for a command.
var workflowCommand = strings.NewReplacer("##[", `#\#[`, "##vso[", `#\#vso[`)

func (t *Terminal) line(indent int, painted ...string) {
	text := workflowCommand.Replace(strings.Join(painted, ""))
	if strings.HasPrefix(strings.TrimSpace(text), "::") {
		text = `\` + text
	}
	if _, err := io.WriteString(t.Out, strings.Repeat("    ", indent)+text+"\n"); t.err == nil {
		t.err = err
	}
}

func (t *Terminal) place(s style, at catalog.At) string {
	if at.IsZero() {
		return ""
	}
	return t.paint(s, "%s:", at) + " "
}

func (t *Terminal) note(indent int, n catalog.Note) {
	t.line(indent, t.place(faint, n.At), t.paint(plain, "%s", n.Message))
}

// JSON writes a value as indented JSON.
func JSON[T any](w io.Writer, v T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}
