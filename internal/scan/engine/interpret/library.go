package interpret

import (
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// ClassConstant reads a constant or an enum's case by name.
func (m *Machine) ClassConstant(class, name string) Value {
	return m.Member(&Static{ir.Type{Name: strings.TrimPrefix(class, `\`)}}, name)
}

// library calls something without a body. Declared is its signature, if the source has one.
func (m *Machine) library(c *Call, declared *ir.Method) Value {
	if o, ok := c.Receiver.(*Object); ok && o.Model != nil {
		if v := o.Model(c); v != nil || !m.Language.Dynamic {
			return v
		}
	}
	if v := m.modelled(c); v != nil {
		return v
	}
	return m.unseen(c, declared)
}

// modelled gives nil for a call that neither the framework nor the language knows.
func (m *Machine) modelled(c *Call) Value {
	if v := m.framework.Call(c); v != nil {
		return v
	} else if v := m.codec(c); v != nil {
		return v
	}
	return m.language.Standard(c)
}

// codec models the JSON libraries. It gives nil for any other call.
func (m *Machine) codec(c *Call) Value {
	switch {
	case len(c.Args) == 0 || m.Language.Dynamic:
		return nil
	case lexicon.Serializing.Has(c.Name):
		return &Encoded{c.Args[0]}
	case !lexicon.Deserializing.Has(c.Name):
		return nil
	}
	if lexicon.DeserializingPlainly.Has(c.Name) {
		return m.Decode(c.Args[0], Null{})
	}
	return m.Decode(c.Args[0], c.At(1))
}

// Decode reads encoded data as an object of the class that a value names, or as plain data if that is null.
func (m *Machine) Decode(data, class Value) Value {
	return m.Every([]Value{data, class}, func(v []Value) Value {
		t := m.namedType(v[1])
		if o, ok := v[1].(*Object); ok && o.Class != nil { // an anonymous class that stands for its parent's type argument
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
	if r, ok := c.Receiver.(*Received); ok && len(c.Args) == 0 && r.Subject.Field == facts.FieldBody &&
		!r.selects() && (verb == "get" || lexicon.Discriminator.Has(name)) {
		return m.receivedField(r, name)
	}
	if declared != nil {
		result.Type = declared.Returns
	} else {
		result.Type = m.language.ResultType(c)
	}
	if lexicon.Noting.Has(c.Name) || c.Receiver != nil && !m.mayDecide(c.Receiver) && !slices.ContainsFunc(c.Args, m.isBareKey) {
		result.Selects = false
	}
	if m.Language.Dynamic {
		if v := m.unseenDynamic(c, result); v != nil {
			return v
		}
	}
	if c.Name == ir.Constructor {
		result.Name, result.Type = strings.ToLower(c.Class()), TypeOf(c.Receiver)
		return result
	}
	if m.Language.Dynamic || !m.runCallbacks(c, result) {
		m.judge(c, receiver)
	}
	switch purpose, _ := purposeOf(c, receiver); {
	case purpose == lexicon.Read && m.recorder != nil && result.Injected && len(c.Args) > 0:
		result.share, result.loaded = dispatch.Nothing, true
	case purpose == lexicon.Work && c.Receiver != nil:
		m.lend(c)
	}
	if _, isObject := c.At(0).(*Object); isObject && lexicon.Saving.Has(c.Name) {
		return c.Args[0]
	}
	return result
}

// isBareKey reports whether an argument may choose what a method gives. Within a list of options, the key is only data.
func (m *Machine) isBareKey(arg Value) bool { return AsList(arg) == nil && m.mayDecide(arg) }

// runCallbacks also marks the result of a call whose callback tests the key, as the call may choose by that.
func (m *Machine) runCallbacks(c *Call, result *Unknown) (ran bool) {
	for _, arg := range c.Args {
		switch callback := arg.(type) {
		case *Closure:
			ran = true
			m.under(m.space.Maybe(), func() {
				answer := m.Apply(callback, m.element(c.Receiver))
				if _, isTest := answer.(Bool); isTest || IsReceived(callback.receiver) {
					result.Selects = result.Selects || m.mayDecide(answer)
				}
			})
		case *Object:
			if callback.Class != nil && callback.Class.Anonymous() {
				for _, method := range callback.Class.Methods {
					ran = true
					m.under(m.space.Maybe(), func() { m.Run(method, &Call{Receiver: callback}) })
				}
			}
		}
	}
	return ran
}
