package broker

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/textfile"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// jsonFile walks a file token by token, so that each item knows its line.
type jsonFile struct {
	*builder
	path    string
	decoder *json.Decoder
	lines   textfile.Lines
	// exported is set where a broker held these names, however odd they look.
	exported bool
}

var definitionLists = map[string]bool{
	"vhosts": true, "exchanges": true, "queues": true, "bindings": true, "policies": true, "operator_policies": true, "parameters": true,
}

// errNoTopology marks a well-formed file that is about something else.
var errNoTopology = errors.New("holds no RabbitMQ topology")

// readJSON reads definitions, one list from the management API or rabbitmqctl, or a manifest.
func (b *builder) readJSON(path string, text []byte) error {
	var header struct {
		Vhost      string `json:"original_vhost_name"`
		Version    string `json:"rabbitmq_version"`
		ExportedBy string `json:"exported_by"`
		APIVersion string `json:"apiVersion"`
		Format     string `json:"format"`
	}
	f := &jsonFile{builder: b, path: path, decoder: json.NewDecoder(bytes.NewReader(text)), lines: textfile.Lines{Text: text}}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, &header)); ok {
		line := f.lines.At(int(syntax.Offset) - 1)
		return cmp.Or(templateOnLine(path, text, line),
			fmt.Errorf("%s:%d: not valid JSON: %w. Correct it, or export the definitions again", path, line, syntax))
	}
	if header.Format == facts.Format {
		return fmt.Errorf("%s holds a repository's facts, for --facts", path)
	}
	if header.APIVersion != "" {
		return b.readManifests(path, text)
	}
	defer func(vhost string) { b.vhost = vhost }(b.vhost)
	b.vhost, f.exported = cmp.Or(header.Vhost, b.vhost), header.Version+header.ExportedBy != ""
	b.Version = cmp.Or(b.Version, header.Version)
	switch open, _ := f.decoder.Token(); open {
	case json.Delim('['):
		f.exported = true
		return f.readList("")
	case json.Delim('{'):
		return f.readDefinitions()
	}
	return errNoTopology
}

func (f *jsonFile) readDefinitions() error {
	found := false
	for f.decoder.More() {
		key, _ := f.decoder.Token()
		list := strings.ToLower(fmt.Sprint(key))
		if start := f.next(); !definitionLists[list] || f.lines.Text[start] != '[' {
			if definitionLists[list] && list != "parameters" && f.lines.Text[start] != 'n' {
				return fmt.Errorf("%s:%d: %s must be a list, in square brackets", f.path, f.lines.At(start), list)
			}
			found = found || list == "rabbit_version"
			_ = f.decoder.Decode(new(json.RawMessage)) // the syntax was checked before
			continue
		}
		_, _ = f.decoder.Token()
		if err := f.readList(list); err != nil {
			return err
		}
		found = found || list != "parameters" || len(f.Links)+len(f.Policies) > 0
	}
	if !found {
		return errNoTopology
	}
	return nil
}

// next gives the offset of the value that the decoder reads next.
func (f *jsonFile) next() int {
	rest := f.lines.Text[f.decoder.InputOffset():]
	return len(f.lines.Text) - len(bytes.TrimLeft(rest, " \t\r\n,:"))
}

// readList reads up to the closing bracket. With no name, the first item's fields tell what it lists.
func (f *jsonFile) readList(name string) error {
	list := name
	for f.decoder.More() {
		at := facts.Position{File: f.path, Line: f.lines.At(f.next())}
		var it item
		err := f.decoder.Decode(&it)
		if list = cmp.Or(list, it.kind()); list == "" {
			return errNoTopology
		}
		if name == "queues" {
			it.Type = "" // an import goes by x-queue-type alone
		}
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			err = fmt.Errorf("%s must not be a JSON %s", cmp.Or(mismatch.Field, "an entry of "+list), mismatch.Value)
		} else if err == nil {
			err = cmp.Or(f.checkRendered(it, at), f.add(list, it, fileOrigin(at)))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", at, err)
		}
	}
	_, err := f.decoder.Token()
	return err
}

func (f *jsonFile) checkRendered(it item, at facts.Position) error {
	found := it.placeholder()
	if found == "" {
		return nil
	}
	if !f.exported {
		return unrendered(found)
	}
	f.Unseen = append(f.Unseen, facts.Problem{
		At: at, Message: found + " looks like a template's placeholder, but is taken as it stands", Fix: "if the file is a template, render it first",
	})
	return nil
}
