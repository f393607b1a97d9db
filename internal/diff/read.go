package diff

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/evcatalog/evcatalog/internal/base/textfile"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topology"
)

const remedy = "write a catalogue with 'evcatalog export > FILE'"

// Read reads a catalog.json or, for "-", standard input.
func Read(path string, stdin io.Reader) (c *catalog.Catalog, err error) {
	var text []byte
	if path == "-" {
		path = "stdin"
		text, err = textfile.ReadFrom(stdin, path)
	} else if info, statErr := os.Stat(path); statErr == nil && info.IsDir() {
		err = fmt.Errorf("%s is a folder: name a site's %s, or %s", path, filepath.Join(path, "catalog.json"), remedy)
	} else {
		text, err = textfile.Read(path)
	}
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, fmt.Errorf("%s is empty: check that the command that wrote it succeeded", path)
	}
	if err := checkKind(path, text); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(text, &c); err != nil {
		return nil, malformed(path, text, err)
	}
	fillIn(c)
	return c, checkKeywords(path, c)
}

var (
	verdicts = []facts.Verdict{facts.Handled, facts.CatchAll, facts.Ignored, facts.Unhandled, facts.Unknown}
	hopKinds = []catalog.HopKind{catalog.ByBinding, catalog.ByName, catalog.ByAlternate, catalog.ByShovel}
)

// checkKeywords refuses a verdict or a kind of hop that it does not know, and so would misreport.
func checkKeywords(path string, c *catalog.Catalog) error {
	for _, e := range c.EventsAndTypes() {
		for _, d := range e.Deliveries {
			err := oneOf("verdict", d.Verdict, verdicts)
			for _, h := range d.Via {
				err = cmp.Or(err, oneOf("kind of hop", h.Kind, hopKinds))
			}
			if err != nil {
				return fmt.Errorf("%s: %s reaches %s with %w; upgrade evcatalog, or %s", path, e.Quoted(), d.Queue, err, remedy)
			}
		}
	}
	return nil
}

func oneOf[T ~string](what string, value T, known []T) error {
	if slices.Contains(known, value) {
		return nil
	}
	return fmt.Errorf("the %s %q, which is none of %s", what, value, known)
}

// checkKind comes before decoding, because other files have lists of the same names.
func checkKind(path string, text []byte) error {
	var has struct {
		Version, Events, Findings, Bindings, Queues, Payloads json.RawMessage
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, &has)); ok {
		return malformed(path, text, syntax)
	}
	var version int
	_ = json.Unmarshal(has.Version, &version) // anything but a whole number leaves 0
	var cause string
	switch {
	case version > catalog.Version:
		return fmt.Errorf("%s has version %d, and this evcatalog reads catalogues of version %d: upgrade it, or write both files with it",
			path, version, catalog.Version)
	case has.Events == nil && has.Findings != nil:
		cause = "it holds findings and no events, as the output of check does"
	case has.Version == nil && has.Events == nil && (has.Bindings != nil || has.Queues != nil):
		return fmt.Errorf("%s is a topology, not a catalogue: make one from it with 'evcatalog export --definitions %[1]s > FILE'", path)
	case has.Payloads != nil:
		cause = "it is the output of diff"
	case has.Events == nil:
		cause = `it has no "events"`
	case version < 1:
		cause = fmt.Sprintf(`its "version" must be the number %d`, catalog.Version)
	default:
		return nil
	}
	return fmt.Errorf("%s is not a catalogue: %s; %s", path, cause, remedy)
}

func malformed(path string, text []byte, err error) error {
	lines := textfile.Lines{Text: text}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("%s:%d: not valid JSON: %w; %s", path, lines.At(int(syntax.Offset)-1), err, remedy)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s:%d: %s must not be a JSON %s; %s", path, lines.At(int(mismatch.Offset)-1), mismatch.Field, mismatch.Value, remedy)
	}
	return fmt.Errorf("%s: %w; %s", path, err, remedy)
}

// fillIn drops the null entries of the lists that Compare reads, and gives defaults to what was left out.
func fillIn(c *catalog.Catalog) {
	c.Services, c.Events = withoutNil(c.Services), withoutNil(c.Events)
	c.Exchanges, c.Queues, c.Bindings = withoutNil(c.Exchanges), withoutNil(c.Queues), withoutNil(c.Bindings)
	for _, e := range c.Events {
		e.Vhost, e.Deliveries = cmp.Or(e.Vhost, topology.DefaultVhost), withoutNil(e.Deliveries)
		e.Publishers = slices.DeleteFunc(e.Publishers, func(p catalog.Publisher) bool { return p.Service == "" })
		all := e.Deliveries
		for i := range e.Types {
			e.Types[i].Deliveries = withoutNil(e.Types[i].Deliveries)
			all = slices.Concat(all, e.Types[i].Deliveries)
		}
		for _, d := range all {
			d.Verdict = cmp.Or(d.Verdict, facts.Unknown)
			d.Via = slices.DeleteFunc(d.Via, func(h catalog.Hop) bool { return h == catalog.Hop{} })
		}
	}
	c.Types = slices.DeleteFunc(c.Types, func(t catalog.Type) bool { return t.ID == "" })
	for i, t := range c.Types {
		c.Types[i].Fields = slices.DeleteFunc(t.Fields, func(f facts.TypeField) bool { return f == facts.TypeField{} })
	}
}

func withoutNil[T any](list []*T) []*T {
	return slices.DeleteFunc(list, func(item *T) bool { return item == nil })
}
