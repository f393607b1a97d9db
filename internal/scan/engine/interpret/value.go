package interpret

import (
	"slices"
	"strconv"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// Value is what is known of the result of an expression.
type Value interface{ isValue() }

// Text is a string, of which parts may be unknown.
type Text struct {
	Pieces []Piece
	// Constant is the constant that holds it, if one does.
	Constant *ir.Field
	// Defaults names the settings whose defaults it rests on.
	Defaults []string
	// Sources holds the settings that went into it with a value from a file.
	Sources []Source
	// Setting marks what came from configuration, and so may be a secret.
	Setting bool
	origin  origin
}

// Piece is fixed text, or a hole.
type Piece struct {
	Text string
	Hole *Unknown
}

// Number is any number.
type Number float64

// Bool is true where its condition holds.
type Bool struct{ When *logic.Cond }

// Null is null.
type Null struct{}

// List is an array, a collection, a map, a stream or an optional value.
type List struct {
	Entries []Entry
	// Open is set where it may hold more.
	Open bool
	// shared marks one that outlives the call that is being followed.
	shared bool
	// Rest is the part of the message being consumed that gives the keys which it lacks.
	Rest *Received
	// Selecting is set where what else it holds follows from what the consumer selects on.
	Selecting bool
	// Shape is the type that the code declares for it, if that is one of data.
	Shape *ir.Class
	// fillers holds the functions that may add to a shared one.
	fillers []*ir.Method
}

// Entry is one element. Key is nil outside a map, and When is nil for always.
type Entry struct {
	Key, Value Value
	When       *logic.Cond
	At         facts.Position
}

// Object is one construction of a class. Class is nil for a library's.
type Object struct {
	Class  *ir.Class
	Type   ir.Type
	Fields map[string]Value
	At     facts.Position
	// Case is set for an enum's case.
	Case *ir.Field
	// Managed marks the one that the container makes, and Placeholder one that stands for any object of its class.
	Managed, Placeholder bool
	born                 *logic.Cond
	origin               origin
	// captured is the call in which a nested class's object was made.
	captured *frame
	// Model, if set, answers the calls on it, and Members the fields that it lacks. Either may give nil.
	Model   func(*Call) Value
	Members func(name string) Value
	// Stream is set where a loop over it waits for messages. It is given the loop's body.
	Stream func(body func(element Value))
}

// Closure is a lambda, or a method that is bound to a receiver.
type Closure struct {
	method   *ir.Method
	captured *frame
	receiver Value
	name     string
	// given holds the arguments that it has already, if any.
	given *Call
}

// Static is a class as the receiver of a static member, or a package.
type Static struct{ Type ir.Type }

// Choice is one of several values. The conditions exclude each other.
type Choice struct{ Alternatives []Alternative }

// Alternative is a value, and when it is the one.
type Alternative struct {
	When  *logic.Cond
	Value Value
}

// Unknown is a value of which at most the type is known.
type Unknown struct {
	// Name is that under which config can give the value.
	Name string
	Type ir.Type
	// Lost is where it stopped being known.
	Lost facts.Step
	// Selects marks what follows from the key or the type of the message being consumed, and FromMessage what follows from any part.
	Selects, FromMessage bool
	// Setting marks one that is read from the setting with its name.
	Setting bool
	// Injected marks a dependency, and what calls on it give.
	Injected bool
	// Suggested is a setting's value in a file that counts only where the code has no default.
	Suggested *Text
	// Library is the import that it comes from, if it does.
	Library string
	// vacant marks what stands for a value that other code may yet store, and stored what was read from an outbox.
	vacant, stored bool
	// statement is the SQL that it holds, and row the saved rows that it may be.
	statement string
	row       Value
	// part is the part of the message that it spells.
	part *Received
	// external marks what a request brings, and unused a parameter of a method that nothing calls.
	external, unused bool
	// share is how much of the message went into it, and loaded is set on what was looked up for the message.
	share  dispatch.Share
	loaded bool
	// offset is set for a place within a part of the message.
	offset *offset
	// fieldOf is the class of the object that holds it.
	fieldOf  *ir.Class
	variable *logic.Var
	expanded Value
}

// Received is a part of the message being consumed.
type Received struct {
	Subject facts.Subject
	Type    ir.Type
	// ClassIn is the part of the message that names this body's class, if one does.
	ClassIn *facts.Subject
	// ByName is set for a body, or an object in it, whose fields a library has filled from those of the same names.
	ByName bool
	// field is the payload's field that it is, if that is sure.
	field *dispatch.PayloadField
	// separator is set once the text has been split into words.
	separator string
	// chooses is set where the code is seen to choose among messages by it, whatever its name.
	chooses bool
}

// Encoded is a value written as JSON, or normalised.
type Encoded struct{ Value Value }

func (*Text) isValue()     {}
func (Number) isValue()    {}
func (Bool) isValue()      {}
func (Null) isValue()      {}
func (*List) isValue()     {}
func (*Object) isValue()   {}
func (*Closure) isValue()  {}
func (*Static) isValue()   {}
func (*Choice) isValue()   {}
func (*Unknown) isValue()  {}
func (*Received) isValue() {}
func (*Encoded) isValue()  {}

// The two known Booleans.
var (
	True  = Bool{logic.True}
	False = Bool{logic.False}
)

// BoolOf gives True or False.
func BoolOf(b bool) Bool {
	if b {
		return True
	}
	return False
}

// Literal is a string that is wholly known.
func Literal(text string) *Text { return &Text{Pieces: []Piece{{Text: text}}} }

// Fixed gives a string or a number that is wholly known.
func Fixed(v Value) (string, bool) {
	switch v := v.(type) {
	case Number:
		return strconv.FormatFloat(float64(v), 'f', -1, 64), true
	case *Text:
		if len(v.Pieces) == 1 && v.Pieces[0].Hole == nil {
			return v.Pieces[0].Text, true
		}
	}
	return "", false
}

// Flag reads a Boolean, also from configuration. It gives nil for anything else.
func Flag(v Value) *bool {
	text, _ := Fixed(v)
	switch text = strings.ToLower(text); {
	case v == True || slices.Contains([]string{"true", "1", "on", "yes"}, text):
		return new(true)
	case v == False || slices.Contains([]string{"false", "0", "off", "no"}, text):
		return new(false)
	}
	return nil
}

// Absent reports whether a value is missing or null.
func Absent(v Value) bool { return v == nil || v == Null{} }

// ListOf makes a list.
func ListOf(values ...Value) *List {
	l := &List{}
	for _, v := range values {
		l.Entries = append(l.Entries, Entry{Value: v})
	}
	return l
}

// Entry gives the last entry with a fixed key, or one whose Value is nil. The list may be nil.
func (l *List) Entry(key string) Entry {
	for _, e := range slices.Backward(l.All()) {
		if text, ok := Fixed(e.Key); ok && text == key {
			return e
		}
	}
	return Entry{}
}

// All gives the entries. The list may be nil.
func (l *List) All() []Entry {
	if l == nil {
		return nil
	}
	return l.Entries
}

// AsList gives a value if it is a list, or else nil.
func AsList(v Value) *List {
	l, _ := v.(*List)
	return l
}

// TypeOf gives as much of a value's type as is known.
func TypeOf(v Value) ir.Type {
	switch v := v.(type) {
	case *Object:
		return v.Type
	case *Unknown:
		return v.Type
	case *Received:
		return v.Type
	case *Static:
		return v.Type
	case *Text:
		return ir.Type{Name: "String"}
	}
	return ir.Type{}
}

func isObject(v Value) bool {
	_, ok := v.(*Object)
	return ok
}

// Reference gives a method that is bound to a receiver.
func Reference(receiver Value, method string) *Closure {
	return &Closure{receiver: receiver, name: method}
}

// IsReference reports whether it is a bound method rather than a lambda.
func (c *Closure) IsReference() bool { return c.method == nil }

// Source is a setting, and where it has its value.
type Source struct {
	Setting string
	At      facts.Position
}
