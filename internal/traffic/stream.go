package traffic

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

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
	isCut := errors.Is(in.err, io.ErrUnexpectedEOF)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(in.err, errRecordTooLarge):
		return fmt.Errorf("%s:%d: this record is larger than %d MiB, the most that is read: lower the Collector's send_batch_max_size, "+
			"or the trace's max_payload_bytes", name, in.start, maxRecord>>20)
	case errors.Is(in.err, errRecordTooDeep):
		return fmt.Errorf("%s:%d: %w", name, in.start, in.err)
	case in.err != nil && !isCut:
		return fmt.Errorf("%s:%d: %w: copy the file again", name, in.line, in.err)
	case r.records == before && len(damaged) > 1 && !in.hasProse:
		return otherFormat{fmt.Sprint(name, ":", damaged[0]), "is not valid OTLP or JSON, and neither is any other record", formats}
	case r.records == before && (others > 0 || in.hasProse):
		return otherFormat{name, "holds no traces and no log of messages", formats}
	case len(damaged) == 1 && damaged[0] == last, isCut && len(damaged) == 0:
		r.Problems = append(r.Problems, facts.Problem{
			At: facts.Position{File: name, Line: last}, Message: "the last line is cut short, and is passed over",
			Fix: "stop the recording before you copy its file",
		})
	case len(damaged) > 0:
		r.Problems = append(r.Problems, facts.Problem{
			At:      facts.Position{File: name, Line: damaged[0]},
			Message: "passed over " + prose.Count(len(damaged), "damaged record") + ", of which this is the first",
			Fix:     "let only one recorder write to a file, and stop it before you copy the file",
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
