package python

import (
	"cmp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/engine/script"
)

// Construct also makes the objects whose constructor a library writes: those of dataclasses, pydantic and ORMs.
func (m runtime) Construct(class *ir.Class, c *interpret.Call) value {
	t := ir.Type{Name: class.Name}
	switch {
	case slices.ContainsFunc(m.Lineage(class), func(above *ir.Class) bool { return above.Kind == ir.Enum }):
		return m.Each(c.At(0), func(v value) value { return m.enumMember(class, v) })
	case m.Inherits(class, "TypedDict"):
		return m.Refine(m.Merged(c.At(0), m.Keywords(c)), t)
	case m.Method(class, ir.Constructor) != nil && !m.Inherits(class, "BaseSettings"):
		return m.Runtime.Construct(class, c)
	case interpret.IsReceived(c.OtherKeywords()):
		return m.Refine(c.OtherKeywords(), t)
	}
	o := m.Allocate(class)
	m.Initialize(o)
	for i, f := range m.InstanceFields(class) {
		if v := script.Or(c.Arg(i, f.Name), c.Named[m.WireName(f)]); v != nil {
			o.Fields[f.Name] = m.Refine(v, f.Type)
		} else if m.Inherits(class, "BaseSettings") {
			o.Fields[f.Name] = m.setting(class, f, o.Fields[f.Name])
		} else if others := c.OtherKeywords(); others != nil {
			o.Fields[f.Name] = m.Refine(m.Index(others, interpret.Literal(f.Name)), f.Type)
		}
	}
	for _, e := range m.Keywords(c).Entries {
		o.Fields[script.Fixed(e.Key)] = cmp.Or(o.Fields[script.Fixed(e.Key)], e.Value)
	}
	if after := m.Method(class, "__post_init__"); after != nil {
		m.Run(after, &interpret.Call{Receiver: o})
	}
	m.Made(o)
	return o
}

// enumMember is Kind(value), which fails for a value that no member has.
func (m runtime) enumMember(enum *ir.Class, v value) value {
	if !interpret.IsReceived(v) {
		return v
	}
	members := m.Transform(m.Table(&interpret.Static{Type: ir.Type{Name: enum.Name}}), func(_, member value) interpret.Entry {
		return interpret.Entry{Key: member, Value: member}
	})
	return m.OrElse(m.Convert(members, v), func() value {
		m.Raise(ir.Type{Name: "ValueError"})
		return interpret.Null{}
	})
}

// setting gives a field of pydantic's settings, which reads the variable of its name.
func (m runtime) setting(class *ir.Class, f *ir.Field, fallback value) value {
	if kind := script.KindOf(fallback); kind == "boolean" || kind == "null" && f.Type.Name != "str" {
		return m.Unknown(f.Name, f.Name+" is a setting")
	} else if kind == "number" || m.ClassOf(f.Type) != nil && m.ClassOf(f.Type).Kind != ir.Enum {
		return script.Or(fallback, m.Refine(m.Unknown(f.Name, f.Name+" is a setting"), f.Type))
	}
	if file := m.modelOption(class, "env_file"); file != nil {
		m.Library(&interpret.Call{Receiver: &interpret.Static{Type: ir.Type{Name: "dotenv"}}, Name: "load_dotenv", Args: []value{file}}, nil)
	}
	name := cmp.Or(m.fieldOption(f, "validation_alias", "alias", "env"), strings.ToUpper(script.Fixed(m.modelOption(class, "env_prefix"))+f.Name))
	return m.Library(&interpret.Call{Name: script.SettingCall, Args: []value{interpret.Literal(name), fallback}}, nil)
}

func (m runtime) fieldOption(f *ir.Field, names ...string) string {
	return script.Fixed(m.Evaluate(f.Class, f.Annotation(fieldOptions).Arg(-1, names...)))
}

// modelOption reads one from model_config, or from the class Config of older versions. It gives nil if there is none.
func (m runtime) modelOption(class *ir.Class, name string) value {
	for _, above := range m.Lineage(class) {
		if f := m.Field(m.Class(above.Name+".Config"), name); f != nil {
			return m.Evaluate(f.Class, f.Value)
		}
	}
	f := m.Field(class, "model_config")
	if f == nil || f.Value == nil {
		return nil
	} else if f.Value.Op == ir.List {
		return interpret.AsList(m.Evaluate(f.Class, f.Value)).Entry(name).Value
	}
	return m.Evaluate(f.Class, (&ir.Annotation{Args: f.Value.Kids[min(1, len(f.Value.Kids)):]}).Arg(-1, name))
}

// Implicit gives the methods of pydantic's models.
func (m runtime) Implicit(class *ir.Class, c *interpret.Call) value {
	switch byAlias := c.Named["by_alias"] == interpret.True; c.Name {
	case "model_validate", "model_validate_json", "parse_obj", "parse_raw", "from_dict", "from_json":
		data := m.Narrow(c.At(0))
		if interpret.AsList(data) != nil {
			return m.Construct(class, m.WithKeywords(data))
		}
		return m.Refine(m.Decode(data, interpret.Null{}), ir.Type{Name: class.Name})
	case "model_dump", "dict", "to_dict", "_asdict":
		return m.dump(c.Receiver, byAlias)
	case "model_dump_json", "json", "to_json":
		return &interpret.Encoded{Value: m.dump(c.Receiver, byAlias)}
	case "model_copy", "copy":
		return c.Receiver
	}
	return nil
}

// dump gives an object as a map.
func (m runtime) dump(v value, byAlias bool) value {
	return m.Each(v, func(v value) value {
		if u, unknown := v.(*interpret.Unknown); unknown && m.Expand(u, "") != v {
			return m.dump(m.Expand(u, ""), byAlias)
		}
		o, isObject := v.(*interpret.Object)
		if !isObject || o.Class == nil {
			return v
		}
		fields := m.Table(o)
		for i, e := range fields.Entries {
			if f := m.Field(o.Class, script.Fixed(e.Key)); f != nil && byAlias {
				fields.Entries[i].Key = interpret.Literal(m.WireName(f))
			}
		}
		fields.Shape = o.Class
		return fields
	})
}

func (m runtime) WireName(f *ir.Field) string {
	return cmp.Or(m.fieldOption(f, "alias", "serialization_alias"), f.Name)
}

func (m runtime) Omits(f *ir.Field) bool { return strings.HasPrefix(f.Name, "_") }

// Reshapes holds for a model that takes other fields, or names its own by a rule.
func (m runtime) Reshapes(class *ir.Class) bool {
	return m.modelOption(class, "alias_generator") != nil || script.Fixed(m.modelOption(class, "extra")) == "allow" || m.Method(class, ir.Constructor) != nil
}
