package baseline

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/textfile"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

const remedy = "restore it, or write it anew with evcatalog check --write-baseline"

// Read reads a file.
func Read(path string) (*Baseline, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, fmt.Errorf("the baseline %s is empty: %s", path, remedy)
	}
	var b Baseline
	err = json.Unmarshal(text, &b)
	lines := textfile.Lines{Text: text}
	syntax, broken := errors.AsType[*json.SyntaxError](err)
	mistyped, wrongType := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case broken:
		return nil, fmt.Errorf("%s:%d: the baseline is not valid JSON: %w; %s", path, lines.At(int(syntax.Offset)-1), err, remedy)
	case b.Version > Version:
		return nil, fmt.Errorf("%s is a baseline of version %d, and this evcatalog reads version %d: upgrade evcatalog", path, b.Version, Version)
	case wrongType && mistyped.Field != "":
		return nil, fmt.Errorf("%s:%d: %s cannot be a JSON %s in a baseline: %s",
			path, lines.At(int(mistyped.Offset)-1), mistyped.Field, mistyped.Value, remedy)
	case err != nil || b.Version < 1 || b.Findings == nil || b.Verified == nil:
		return nil, fmt.Errorf("%s is not a baseline, which has a version, findings and verified: write one with evcatalog check --write-baseline", path)
	}
	for i := range b.Findings {
		entry := &b.Findings[i]
		entry.Rule, entry.Severity = strings.ToLower(entry.Rule), catalog.Severity(strings.ToLower(string(entry.Severity)))
		if entry.Rule == "" || entry.Severity.Weight() < 0 {
			return nil, fmt.Errorf("%s: finding %d of the baseline needs a rule, and a severity of error, warning or note: %s", path, i+1, remedy)
		}
	}
	return &b, nil
}

// Write replaces the file whole or not at all.
func (b *Baseline) Write(path string) error {
	var text bytes.Buffer
	fmt.Fprintf(&text, "{\n  \"version\": %d,\n", b.Version)
	writeList(&text, "findings", b.Findings, ",")
	writeList(&text, "verified", b.Verified, "\n}")
	return textfile.Replace(path, text.Bytes())
}

// writeList gives each entry one line, so that a change is easy to review and to merge.
func writeList[T any](text *bytes.Buffer, name string, entries []T, end string) {
	fmt.Fprintf(text, "  %q: [", name)
	for i, entry := range entries {
		if i > 0 {
			text.WriteByte(',')
		}
		line, _ := json.Marshal(entry) // it holds only strings
		fmt.Fprintf(text, "\n    %s", line)
	}
	fmt.Fprintf(text, "\n  ]%s\n", end)
}
