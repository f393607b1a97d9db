package interpret

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// Findings is what a program was found to do.
type Findings struct {
	Service  facts.Service
	Problems []facts.Problem
	Types    map[string]facts.Type
	// Modules names the application or library that each file belongs to.
	Modules map[*ir.File]string
	// Roles says how each constant was used.
	Roles map[*ir.Field]Role
	// Settings holds the names of those that a name depends on, whether they have a value or not.
	Settings map[string]bool
}

// Role is the part of a publish, a binding or a consumer that a name is.
type Role string

// The roles, as facts.Unresolved names them.
const (
	Key      Role = "key"
	Exchange Role = "exchange"
	Queue    Role = "queue"
)

func (m *Machine) nameOf(text *Text) facts.Name {
	var parts []facts.Part
	for _, p := range text.Pieces {
		if p.Hole != nil {
			parts = append(parts, facts.Part{Text: cmp.Or(p.Hole.Name, "value"), Hole: true})
		} else {
			parts = append(parts, facts.Part{Text: p.Text})
		}
	}
	return facts.NameOf(parts...)
}

// Configured gives the values that config has for a name, or nil.
func (m *Machine) Configured(name string) Value {
	var values []Value
	for _, value := range m.Values[name] {
		values = append(values, Literal(value))
	}
	if values == nil {
		return nil
	}
	return m.oneOf(values)
}

// Texts runs a function for each combination of texts that the values can be, with config's values in their holes.
func (m *Machine) Texts(values []Value, f func([]*Text)) {
	m.Every(values, func(plain []Value) Value {
		filled := make([]Value, len(plain))
		for i, v := range plain {
			filled[i] = m.fill(m.Text(v))
		}
		return m.Every(filled, func(filled []Value) Value {
			texts := make([]*Text, len(filled))
			for i, v := range filled {
				texts[i] = m.Text(v)
			}
			f(texts)
			return nil
		})
	})
}

func (m *Machine) fill(text *Text) Value {
	if !slices.ContainsFunc(text.Pieces, func(p Piece) bool { return p.Hole != nil && m.Values[p.Hole.Name] != nil }) {
		return text
	}
	parts := []Value{m.withText(text, "")}
	for _, p := range text.Pieces {
		if p.Hole == nil {
			parts = append(parts, Literal(p.Text))
		} else {
			parts = append(parts, cmp.Or[Value](m.Configured(p.Hole.Name), p.Hole))
		}
	}
	return m.Every(parts, func(parts []Value) Value { return m.Join(parts...) })
}

// Name gives a text as a name, and adds what it rests on to the evidence. Unless kind is empty, one of which nothing is known is reported.
func (m *Machine) Name(text *Text, role Role, kind string, evidence *facts.Evidence) facts.Name {
	name := m.nameOf(text)
	if facts.HoldsCredentials(name.Text) {
		text = m.Text(m.Unknown(string(role), "its value is a URL with credentials"))
		name = m.nameOf(text)
	}
	if text.Constant != nil && m.Roles[text.Constant] != Exchange && (role != Queue || m.Roles[text.Constant] == "") {
		m.Roles[text.Constant] = role
	}
	evidence.Defaults = slices.Compact(slices.Sorted(slices.Values(slices.Concat(evidence.Defaults, text.Defaults))))
	m.noteSettings(text, evidence)
	m.pools.want(text, name.Unresolved())
	if i := slices.IndexFunc(text.Pieces, func(p Piece) bool { return p.Hole != nil }); kind != "" &&
		name.Unresolved() && !strings.HasPrefix(text.Pieces[i].Hole.Name, facts.ServerNamed) {
		hole := text.Pieces[i].Hole
		u := facts.Unresolved{
			Kind: kind, Part: string(role), At: evidence.At, Lost: hole.Lost, Value: cmp.Or(hole.Name, "value"), FromMessage: hole.FromMessage,
		}
		if !slices.Contains(m.Service.Unresolved, u) {
			m.Service.Unresolved = append(m.Service.Unresolved, u)
		}
	}
	return name
}

func (m *Machine) noteSettings(name *Text, evidence *facts.Evidence) {
	for _, source := range name.Sources {
		evidence.AddSetting(source.Setting)
		step := facts.Step{At: source.At, What: source.Setting + " is set here"}
		if m.Settings[source.Setting] = true; !source.At.IsZero() && !slices.Contains(evidence.Trace, step) {
			evidence.Trace = append([]facts.Step{step}, evidence.Trace...)
		}
	}
	for _, setting := range name.Defaults {
		m.Settings[setting] = true
	}
	for _, p := range name.Pieces {
		if p.Hole != nil && p.Hole.Setting {
			m.Settings[p.Hole.Name] = true
		}
	}
}

// ConstantOf describes the constant that holds a text, or gives nil.
func ConstantOf(text *Text) *facts.Constant {
	value, fixed := Fixed(text)
	if text.Constant == nil || !fixed {
		return nil
	}
	f, doc := text.Constant, text.Constant.Doc
	deprecated := func(d *ir.Declaration) bool {
		return d.Annotation("Deprecated") != nil || strings.Contains(d.Doc, "@deprecated")
	}
	// The constant of a message's own class is documented by the class.
	if class := f.Class; deprecated(&class.Declaration) && !deprecated(&f.Declaration) || doc == "" && namedAsKey(f) {
		doc = strings.TrimSpace(doc + "\n\n" + class.Doc)
	}
	if (deprecated(&f.Declaration) || deprecated(&f.Class.Declaration)) && !strings.Contains(doc, "@deprecated") {
		doc = strings.TrimSpace(doc + "\n\n@deprecated")
	}
	return &facts.Constant{Name: ConstantName(f), Value: value, Doc: doc, At: f.At}
}

