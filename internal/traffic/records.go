package traffic

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxRecord is above the largest batch that a Collector takes, and bounds the memory. maxDepth bounds the decoder's stack.
const (
	maxRecord = 64 << 20
	maxDepth  = 1000
)

var (
	errRecordTooLarge = errors.New("the record is too large")
	errRecordTooDeep  = fmt.Errorf("this record is nested more than %d deep, the most that is read: take it out", maxDepth)
)

// records splits a stream into its outermost JSON objects, however they are laid out. Unlike a json.Decoder it goes on after one that is cut short.
type records struct {
	from *bufio.Reader
	// record starts at the line start, and line is the one being read.
	record      []byte
	start, line int
	// hasProse is set once there has been text between the records.
	hasProse bool
	// err is nil at the end of a stream that is whole.
	err error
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
	return &records{from: bufio.NewReader(transform.NewReader(from, unicode.BOMOverride(transform.Nop))), line: 1}, nil
}

// next reports false at the end, or at an error.
func (in *records) next() bool {
	var at place
	for in.record = in.record[:0]; in.err == nil; {
		if _, err := in.from.Peek(1); err != nil {
			if !errors.Is(err, io.EOF) {
				in.err = err
			}
			return len(in.record) > 0
		}
		chunk, _ := in.from.Peek(in.from.Buffered())
		used, ended := in.scan(chunk, &at)
		if _, _ = in.from.Discard(used); len(in.record) > maxRecord {
			in.err = errRecordTooLarge
		} else if ended && in.err == nil {
			return true
		}
	}
	return false
}

// place is where in a record the reading stands. Outside any, its depth is 0.
type place struct {
	depth                         int
	inString, escaped, startsLine bool
}

// scan takes the bytes of a chunk up to the end of a record.
func (in *records) scan(chunk []byte, at *place) (used int, ended bool) {
	from := 0
	for ; used < len(chunk) && !ended; used++ {
		c := chunk[used]
		switch {
		case c == '\n':
			in.line, at.inString, at.escaped = in.line+1, false, false
		case at.inString:
			at.inString, at.escaped = at.escaped || c != '"', !at.escaped && c == '\\'
		case c == '{' && at.depth > 0 && at.startsLine: // the next record, as this one was cut short
			in.record = append(in.record, chunk[from:used]...)
			return used, true
		case c == '{':
			if at.depth++; at.depth == 1 {
				from, in.start = used, in.line
			} else if at.depth > maxDepth {
				in.err = errRecordTooDeep
			}
		case at.depth == 0:
			in.hasProse = in.hasProse || !strings.ContainsRune(" \t\r[],", rune(c))
		case c == '}':
			at.depth--
			ended = at.depth == 0
		case c == '"':
			at.inString = true
		}
		at.startsLine = c == '\n'
	}
	if at.depth > 0 || ended {
		in.record = append(in.record, chunk[from:used]...)
	}
	return used, ended
}
