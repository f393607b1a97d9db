package traffic

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// maxRecord is above the largest batch that a Collector takes, and bounds the memory.
const maxRecord = 64 << 20

var (
	errDamaged     = errors.New("the record is not valid")
	errOtherRecord = errors.New("the record is of no known format")
)

// readStream passes over a damaged record, as a recorder that is stopped leaves one.
func (r *reader) readStream(ctx context.Context, from io.Reader, name string) error {
	in, err := open(from, name)
	if err != nil {
		return err
	}
	before, others := r.records, 0
	var damaged []int
	last := 0
	for in.next() && ctx.Err() == nil {
		switch last, err = in.start, r.readRecord(in.record); {
		case err == nil:
			r.records++
		case errors.Is(err, errOtherRecord):
			others++
		case errors.Is(err, errDamaged):
			damaged = append(damaged, in.start)
		default:
			return fmt.Errorf("%s:%d: %w", name, in.start, err)
		}
	}
	isCut := errors.Is(in.err(), io.ErrUnexpectedEOF)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(in.err(), bufio.ErrTooLong):
		return fmt.Errorf("%s:%d: this record is larger than %d MiB, the most that is read: lower the Collector's send_batch_max_size, "+
			"or the trace's max_payload_bytes", name, in.line+1, maxRecord>>20)
	case in.err() != nil && !isCut:
		return fmt.Errorf("%s:%d: %w: copy the file again", name, in.line+1, in.err())
	case r.records == before && (others > 0 || len(damaged) > 1 || in.prose > 0):
		return otherFormat{name, "holds no traces and no log of messages", formats}
	case len(damaged) == 1 && damaged[0] == last, isCut && len(damaged) == 0:
		r.Problems = append(r.Problems, facts.Problem{
			At: facts.Position{File: name, Line: last}, Message: "the last line is cut short, and is passed over", Fix: "stop the recording before you copy its file",
		})
	case len(damaged) > 0:
		r.Problems = append(r.Problems, facts.Problem{
			At: facts.Position{File: name, Line: damaged[0]}, Message: "passed over " + prose.Count(len(damaged), "damaged record") + ", of which this is the first",
			Fix: "let only one recorder write to a file, and stop it before you copy the file",
		})
	}
	return nil
}

func (r *reader) readRecord(record []byte) error {
	// Only the head is searched, as what follows may hold any text.
	head := record[:min(len(record), 100)]
	for _, signal := range []string{"resourceSpans", "resource_spans", "resourceMetrics", "resourceLogs"} {
		if bytes.Contains(head, []byte(`"`+signal+`"`)) {
			return r.readTraces(record)
		}
	}
	return r.readLogLine(record)
}

// records splits a stream into JSON objects: one to a line, or indented over many.
type records struct {
	lines *bufio.Scanner
	// record starts at the line start, and line is the last that was read. prose counts the lines that are not JSON.
	record             []byte
	start, line, prose int
	tooLong            bool
}

func open(from io.Reader, name string) (*records, error) {
	buffered := bufio.NewReader(from)
	head, _ := buffered.Peek(8) // a shorter file has no mark
	switch from = buffered; {
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		unpacked, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, otherFormat{name, "is not a whole gzip file", "copy it again"}
		}
		from = unpacked
	case bytes.Contains(head, []byte("\x28\xb5\x2f\xfd")):
		return nil, otherFormat{name, "is compressed with zstd", "leave out the file exporter's compression, and gzip the file if you like"}
	}
	lines := bufio.NewScanner(transform.NewReader(from, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(make([]byte, 1<<20), maxRecord)
	return &records{lines: lines}, nil
}

func (in *records) err() error {
	if in.tooLong {
		return bufio.ErrTooLong
	}
	return in.lines.Err()
}

func (in *records) next() bool {
	for in.lines.Scan() {
		in.line++
		text := bytes.TrimSpace(in.lines.Bytes())
		switch in.start, in.record = in.line, text; {
		case string(text) == "{":
			return in.gather()
		case bytes.HasPrefix(text, []byte("{")):
			return true
		case len(text) > 0:
			in.prose++
		}
	}
	return false
}

// gather reads an indented object, which ends with a brace at the start of a line.
func (in *records) gather() bool {
	in.record = []byte("{")
	for !in.tooLong && in.lines.Scan() {
		in.line++
		in.record = append(in.record, bytes.TrimSpace(in.lines.Bytes())...)
		if in.tooLong = len(in.record) > maxRecord; bytes.HasPrefix(in.lines.Bytes(), []byte("}")) {
			break
		}
	}
	return !in.tooLong
}