// IsOwnKey reports whether a constant is named as the key of the class that has it.
func IsOwnKey(f *ir.Field) bool { return f.Static && f.Final && namedAsKey(f) }

func namedAsKey(f *ir.Field) bool {
	return f.Name == strings.ToUpper(f.Name) && lexicon.OwnKey.Has(f.Name)
}

// Message is what a framework sends. Headers is a map, and may be nil.
type Message struct {
	Exchange, Key Value
	// Body is what is encoded, and Fixer what fixes the publish if the key does not.
	Body, Fixer Value
	// Payload is the object whose type describes the body, if that is not the body itself.
	Payload Value
	// Rewritten is set where the project's own code turns the object into the body.
	Rewritten bool
	Headers   Value
	Carries   []facts.Carried
	// AllHeaders is set where the library adds none that a consumer could need.
	AllHeaders bool
	Format     facts.BodyFormat
	Unwritable *facts.Problem
	Inferred   string
	facts.Sending
	// parks is set where it sets the message being consumed aside.
	parks bool
}

// Publish records a message once for each exchange and key that it can have.
func (m *Machine) Publish(message Message) {
	message.parks = m.notePublish(message)
	m.Every([]Value{message.Exchange, message.Key}, func(v []Value) Value {
		if _, several := message.Key.(*Choice); several && Absent(v[1]) {
			return nil
		}
		m.Texts(v, func(names []*Text) { m.publish(message, names[0], names[1]) })
		return nil
	})
}

func (m *Machine) publish(message Message, exchange, key *Text) {
	if UnusedIn(key, exchange) {
		return
	}
	p := facts.Publish{Evidence: m.Site(key), Constant: ConstantOf(key), Sending: message.Sending}
	if key.origin.at.IsZero() && message.Fixer != nil {
		p.Evidence = m.Site(message.Fixer)
	}
	p.Inferred, p.Format, p.Unwritable, p.Headers = message.Inferred, message.Format, message.Unwritable, m.headersOf(message)
	p.Exchange, p.Key = m.Name(exchange, Exchange, "publish", &p.Evidence), m.Name(key, Key, "publish", &p.Evidence)
	_, forwarded := m.taint(message.Body, 0)
	p.Failed, p.From = (m.catching > 0 || message.parks) && forwarded, m.publishedFrom(p.At)
	m.withContents(message, key, func(c contents) {
		p.Carries, p.Fields, p.Payloads, p.Aliases = c.carries, c.fields, c.payloads, c.aliases
		p.Identify()
		m.Service.Publishes = append(m.Service.Publishes, p)
		if m.noteSends(dispatch.SendsOf(p)); m.wasKept(key) {
			sendsUnder(m.sending.ofPlace, p.At).Add(dispatch.SendsOf(p))
		}
	})
}

func (m *Machine) headersOf(message Message) *facts.Headers {
	given := m.Narrow(message.Headers)
	list := AsList(given)
	h := &facts.Headers{All: message.AllHeaders && (Absent(given) || list != nil && !list.Open)}
	for _, c := range message.Carries {
		if c.Field == facts.FieldHeader {
			h.Set(c.Path, nil)
		}
	}
	for _, e := range list.All() {
		name, named := Fixed(e.Key)
		switch v := m.Narrow(e.Value); {
		case !named:
			h.All = false
		case facts.AddsKeys(name):
			h.Set(name, m.fixedItems(v))
		default:
			h.Set(name, typedValue(v))
		}
	}
	if !h.All && h.Names == nil {
		return nil
	}
	return h
}

// fixedItems gives those of a list's items that the code fixes. Any other value counts as a list of one.
func (m *Machine) fixedItems(v Value) (texts []string) {
	for _, item := range cmp.Or(AsList(v), ListOf(v)).All() {
		if text, fixed := Fixed(m.Narrow(item.Value)); fixed {
			texts = append(texts, text)
		}
	}
	return texts
}

// typedValue gives a number or a boolean as JSON would decode it, or nil. A setting is text to the scan, whatever the program makes of it.
func typedValue(v Value) (typed any) {
	switch v := v.(type) {
	case Number:
		return float64(v)
	case Bool:
		if flag := Flag(v); flag != nil {
			return *flag
		}
	case *Text:
		if text, fixed := Fixed(v); fixed && v.Setting && json.Unmarshal([]byte(text), &typed) == nil {
			switch typed.(type) {
			case float64, bool:
				return typed
			}
		}
	}
	return nil
}

// Arguments gives the known entries of a map as a declaration's arguments, and whether they are all.
func (m *Machine) Arguments(v Value) (arguments facts.Arguments, all bool) {
	v = m.Narrow(v)
	all = Absent(v) || AsList(v) != nil && !AsList(v).Open
	for _, e := range AsList(v).All() {
		name, named := Fixed(e.Key)
		value := m.Narrow(e.Value)
		text, fixed := Fixed(value)
		flag, isFlag := value.(Bool)
		if !named || !fixed && value != (Null{}) && (!isFlag || Flag(flag) == nil) || lexicon.Secret.Has(name) || facts.HoldsCredentials(text) {
			all = false
			continue
		}
		if arguments == nil {
			arguments = facts.Arguments{}
		}
		// Null is for a binding that asks only for the header to be there.
		if arguments[name] = typedValue(value); arguments[name] == nil && value != (Null{}) {
			arguments[name] = text
		}
	}
	return arguments, all
}
