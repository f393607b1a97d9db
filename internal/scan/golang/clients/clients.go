// Package clients describes RabbitMQ client libraries as data.
//
// A row says what one call does and where its arguments are. A library that is
// layered on amqp091-go, with options and configuration structs, is instead a
// model: a few lines of Go, in models/, that reduce its calls to those rows.
package clients

import (
	"embed"
	"slices"

	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/rows"
)

// Table holds the built-in rows and the user's.
type Table struct {
	byName map[string][]rows.Row
	paths  []string
}

// NewTable adds the user's rows to the built-in ones.
func NewTable(extra []rows.Row) *Table {
	t := &Table{byName: map[string][]rows.Row{}}
	for _, row := range slices.Concat(extra, builtIn) {
		path, _, name := row.Split()
		t.byName[name] = append(t.byName[name], row)
		t.paths = append(t.paths, path)
	}
	return t
}

// Find gives the row for a call. receiver is "?" where its type is unknown, and
// arity is the number of arguments where the callee has no source, else -1.
func (t *Table) Find(importPath, receiver, name string, arity int) (rows.Row, bool) {
	for _, row := range t.byName[name] {
		path, rowReceiver, _ := row.Split()
		if path == importPath && (rowReceiver == receiver || receiver == "?" && rowReceiver != "") || row.Arity > 0 && row.Arity == arity && receiver != "" {
			return row, true
		}
	}
	return rows.Row{}, false
}

// Names reports whether any row is for a function or method of that name.
func (t *Table) Names(name string) bool { return len(t.byName[name]) > 0 }

// MayMoveMessages reports whether a call of that name, in a file that imports a client, may publish, bind or consume.
func (t *Table) MayMoveMessages(name string) bool {
	return name != "Get" && slices.ContainsFunc(t.byName[name],
		func(row rows.Row) bool {
			return slices.Contains([]rows.Action{rows.Publish, rows.Bind, rows.BindExchange, rows.Consume}, row.Does)
		}) ||
		slices.Contains(modelledCalls, name)
}

// modelledCalls are the ways in which the libraries that have a model start to consume.
var modelledCalls = []string{"NewConsumer", "Subscribe", "AddHandler", "AddNoPublisherHandler", "AddConsumerHandler"}

// ModeSetter gives the row that a method of this name and arity may turn out to be.
func (t *Table) ModeSetter(name string, arity int) (rows.Row, bool) {
	for _, row := range t.byName[name] {
		if row.SetsMode() && (arity < 0 || row.Arity == arity) {
			return row, true
		}
	}
	return rows.Row{}, false
}

// IsClient reports whether a program that imports the path may use a broker.
func (t *Table) IsClient(importPath string) bool {
	i := slices.IndexFunc(models, func(m model) bool { return m.paths.MatchString(importPath) })
	return i >= 0 && !models[i].anyBroker || slices.Contains(t.paths, importPath) || LooksLikeClient(importPath)
}

// LooksLikeClient goes by the path alone, for the libraries that nothing describes.
func LooksLikeClient(importPath string) bool { return lexicon.ClientPath(importPath).Found() }

//go:embed models/*.go.txt
var modelFiles embed.FS

// Model gives the source that stands in for a library, and the one import path
// under which all of its versions and forks are known.
func Model(importPath string) (canonicalPath, source string, ok bool) {
	for _, m := range models {
		if m.paths.MatchString(importPath) {
			data, err := modelFiles.ReadFile("models/" + m.file)
			return m.canonical, string(data) + m.version, err == nil
		}
	}
	return "", "", false
}
