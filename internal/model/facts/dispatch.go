package facts

// Verdict says what a consumer does with an event.
type Verdict string

// The verdicts, as the manual defines them.
const (
	Handled   Verdict = "handled"
	CatchAll  Verdict = "catch-all"
	Ignored   Verdict = "ignored"
	Unhandled Verdict = "unhandled"
	Unknown   Verdict = "unknown"
)

// Dispatch is how a consumer chooses what to do with a message. The first
// branch whose condition holds decides, and Default decides the rest.
type Dispatch struct {
	Branches []Branch `json:"branches,omitempty"`
	Default  Outcome  `json:"default"`
	// Decodes lists the payload types that the consumer reads.
	Decodes []Decode `json:"decodes,omitempty"`
	// Reads lists the fields of those types that its code uses.
	Reads []Read `json:"reads,omitempty"`
	// Sends lists the publishes that its code makes.
	Sends []Send `json:"sends,omitempty"`
	// Walk tells a scanner which of its runs gave the dispatch, until it has filled in Sends. It is not stored.
	Walk int `json:"-"`
	// Strict is set where a framework fails a message for which it finds no handler. One whose type no publish site shows is then unknown.
	Strict bool `json:"strict,omitempty"`
	// Hints say what an event carries when no publisher is in sight. On their own they prove no gap.
	Hints []Hint `json:"hints,omitempty"`
	// Internal names the classes of message that the service makes for itself, which no event of the contracts is.
	Internal []string `json:"internal,omitempty"`
}

// Hint is what the messages with a key seem to carry.
type Hint struct {
	Key string `json:"key"`
	Carried
}

// Doubt turns every gap into an unknown.
func (d *Dispatch) Doubt(reason string) {
	doubt := func(o *Outcome) {
		if o.Verdict == Unhandled {
			o.Verdict, o.Reason = Unknown, reason
		}
	}
	for i := range d.Branches {
		doubt(&d.Branches[i].Outcome)
	}
	doubt(&d.Default)
}

// Branch is an outcome and the messages that meet it.
type Branch struct {
	When Condition `json:"when"`
	Outcome
}

// Outcome is a verdict and the code that shows it.
type Outcome struct {
	Verdict Verdict  `json:"verdict"`
	At      Position `json:"at"`
	Reason  string   `json:"reason,omitempty"`
	// Silent is set on a gap where the message is dropped with no complaint, as a filter drops it.
	Silent bool `json:"silent,omitempty"`
	// Stub is set on a gap where a branch names the message, and always fails.
	Stub bool `json:"stub,omitempty"`
	// Decider is the call that was judged by its name, and the word that decided.
	Decider Step `json:"decider,omitzero"`
}

// Decode is a payload type and the messages that are decoded into it.
type Decode struct {
	When Condition `json:"when"`
	Type string    `json:"type"`
}

// Read is a field of a payload type, and the messages for which it is used.
type Read struct {
	When Condition `json:"when"`
	// Type is the ID of a decoded type, or of one nested in it.
	Type string `json:"type"`
	// Field is the name on the wire, as in TypeField.JSON.
	Field string   `json:"field"`
	At    Position `json:"at"`
}

// Send is some publishes of the same service, and the messages for which its consumer can make them.
type Send struct {
	When Condition `json:"when"`
	// Publishes holds the ID of each.
	Publishes []string `json:"publishes"`
}

// Field is the part of a message that a condition reads.
type Field string

// The fields. Header and Body take a path.
const (
	FieldKey      Field = "key"
	FieldExchange Field = "exchange"
	FieldType     Field = "type"
	FieldHeader   Field = "header"
	FieldBody     Field = "body"
	// FieldClass is the class of an object in its language's own serialisation.
	FieldClass Field = "class"
	// FieldBus is the Messenger bus that a message was dispatched on, which travels with it.
	FieldBus Field = "bus"
)

// Routes reports whether the broker routed the message by this field, so that
// its value is known without seeing the publisher.
func (f Field) Routes() bool { return f == FieldKey || f == FieldExchange }

// Subject is a field, after the edits that the code makes before testing it.
type Subject struct {
	Field Field `json:"field"`
	// Path is a header's name, or the dotted JSON path of a body field.
	Path  string `json:"path,omitempty"`
	Edits []Edit `json:"edits,omitempty"`
}

// Op is the operator of a Condition.
type Op string

// The operators. OpAll with no operands is true, and OpAny with none is false.
const (
	OpAll      Op = "all"
	OpAny      Op = "any"
	OpNot      Op = "not"
	OpEquals   Op = "equals"
	OpPrefix   Op = "prefix"
	OpSuffix   Op = "suffix"
	OpContains Op = "contains"
	OpTopic    Op = "topic"
	OpGlob     Op = "glob"
	OpRegexp   Op = "regexp"
	// OpAtLeast compares a count, such as the number of words, with a number.
	OpAtLeast Op = "at-least"
	// OpOpaque is a test of the subject that cannot be expressed.
	OpOpaque Op = "opaque"
)

// Condition is a test of a message.
type Condition struct {
	Op Op `json:"op"`
	// Of holds the operands of OpAll, OpAny and OpNot.
	Of      []Condition `json:"of,omitempty"`
	Subject Subject     `json:"subject,omitzero"`
	// Values holds what the subject is compared with; one match is enough.
	Values []Name `json:"values,omitempty"`
	// Why explains an OpOpaque.
	Why *Step `json:"why,omitempty"`
}

// Tests calls visit for each comparison within c.
func (c Condition) Tests(visit func(Condition)) {
	if c.Subject.Field != "" {
		visit(c)
	}
	for _, operand := range c.Of {
		operand.Tests(visit)
	}
}
