// Package rows describes the calls of a client library as data, for every language that takes a user's rows.
package rows

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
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
// "$1.Queue.Name" a field within one, and anything else is fixed text. "$2:key" may also be passed by the name key.
type Arg string

var argSyntax = regexp.MustCompile(`^\$\d{1,2}(:\w+)?(\.\w+)*$`)

// Keyword gives the name by which the argument may be passed, or "".
func (a Arg) Keyword() string {
	argument, _, _ := strings.Cut(string(a), ".")
	_, name, _ := strings.Cut(argument, ":")
	return name
}

// Place gives the argument's number and the fields to follow from it.
func (a Arg) Place() (number int, fields []string, ok bool) {
	if !argSyntax.MatchString(string(a)) {
		return 0, nil, false
	}
	words := strings.Split(string(a[1:]), ".")
	number, _ = strconv.Atoi(strings.TrimSuffix(words[0], ":"+a.Keyword()))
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
