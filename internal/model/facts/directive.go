package facts

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// DirectiveKind is the word after "evcatalog:" in a comment.
type DirectiveKind string

// The directives.
const (
	DirectivePublishes DirectiveKind = "publishes"
	DirectiveHandles   DirectiveKind = "handles"
	DirectiveIgnore    DirectiveKind = "ignore"
)

// Directive is a comment that corrects what the scanner sees.
type Directive struct {
	Kind DirectiveKind `json:"kind"`
	At   Position      `json:"at"`
	// LastLine ends the statement or function that the comment stands on.
	LastLine int `json:"lastLine"`
	// Key is a routing key; for handles and ignore it may be a topic pattern.
	Key      Name   `json:"key"`
	Exchange string `json:"exchange,omitempty"`
	Queue    string `json:"queue,omitempty"`
	Reason   string `json:"reason,omitempty"`
	// Services are those whose code includes the comment.
	Services []string `json:"services"`
}

var directiveSyntax = regexp.MustCompile(`^\s*(?i:evcatalog):\s?([\w-]*)\s*(?:"([^"]*)"|(\S*))((?:\s+\w+=\S*)*)\s*(?:--|-|:)?\s*(.*?)\s*$`)

// ParseDirective reads one line of a comment, without its marker. It reports
// false if the line is no directive.
func ParseDirective(line string) (Directive, bool, error) {
	match := directiveSyntax.FindStringSubmatch(line)
	if match == nil {
		return Directive{}, false, nil
	}
	key := match[2] + match[3]
	d := Directive{Kind: DirectiveKind(strings.ToLower(match[1])), Key: Written(key), Reason: match[5]}
	option, target := "queue", &d.Queue
	switch d.Kind {
	case DirectivePublishes:
		option, target = "exchange", &d.Exchange
	case DirectiveHandles, DirectiveIgnore:
	default:
		return d, true, fmt.Errorf("%q is not a directive; there are publishes, handles and ignore", match[1])
	}
	for given := range strings.FieldsSeq(match[4]) {
		name, value, _ := strings.Cut(given, "=")
		if value = strings.Trim(value, `"`); name == "reason" {
			d.Reason = strings.Trim(value+" "+d.Reason, `" `)
		} else if name != option {
			return d, true, fmt.Errorf("%s takes %s=, not %s=", d.Kind, option, name)
		} else {
			*target = value
		}
	}
	switch {
	case key == "" || strings.Contains(key, "="):
		return d, true, fmt.Errorf("%s needs a routing key after it", d.Kind)
	case d.Kind == DirectiveIgnore && d.Reason == "":
		return d, true, errors.New("ignore needs a reason after the key")
	case d.Kind == DirectivePublishes && d.Key.IsPattern():
		return d, true, errors.New("publishes takes a key, not a pattern; write a run-time part as {name}")
	}
	return d, true, nil
}

const directiveForms = "write //evcatalog:publishes KEY [exchange=X], //evcatalog:handles KEY [queue=Q] or //evcatalog:ignore KEY [queue=Q] REASON"

// MalformedDirective reports an error of ParseDirective.
func MalformedDirective(at Position, err error) Problem {
	return Problem{At: at, Message: "this directive has no effect: " + err.Error(), Fix: directiveForms}
}
