// Package traffic reads what a running system has recorded: OpenTelemetry's traces, and the logs of RabbitMQ's tracing plugin.
//
// It keeps names and counts. No error quotes the input, which holds bodies, headers and users.
package traffic

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/textfile"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/recording"
)

// Options say how traffic is read.
type Options struct {
	// Names is added to: it learns the templates that the traffic shows.
	Names *recording.Names
	// Root is the folder that positions are relative to.
	Root  string
	Stdin io.Reader
	// Vhost, if set, is the only one whose messages count, where the traffic names one.
	Vhost string
}

// Read takes files, folders, and "-" for standard input.
func Read(ctx context.Context, paths []string, opts Options) (recording.Recording, error) {
	r := &reader{Options: opts, table: newTable(opts.Names)}
	for _, path := range paths {
		if err := r.readPath(ctx, path); err != nil {
			return recording.Recording{}, err
		}
	}
	r.Sightings = r.table.sightings()
	return r.Recording, nil
}

type reader struct {
	Options
	recording.Recording
	table *table
	// records counts those of a known format in the path being read, and messages what they hold of RabbitMQ.
	records, messages int
}

const formats = "give it the JSON of the OpenTelemetry Collector's file exporter, or a log of the rabbitmq_tracing plugin in the format json"

func (r *reader) readPath(ctx context.Context, path string) (err error) {
	r.records, r.messages = 0, 0
	name := "standard input"
	if path == "-" {
		err = r.readStream(ctx, r.Stdin, name)
	} else {
		namer := textfile.Namer(path, r.Root)
		name, err = namer(path), r.readFiles(ctx, path, namer)
	}
	switch {
	case err != nil:
		return err
	case r.messages == 0:
		r.Problems = append(r.Problems, facts.Problem{
			At: facts.Position{File: name}, Fix: "check that the services' RabbitMQ clients are instrumented, and that messages flowed while it was recorded",
			Message: "this traffic has no RabbitMQ message. A span counts if it is a producer's or a consumer's, and has messaging.system=rabbitmq " +
				"and messaging.destination.name or messaging.destination; a line of the tracing plugin counts if it has routing_keys",
		})
	}
	return nil
}

// trafficFile matches the files of a folder that are read, also once they have been rotated.
var trafficFile = regexp.MustCompile(`(?i)\.(jsonl?|ndjson|log|otlp)([.-][\w.:-]+)?$|\.gz$`)

func (r *reader) readFiles(ctx context.Context, root string, namer func(string) string) error {
	info, err := os.Stat(root)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("there is no traffic at %s: check the path", root)
	case err != nil:
		return err
	case !info.IsDir():
		return r.readFile(ctx, root, namer(root))
	}
	var refusal error
	err = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch path := filepath.Join(root, name); {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case entry.Type().IsRegular() && trafficFile.MatchString(name):
			err = r.readFile(ctx, path, namer(path))
			if other, isOther := errors.AsType[otherFormat](err); isOther { // a folder may hold anything else
				refusal, err = cmp.Or(refusal, err), nil
				r.Problems = append(r.Problems, facts.Problem{
					At: facts.Position{File: other.file}, Message: "not read: it " + other.is, Fix: other.fix, Minor: true,
				})
			}
		}
		return err
	})
	if err == nil && r.records == 0 {
		return cmp.Or(refusal, fmt.Errorf("%s holds no traffic in a .json, .jsonl, .log or .gz file: %s", root, formats))
	}
	return err
}

func (r *reader) readFile(ctx context.Context, path, name string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return r.readStream(ctx, file, name)
}

// otherFormat is the error for a file of which nothing is traffic.
type otherFormat struct{ file, is, fix string }

func (o otherFormat) Error() string { return o.file + " " + o.is + ": " + o.fix }

// count takes one message.
func (r *reader) count(way recording.Way, tally recording.Tally) error {
	if r.Vhost != "" && way.Vhost != "" && way.Vhost != r.Vhost {
		return nil
	}
	if r.messages++; !tally.Last.IsZero() {
		if r.From.IsZero() || tally.Last.Before(r.From) {
			r.From = tally.Last
		}
		if tally.Last.After(r.To) {
			r.To = tally.Last
		}
	}
	return r.table.add(way, tally)
}
