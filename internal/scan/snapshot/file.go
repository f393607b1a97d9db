package snapshot

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"

	"github.com/evcatalog/evcatalog/internal/base/textfile"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

const remedy = "write it anew with evcatalog scan -o FILE"

// Write writes the snapshot as JSON.
func (s *Snapshot) Write(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	return encoder.Encode(s)
}

var marked = regexp.MustCompile(`"format"\s*:\s*"` + facts.Format + `"`)

// Parse reads the text of a file.
func Parse(path string, text []byte) (*Snapshot, error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, fmt.Errorf("the facts file %s is empty: check that the scan that wrote it succeeded", path)
	}
	s := &Snapshot{file: path}
	err := json.Unmarshal(text, s)
	lines := textfile.Lines{Text: text}
	syntax, broken := errors.AsType[*json.SyntaxError](err)
	mistyped, wrongType := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case broken && marked.Match(text) && int(syntax.Offset) >= len(text):
		return nil, fmt.Errorf("%s:%d: the facts file is cut short: copy it again, or %s", path, lines.At(len(text)-1), remedy)
	case broken:
		return nil, fmt.Errorf("%s:%d: the facts file is not valid JSON: %w; %s", path, lines.At(int(syntax.Offset)-1), err, remedy)
	case s.Format != facts.Format:
		return nil, fmt.Errorf("%s is %s: --facts takes the files that evcatalog scan writes, or a folder that holds no other JSON", path, kindOf(text))
	case s.Version > Version:
		return nil, fmt.Errorf("%s holds facts of version %d, and this evcatalog reads version %d: upgrade evcatalog", path, s.Version, Version)
	case wrongType:
		return nil, fmt.Errorf("%s:%d: %s cannot be a JSON %s in a facts file: %s",
			path, lines.At(int(mistyped.Offset)-1), mistyped.Field, mistyped.Value, remedy)
	case err == nil:
		err = s.validate()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: the facts file is damaged: %w; %s", path, err, remedy)
	}
	return s, nil
}

// kindOf names the file that was given by mistake.
func kindOf(text []byte) string {
	var has struct{ Events, Verified, Findings, Bindings, Queues json.RawMessage }
	_ = json.Unmarshal(text, &has) // anything but an object has none of them
	switch {
	case has.Events != nil:
		return "a catalogue, not a repository's facts"
	case has.Verified != nil:
		return "a baseline, for --baseline"
	case has.Findings != nil:
		return "the output of check, not a repository's facts"
	case has.Bindings != nil, has.Queues != nil:
		return "a topology, for --definitions"
	}
	return "not a facts file"
}
