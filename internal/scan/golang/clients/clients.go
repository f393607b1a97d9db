// Package clients describes RabbitMQ client libraries as data.
//
// A row says what one call does and where its arguments are. A library that is
// layered on amqp091-go, with options and configuration structs, is instead a
// model: a few lines of Go, in models/, that reduce its calls to those rows.
package clients

import (
	"embed"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// Action is what a call does.
type Action string

// The actions.
const (
	Publish         Action = "publish"
	DeclareExchange Action = "declare-exchange"
	DeclareQueue    Action = "declare-queue"
	Bind            Action = "bind"
	BindExchange    Action = "bind-exchange"
	// Consume returns a channel of deliveries, or calls Handler with each. With
	// a Key it also binds the queue.
	Consume Action = "consume"
	// Get returns one delivery.
	Get Action = "get"

	// Confirm and Limit put a channel into a mode. Only built-in rows have them.
	Confirm Action = "confirm"
	Limit   Action = "limit"
)

// Actions lists the actions that a user's row may have.
var Actions = []Action{Publish, DeclareExchange, DeclareQueue, Bind, BindExchange, Consume, Get}

// Arg locates a value: "$2" is the second argument, "$0" the receiver,
// "$1.Queue.Name" a field within one, and anything else is fixed text.
type Arg string

var argSyntax = regexp.MustCompile(`^\$\d{1,2}(\.\w+)*$`)

// Place gives the argument's number and the fields to follow from it.
func (a Arg) Place() (number int, fields []string, ok bool) {
	if !argSyntax.MatchString(string(a)) {
		return 0, nil, false
	}
	words := strings.Split(string(a[1:]), ".")
	number, _ = strconv.Atoi(words[0])
	return number, words[1:], true
}

// Row describes one function or method.
type Row struct {
	// Call is "import/path.Func" or "import/path.Type.Method".
	Call string
	Does Action
	// Queue is also the destination exchange of BindExchange.
	Exchange, Key, Queue, Handler Arg
	// Type is an exchange's type, or the type property of a message.
	Type                              Arg
	Body, Headers, Durable, Arguments Arg
	// These are set only in built-in rows; without one, the fact stays unknown.
	AutoDelete, Exclusive, Internal, DeliveryMode, Mandatory, AutoAck Arg
	// Confirmed and Prefetch are for calls that do not take them from a channel's mode.
	Confirmed, Prefetch Arg
	// Arity, when set, lets the row also match this method on any type that has
	// no source: wrappers that add reconnection keep amqp091-go's signatures.
	Arity int
}

// SetsMode reports whether the call changes how a channel's other calls behave.
func (r Row) SetsMode() bool { return r.Does == Confirm || r.Does == Limit }

// Split gives the parts of Call. The receiver is empty for a function.
func (r Row) Split() (importPath, receiver, name string) {
	slash := strings.LastIndex(r.Call, "/") + 1
	words := strings.Split(r.Call[slash:], ".")
	name, words = words[len(words)-1], words[:len(words)-1]
	// "gopkg.in/bus.v2.Publish" has no receiver.
	if last := len(words) - 1; last > 0 && !versionWord.MatchString(words[last]) {
		receiver, words = words[last], words[:last]
	}
	return r.Call[:slash] + strings.Join(words, "."), receiver, name
}

var versionWord = regexp.MustCompile(`^v\d+$`)

// Check reports what a row lacks.
func (r Row) Check() error {
	if path, _, name := r.Split(); path == "" || name == "" {
		return fmt.Errorf("call %q is not of the form import/path.Func or import/path.Type.Method", r.Call)
	}
	needs := map[Action][]string{
		Publish: {"key"}, DeclareExchange: {"exchange"}, DeclareQueue: {"queue"}, Bind: {"exchange", "queue"},
		BindExchange: {"exchange", "queue"}, Consume: {"queue"}, Get: {"queue"},
	}
	if needs[r.Does] == nil {
		return fmt.Errorf("does is %q; use one of %s", r.Does, Actions)
	}
	given := map[string]Arg{"key": r.Key, "exchange": r.Exchange, "queue": r.Queue}
	for _, role := range needs[r.Does] {
		if given[role] == "" {
			return fmt.Errorf("a row that does %s needs %s", r.Does, role)
		}
	}
	for _, arg := range []Arg{r.Exchange, r.Key, r.Queue, r.Handler, r.Type, r.Body, r.Headers} {
		if _, _, ok := arg.Place(); !ok && strings.HasPrefix(string(arg), "$") {
			return fmt.Errorf("%q is not an argument; write $1 for the first, or $1.Field", arg)
		}
	}
	return nil
}

// Table holds the built-in rows and the user's.
type Table struct {
	byName map[string][]Row
	paths  []string
}

// NewTable adds the user's rows to the built-in ones.
func NewTable(extra []Row) *Table {
	t := &Table{byName: map[string][]Row{}}
	for _, row := range slices.Concat(extra, builtIn) {
		path, _, name := row.Split()
		t.byName[name] = append(t.byName[name], row)
		t.paths = append(t.paths, path)
	}
	return t
}

// Find gives the row for a call. receiver is "?" where its type is unknown, and
// arity is the number of arguments where the callee has no source, else -1.
func (t *Table) Find(importPath, receiver, name string, arity int) (Row, bool) {
	for _, row := range t.byName[name] {
		path, rowReceiver, _ := row.Split()
		if path == importPath && (rowReceiver == receiver || receiver == "?" && rowReceiver != "") || row.Arity > 0 && row.Arity == arity && receiver != "" {
			return row, true
		}
	}
	return Row{}, false
}

// Names reports whether any row is for a function or method of that name.
func (t *Table) Names(name string) bool { return len(t.byName[name]) > 0 }

// MayMoveMessages reports whether a call of that name, in a file that imports a client, may publish, bind or consume.
func (t *Table) MayMoveMessages(name string) bool {
	return name != "Get" && slices.ContainsFunc(t.byName[name],
		func(row Row) bool { return slices.Contains([]Action{Publish, Bind, BindExchange, Consume}, row.Does) }) ||
		slices.Contains(modelledCalls, name)
}

// modelledCalls are the ways in which the libraries that have a model start to consume.
var modelledCalls = []string{"NewConsumer", "Subscribe", "AddHandler", "AddNoPublisherHandler", "AddConsumerHandler"}

// ModeSetter gives the row that a method of this name and arity may turn out to be.
func (t *Table) ModeSetter(name string, arity int) (Row, bool) {
	for _, row := range t.byName[name] {
		if row.SetsMode() && (arity < 0 || row.Arity == arity) {
			return row, true
		}
	}
	return Row{}, false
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
