package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

// removeEachHandler takes each labelled case on a key out of a copy of the
// repository, one at a time, and expects that gap and no other new one.
func removeEachHandler(l labels, dir string, gapsBefore []string) (total score, err error) {
	selected := slices.DeleteFunc(slices.Clone(l.Handles), func(h label) bool { return h.Key == "*all*" || h.Key == "" })
	if len(selected) == 0 {
		return total, nil
	}
	work, err := os.MkdirTemp("", "accuracy")
	if err != nil {
		return total, err
	}
	defer os.RemoveAll(work)
	if err := os.CopyFS(work, os.DirFS(dir)); err != nil {
		return total, err
	}
	for _, h := range selected {
		var at catalog.At
		_ = at.UnmarshalText([]byte(h.At))
		path := filepath.Join(work, at.File)
		original, err := os.ReadFile(path)
		if err != nil {
			return total, err
		}
		// One case may list several keys, which the labels give in the same order.
		nth := slices.Index(slices.DeleteFunc(slices.Clone(l.Handles), func(other label) bool { return other.At != h.At }), h)
		var changed []byte
		expected := []label{h}
		switch filepath.Ext(path) {
		case ".go":
			if changed, err = withoutCase(original, at.Line, nth); errors.Is(err, errNoCase) {
				continue
			}
		case ".php", ".java":
			changed, expected = withoutHandler(original, at.Line, h, l.Handles)
		default:
			changed = withoutMention(original, at.Line, h.Key)
		}
		// A key that has a gap already, in another type of message, can show no new one.
		if expected = slices.DeleteFunc(expected, func(gap label) bool {
			return slices.Contains(gapsBefore, row(gap.Service, gap.Queue, gap.Key))
		}); len(expected) == 0 {
			continue
		}
		if err = cmp.Or(err, os.WriteFile(path, changed, 0o666)); err != nil {
			return total, fmt.Errorf("%s: %w", h.At, err)
		}
		c, err := scan(work)
		if err = cmp.Or(err, os.WriteFile(path, original, 0o666)); err != nil {
			return total, err
		}
		added := slices.DeleteFunc(gapsIn(l, c), func(gap string) bool { return slices.Contains(gapsBefore, gap) })
		total = total.plus(compare(l.selected(expected), added))
	}
	return total, nil
}

// errNoCase is for a handler that is chosen in another way than by a case of its own.
var errNoCase = errors.New("there is no case on this line")

// withoutCase removes the nth value of the case on a line, or the case if it has one.
func withoutCase(source []byte, line, nth int) ([]byte, error) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", source, 0)
	if err != nil {
		return nil, err
	}
	removed := false
	ast.Inspect(file, func(n ast.Node) bool {
		if s, ok := n.(*ast.SwitchStmt); ok {
			s.Body.List = slices.DeleteFunc(s.Body.List, func(stmt ast.Stmt) bool {
				clause := stmt.(*ast.CaseClause)
				if fset.Position(clause.Pos()).Line != line || nth >= len(clause.List) {
					return false
				}
				clause.List, removed = slices.Delete(clause.List, nth, nth+1), true
				return len(clause.List) == 0
			})
		}
		return true
	})
	if !removed {
		return nil, errNoCase
	}
	var changed bytes.Buffer
	err = format.Node(&changed, fset, file)
	return changed.Bytes(), err
}

var (
	typedHandler = regexp.MustCompile(`@RabbitHandler|#\[AsMessageHandler\]|implements \w*HandlerInterface`)
	caseLabel    = regexp.MustCompile(`^\s*case\b`)
)

// withoutHandler changes the key of a PHP or Java case on a line, or unregisters the typed handler there. It also gives the gaps that must follow.
func withoutHandler(source []byte, line int, h label, all []label) (changed []byte, gaps []label) {
	lines := strings.SplitAfter(string(source), "\n")
	if caseLabel.MatchString(lines[line-1]) {
		lines[line-1] = strings.Replace(lines[line-1], strconv.Quote(h.Key), `"removed"`, 1)
		return []byte(strings.Join(lines, "")), []label{h}
	}
	for i := line - 1; i >= 0; i-- {
		if typedHandler.MatchString(lines[i]) {
			lines[i] = typedHandler.ReplaceAllString(lines[i], "")
			break
		}
	}
	return []byte(strings.Join(lines, "")), slices.DeleteFunc(slices.Clone(all), func(other label) bool { return other.At != h.At })
}

// withoutMention puts another text in place of the key, or of the constant that is named after it, on a line of a script.
func withoutMention(source []byte, line int, key string) []byte {
	lines := strings.SplitAfter(string(source), "\n")
	constant := `[\w.]*\b` + strings.ToUpper(regexp.MustCompile(`\W`).ReplaceAllString(key, "_")) + `\b(\.value)?`
	lines[line-1] = regexp.MustCompile(`['"]`+regexp.QuoteMeta(key)+`['"]|`+constant).ReplaceAllString(lines[line-1], `"removed"`)
	return []byte(strings.Join(lines, ""))
}
