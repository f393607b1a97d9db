package deploy

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/textfile"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// variables holds an environment, by name.
type variables map[string]Value

func (all variables) lookup(name string) (string, bool) {
	v, set := all[name]
	return v.Text, set
}

// assignment matches a comment, a blank line or one variable, whose value may run over lines if it is quoted.
var assignment = regexp.MustCompile(`^[ \t]*(?:#.*|(?:export[ \t]+)?([\w.-]+)[ \t]*(?:[=:][ \t]*` +
	`(?:'([^']*)'|"((?:[^"\\]|\\.)*)"|(.*?)))?(?:[ \t]+#.*|[ \t]*))?(?:\n|$)`)

// Assignment is one variable of a .env file.
type Assignment struct {
	Name string
	// Text has its references still in it, unless Literal is set.
	Text    string
	Literal bool
	Line    int
}

// ParseDotenv gives the variables in order, and the first line that is none, or 0.
func ParseDotenv(text string) (all []Assignment, badLine int) {
	for line := 1; text != ""; {
		match := assignment.FindStringSubmatch(text)
		whole, _, _ := strings.Cut(text, "\n")
		if whole += "\n"; match == nil {
			badLine = cmp.Or(badLine, line)
		} else if whole = match[0]; match[1] != "" {
			all = append(all, Assignment{match[1], match[2] + match[3] + match[4], match[2] != "", line})
		}
		line, text = line+strings.Count(whole, "\n"), text[min(len(whole), len(text)):]
	}
	return all, badLine
}

// variables reads a .env file. Its references are to its own earlier lines.
func (f *file) variables() variables {
	all := variables{}
	for _, child := range f.content().Children() {
		all[child.Name] = child.Value
	}
	return all
}

func (f *file) parseDotenv() *Node {
	assignments, badLine := ParseDotenv(f.text())
	if badLine > 0 {
		f.passOver(badLine, ".env syntax")
		return nil
	}
	root, earlier := &Node{}, variables{}
	for _, a := range assignments {
		if !a.Literal {
			a.Text = Expand(a.Text, earlier.lookup)
		}
		earlier[a.Name] = f.value(a.Text, a.Line)
		root.children = append(root.children, &Node{Name: a.Name, Value: earlier[a.Name]})
	}
	return root
}

func (d *Deployments) readGiven(path string) error {
	text, err := textfile.Read(path)
	if err != nil {
		return err
	}
	assignments, badLine := ParseDotenv(strings.ReplaceAll(string(text), "\r\n", "\n"))
	if badLine > 0 {
		return fmt.Errorf("%s:%d: this line sets no variable: write NAME=value, or start it with #", path, badLine)
	}
	for _, a := range assignments {
		if !a.Literal {
			a.Text = Expand(a.Text, d.given.lookup)
		}
		d.given[a.Name] = Value{Text: a.Text, At: facts.Position{File: textfile.Namer(path, d.tree.Base)(path), Line: a.Line}}
	}
	return nil
}

// reference matches $$, $NAME, ${NAME} and ${NAME:-default}, where the default may hold one more reference.
var reference = regexp.MustCompile(`\$(?:\$|\{(\w+)(?:(:?[-=?+]|:)((?:[^{}]|\{[^{}]*\})*))?\}|([A-Z_][A-Z0-9_]*)\b)`)

// maxValueLength ends values that double with each line.
const maxValueLength = 4096

// Expand replaces references to variables. One that has no value stays, as ${NAME}, so that the text is taken for no name.
// A $word in lower case is no reference: it may well be part of a password.
func Expand(text string, lookup func(name string) (string, bool)) string {
	expanded := reference.ReplaceAllStringFunc(text, func(ref string) string {
		match := reference.FindStringSubmatch(ref)
		value, set := lookup(match[1] + match[4])
		switch operator := match[2]; {
		case ref == "$$":
			return "$"
		case strings.HasSuffix(operator, "+") && value == "":
			return ""
		case strings.HasSuffix(operator, "+"), value == "" && operator != "" && !strings.HasSuffix(operator, "?"):
			return Expand(match[3], lookup)
		case !set:
			return "${" + match[1] + match[4] + "}"
		}
		return value
	})
	if len(expanded) > maxValueLength {
		return "${TOO_LONG}"
	}
	return expanded
}
