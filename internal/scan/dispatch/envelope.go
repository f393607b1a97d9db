package dispatch

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// A header or a field of the body selects if its name says so, as "type" does, or if the consumer treats it so:
//
//	switch order.Status {
//	case "placed": …
//
// The publisher cannot know which fields those are, so it lists every one that it gives a fixed value.

type envelopeField struct {
	field facts.Field
	path  string
}

// Promote makes a header or a field of the body one that selects. The code must be about to choose among its values,
// and amongEvents says that those are spelt as events are. Once work has been done for the message, or a branch has
// taken it, the field is business logic. Only a class or a type may yet be an envelope for several events.
func (r *Recorder) Promote(path *logic.Cond, subject facts.Subject, amongEvents bool) {
	open := !r.Selective(path) || amongEvents && !r.space.Project(path).NamesValue(isKey)
	if subject.Path != "" && !lexicon.AttemptCounter.Has(subject.Path) && open && !r.Worked(path) {
		field := envelopeField{subject.Field, subject.Path}
		r.promoted[field] = r.promoted[field] || amongEvents
	}
}

func isKey(v *logic.Var) bool { return v.Test.Subject.Field == facts.FieldKey }

// Promoted reports whether Promote has taken a subject. The recorder may be nil.
func (r *Recorder) Promoted(subject facts.Subject) bool {
	if r == nil {
		return false
	}
	_, promoted := r.promoted[envelopeField{subject.Field, subject.Path}]
	return promoted
}

// mayBeData reports whether a test is of a field of the body, and was not seen to be among events.
func (r *Recorder) mayBeData(v *logic.Var) bool {
	subject := v.Test.Subject
	return subject.Field == facts.FieldBody && !r.promoted[envelopeField{subject.Field, subject.Path}]
}

// dottedName matches a key or a class, and not a version, a domain's address or a content type.
var dottedName = regexp.MustCompile(`^[A-Za-z][\w-]*([.\\][A-Za-z][\w-]*)+$`)

// NamesEvent reports whether one comparison with a value shows that a field selects. constant is the name of what holds the value, if any.
func NamesEvent(value, constant string) bool {
	return dottedName.MatchString(value) || constant != "" && lexicon.KeyName.Has(constant)
}

// The bounds on the fields that one publish lists, beside those that are named as a type is.
const (
	MaxFields     = 24
	maxFieldValue = 128
)

// MaySelect reports whether a publish should list a field with this value.
func MaySelect(path, value string) bool {
	return value != "" && len(value) <= maxFieldValue && !lexicon.Secret.Has(path) && !facts.HoldsSecret(path, value) && !strings.ContainsAny(value, " \n@")
}

// holeInJSON stands for a run-time part of a document. As a number, it is valid both within a string and outside one.
const holeInJSON = "7310000137"

// FieldsOfJSON gives the fixed strings of a body that the code spells out, such as {"type":"paid","id":"%s"}.
func FieldsOfJSON(body facts.Name) (fields []facts.Carried) {
	var text strings.Builder
	for _, part := range body.Parts() {
		if part.Hole {
			part.Text = holeInJSON
		}
		text.WriteString(part.Text)
	}
	var visit func(document []byte, prefix string)
	visit = func(document []byte, prefix string) {
		var object map[string]json.RawMessage
		if strings.Count(prefix, ".") > 2 || json.Unmarshal(document, &object) != nil {
			return
		}
		for _, name := range slices.Sorted(maps.Keys(object)) {
			var value string
			if json.Unmarshal(object[name], &value) != nil {
				visit(object[name], prefix+name+".")
			} else if !strings.Contains(value, holeInJSON) {
				fields = append(fields, facts.Carried{Field: facts.FieldBody, Path: prefix + name, Value: value})
			}
		}
	}
	visit([]byte(text.String()), "")
	return fields
}
