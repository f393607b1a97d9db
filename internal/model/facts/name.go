package facts

import (
	"regexp"
	"strings"
)

// Name is a routing key, or the name of an exchange or a queue. A template has
// parts that are known only at run time, written "device.{id}.update".
type Name struct {
	Text     string `json:"text"`
	Template bool   `json:"template,omitempty"`
}

// Literal is a name with no run-time part.
func Literal(text string) Name { return Name{Text: text} }

var runTimePart = regexp.MustCompile(`\{\w+\}`)

// Written is a name as a person writes it, with {id} for a run-time part.
func Written(text string) Name { return Name{text, runTimePart.MatchString(text)} }

// MaxKeyLength is the most bytes that AMQP allows in a routing key.
const MaxKeyLength = 255

// Part is a run of fixed text, or a hole with the name of what fills it.
type Part struct {
	Text string
	Hole bool
}

var withoutDelimiters = strings.NewReplacer("{", "", "}", "")

// NameOf joins parts. In a template a literal opening brace is doubled.
func NameOf(parts ...Part) Name {
	var name Name
	for _, p := range parts {
		name.Template = name.Template || p.Hole
	}
	var text strings.Builder
	for _, p := range parts {
		switch {
		case p.Hole:
			text.WriteString("{" + withoutDelimiters.Replace(p.Text) + "}")
		case name.Template:
			text.WriteString(strings.ReplaceAll(p.Text, "{", "{{"))
		default:
			text.WriteString(p.Text)
		}
	}
	name.Text = text.String()
	return name
}

// Parts splits the name into fixed text and holes. No fixed part is empty.
func (n Name) Parts() []Part {
	var parts []Part
	var fixed strings.Builder
	flush := func() {
		if fixed.Len() > 0 {
			parts = append(parts, Part{Text: fixed.String()})
			fixed.Reset()
		}
	}
	for rest := n.Text; rest != ""; {
		switch {
		case !n.Template || rest[0] != '{':
			fixed.WriteByte(rest[0])
			rest = rest[1:]
		case strings.HasPrefix(rest, "{{"):
			fixed.WriteByte('{')
			rest = rest[2:]
		default:
			flush()
			var hole string
			hole, rest, _ = strings.Cut(rest[1:], "}")
			parts = append(parts, Part{Text: hole, Hole: true})
		}
	}
	flush()
	return parts
}

// ServerNamed begins the name of the hole for a queue that the broker names.
const ServerNamed = "server-named"

// IsFresh reports whether a queue gets a new name each time that it is declared, from the broker or by chance.
func (n Name) IsFresh() bool { return n.Template && strings.Contains(n.Text, "{"+ServerNamed) }

// Hole stands for any run-time part in a Shape. No real name contains it.
const Hole = "\x00"

// Shape is the name with every hole replaced by Hole. Two services rarely call
// a run-time part the same, so templates are compared by shape.
func (n Name) Shape() string {
	if !n.Template {
		return n.Text
	}
	var shape strings.Builder
	for _, p := range n.Parts() {
		if p.Hole {
			shape.WriteString(Hole)
		} else {
			shape.WriteString(p.Text)
		}
	}
	return shape.String()
}

// Covers reports whether some values of the run-time parts give that text. A part is taken to hold no dot.
func (n Name) Covers(text string) bool {
	shape := n.Shape()
	// Most texts differ at one end, which spares compiling the pattern.
	if fixed := strings.Split(shape, Hole); !strings.HasPrefix(text, fixed[0]) || !strings.HasSuffix(text, fixed[len(fixed)-1]) {
		return false
	}
	pattern := strings.ReplaceAll(regexp.QuoteMeta(shape), Hole, `[^.]+`)
	matched, _ := regexp.MatchString("^"+pattern+"$", text) // a name that is not UTF-8 covers nothing
	return matched
}

// Unresolved reports whether nothing but separators is known of the name.
func (n Name) Unresolved() bool {
	return n.Template && strings.Trim(n.Shape(), Hole+".-_:/") == ""
}

// IsPattern reports whether a topic exchange would see a wildcard in the name.
func (n Name) IsPattern() bool {
	for word := range strings.SplitSeq(n.Shape(), ".") {
		if word == "*" || word == "#" {
			return true
		}
	}
	return false
}

func (n Name) String() string { return n.Text }
