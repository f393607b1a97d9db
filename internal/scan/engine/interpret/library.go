package interpret

import (
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// What a call without source does is judged by its name, and by that of its receiver.
var (
	console       = regexp.MustCompile(`(?i)^system\.(out|err)$|^mdc$|^(output|io)(interface)?$`)
	observingName = regexp.MustCompile(`^(debug|info|notice|warn|warning|error|critical|alert|emergency|trace|log|print\w*|dump|var_dump|error_log|syslog|writeln)$`)
	quietName     = regexp.MustCompile(`^(basic(Ack|Nack|Reject)|n?ack|reject|close|lock|unlock|acquire|release|sleep|to[A-Z]\w*|as[A-Z]\w*|of\w*|from\w*|parse\w*|valueOf|now|random\w*` +
		`|format|equals|hashCode|builder|build|with[A-Z]?\w*|valid\w*|assert\w*|require\w*|(de|en)code\w*|(de)?serialize|(de)?normalize|stream|size|length|name|getClass|begin\w*|commit|roll[bB]ack)$`)
	readingName = regexp.MustCompile(`^(get|find|first|exists|check|query|select|load|is|has|read|verify|lookup|count|contains|fetch|to[A-Z]|equals|hashCode)([A-Z]\w*|\w*)?$`)
	// cleaningName matches what a finally block does for every message, handled or not.
	cleaningName = regexp.MustCompile(`^(clear|clean|remove|reset|restore|release|unlock|end|stop|finish|shutdown|dispose|disconnect|detach|decrement|countDown)([A-Z]\w*|up)?$`)
	// storingName matches the calls that take the key only to note it, as a check for duplicates does.
	storingName     = regexp.MustCompile(`^(exists|save|insert|count|persist|setIfAbsent|setnx)`)
	workingFunction = regexp.MustCompile(`^(file_put_contents|fwrite|fputcsv|mail|curl_exec|exec|shell_exec|system|unlink|rename|copy|mkdir|apcu_\w+|pg_\w+|mysqli_\w+)$`)
	decodingName    = regexp.MustCompile(`^(readValue|readTree|fromJson|convertValue|treeToValue|parseObject|deserialize|denormalize|json_decode|decode)$`)
	encodingName    = regexp.MustCompile(`^(writeValueAs(String|Bytes)|valueToTree|toJson|toJSONString|serialize|normalize|json_encode|encode)$`)
)

func observes(receiver string) bool {
	return console.MatchString(receiver) || lexicon.Instrument.Has(receiver)
}

// ClassConstant reads a constant or an enum's case by name.
func (m *Machine) ClassConstant(class, name string) Value {
	return m.Member(&Static{ir.Type{Name: strings.TrimPrefix(class, `\`)}}, name)
}

// library calls something without a body. Declared is its signature, if the source has one.
func (m *Machine) library(c *Call, declared *ir.Method) Value {
	if o, ok := c.Receiver.(*Object); ok && o.builds != nil {
		return m.build(o, c)
	}
	for _, model := range []func(*Call) Value{m.Framework.Call, m.codec, m.standard} {
		if v := model(c); v != nil {
			return v
		}
	}
	return m.unseen(c, declared)
}

func (m *Machine) standard(c *Call) Value {
	switch _, static := c.Receiver.(*Static); {
	case c.Receiver == nil:
		return m.phpFunction(c)
	case m.Language == ir.PHP:
		return m.reflect(c)
	case static:
		return m.javaStatic(c)
	case c.Name == "equals":
		return Bool{m.equal(c.Receiver, c.arg(0))}
	case c.Name == "getClass":
		return m.className(c.Receiver)
	}
	switch r := c.Receiver.(type) {
	case *List:
		return m.javaCollection(c)
	case *Object:
		if verb, name := Property(c.Name); verb == "get" && r.Class == nil {
			return r.Fields[name]
		} else if r.Class == nil {
			return m.javaTextObject(r, c)
		}
		return nil
	case *Received:
		if slices.Contains([]string{"get", "path", "getString", "optString", "getOrDefault", "getJSONObject"}, c.Name) && len(c.Args) > 0 {
			return m.Index(r, c.Args[0])
		}
	case *Encoded:
		if c.Name == "getBytes" || c.Name == "toString" {
			return r
		}
		return nil
	case *Unknown:
		if collectionType.MatchString(r.Type.Short()) || r.Type.Name == "" && (c.Name == "stream" || c.Name == "forEach") {
			return m.javaCollection(c)
		}
	}
	if c.Name == "isInstance" {
		return Bool{m.InstanceOf(c.arg(0), m.namedType(c.Receiver))}
	}
	return m.Every(c.Args, func(args []Value) Value {
		if v := m.textMethod(c.Receiver, c.Name, args); v != nil {
			return v
		}
		return m.unseen(&Call{Receiver: c.Receiver, Name: c.Name, Args: args}, m.Method(m.ClassOf(TypeOf(c.Receiver)), c.Name))
	})
}

// codec models the JSON libraries. It gives nil for any other call.
func (m *Machine) codec(c *Call) Value {
	switch {
	case len(c.Args) == 0:
		return nil
	case encodingName.MatchString(c.Name):
		return &Encoded{c.Args[0]}
	case !decodingName.MatchString(c.Name):
		return nil
	}
	if c.Name == "json_decode" || c.Name == "decode" {
		return m.Decode(c.Args[0], Null{})
	}
	return m.Decode(c.Args[0], c.arg(1))
}

// Decode reads encoded data as an object of the class that a value names, or as plain data if that is null.
func (m *Machine) Decode(data, class Value) Value {
	return m.Every([]Value{data, class}, func(v []Value) Value {
		t := m.namedType(v[1])
		if o, ok := v[1].(*Object); ok && o.Class != nil { // new TypeReference<Order>() {}
			t = o.Class.Parent.Element()
		}
		switch source := v[0].(type) {
		case *Encoded:
			if TypeOf(source.Value).Name != "" || t.Name == "" {
				return source.Value
			}
		case *Received:
			if named, ok := v[1].(*Received); ok {
				return &Received{Subject: source.Subject, ClassIn: &named.Subject, ByName: source.Subject.Path == ""}
			} else if _, unknown := v[1].(*Unknown); !unknown && (t.Name != "" || TypeOf(v[1]).Name == "") {
				return m.Decoded(source.Subject, t)
			}
		}
		u := m.derived("value", "it is decoded at run time", v...)
		if _, fromMessage := m.taint(v[0], 0); fromMessage && t.Name != "" { // fields were picked from the message first
			return m.Decoded(facts.Subject{Field: facts.FieldBody, Path: "picked"}, t)
		}
		u.Type = t
		return u
	})
}

// unseen stands for a call of which nothing is known. Code that is passed to it is taken to run.
func (m *Machine) unseen(c *Call, declared *ir.Method) Value {
	verb, name := Property(c.Name)
	result := m.derived(name, "it is the result of "+c.Name+", which has no source here", append([]Value{c.Receiver}, c.Args...)...)
	receiver, _ := c.Receiver.(*Unknown)
	if receiver != nil {
		if result.Injected = receiver.Injected; len(c.Args) == 0 && !receiver.Injected {
			result = m.partOf(receiver, name)
		}
	}
	if r, ok := c.Receiver.(*Received); ok && len(c.Args) == 0 && r.Subject.Field == facts.FieldBody && !r.selects() && (verb == "get" || discriminator.MatchString(name)) {
		return m.receivedField(r, name)
	}
	if result.Type = m.resultType(c, declared); storingName.MatchString(c.Name) {
		result.Selects = false
	}
	if c.Name == ir.Constructor {
		result.Name, result.Type = strings.ToLower(c.Class()), TypeOf(c.Receiver)
		return result
	}
	if !m.runCallbacks(c, result) {
		m.judge(c, receiver)
	}
	if _, isObject := c.arg(0).(*Object); isObject && strings.HasPrefix(c.Name, "save") {
		return c.Args[0]
	}
	return result
}

// resultType also knows that a repository gives what it is a repository of.
func (m *Machine) resultType(c *Call, declared *ir.Method) ir.Type {
	if declared != nil {
		return declared.Returns
	}
	class := m.ClassOf(TypeOf(c.Receiver))
	if class == nil || !strings.HasPrefix(c.Name, "find") {
		return ir.Type{}
	}
	for _, super := range class.Supers {
		if strings.HasSuffix(super.Name, "Repository") && len(super.Args) > 0 {
			return ir.Type{Name: "Collection", Args: super.Args[:1]}
		}
	}
	return ir.Type{}
}

// runCallbacks also marks the result of a call whose callback tests the key, as the call may choose by that.
func (m *Machine) runCallbacks(c *Call, result *Unknown) (ran bool) {
	for _, arg := range c.Args {
		switch callback := arg.(type) {
		case *Closure:
			ran = true
			m.under(m.space.Maybe(), func() {
				answer := m.Apply(callback, m.element(c.Receiver))
				if _, isTest := answer.(Bool); isTest || isReceived(callback.receiver) {
					result.Selects = result.Selects || m.steers(answer)
				}
			})
		case *Object:
			if callback.Class != nil && strings.Contains(callback.Class.Name, "@") {
				for _, method := range callback.Class.Methods {
					ran = true
					m.under(m.space.Maybe(), func() { m.Run(method, &Call{Receiver: callback}) })
				}
			}
		}
	}
	return ran
}

// judge tells the consumer's recorder how much an unseen call says about handling.
func (m *Machine) judge(c *Call, receiver *Unknown) {
	if m.recorder == nil || m.halted() || m.recorder.Worked(m.path) && (receiver == nil || !receiver.Selects) && !m.recorder.Selective(m.path) {
		return
	}
	_, static := c.Receiver.(*Static)
	o, _ := c.Receiver.(*Object)
	switch {
	case observingName.MatchString(c.Name), observes(c.Class()), receiver != nil && observes(receiver.Name):
		m.Do(dispatch.Observe)
	case c.Receiver == nil:
		if workingFunction.MatchString(c.Name) {
			m.Do(dispatch.Work)
		}
	case m.finishing > 0 && cleaningName.MatchString(c.Name) && !m.recorder.Selective(m.path):
	case quietName.MatchString(c.Name), receiver == nil && !static && o == nil:
	case readingName.MatchString(c.Name):
		if receiver != nil && receiver.Injected && !receiver.Selects {
			m.Do(dispatch.Prepare)
		}
	case receiver != nil && receiver.Selects:
		m.Doubt(receiver)
		m.Do(dispatch.Call)
	default:
		m.Do(dispatch.Work)
	}
}
