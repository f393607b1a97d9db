// Package textfile reads the files that users hand to evcatalog.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the most that one file may hold: room for about two million bindings.
const MaxSize = 512 << 20

// Read gives a file's text as UTF-8, without a byte-order mark.
func Read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no file %s: check the path", path)
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > MaxSize {
		return nil, tooLarge(path)
	}
	return ReadFrom(file, path)
}

// ReadFrom is Read for a stream.
func ReadFrom(r io.Reader, name string) ([]byte, error) {
	text, err := io.ReadAll(transform.NewReader(io.LimitReader(r, MaxSize+1), unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", name, err)
	}
	if len(text) > MaxSize {
		return nil, tooLarge(name)
	}
	if !bytes.Contains(text, []byte("\n")) && bytes.Contains(text, []byte("\r")) { // as some spreadsheets on macOS end lines
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	return text, nil
}

func tooLarge(name string) error {
	return fmt.Errorf("%s is larger than %d MiB, the most that is read: split it, as by vhost", name, MaxSize>>20)
}

// Lines turns byte offsets into line numbers, in linear time if they increase.
type Lines struct {
	Text         []byte
	offset, line int
}

// At gives the one-based line that holds an offset.
func (l *Lines) At(offset int) int {
	if offset = min(offset, len(l.Text)); offset < l.offset {
		l.offset, l.line = 0, 0
	}
	l.line += bytes.Count(l.Text[l.offset:offset], []byte("\n"))
	l.offset = offset
	return l.line + 1
}
