package python

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/application"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/engine/script"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

type value = interpret.Value

// Language is Python.
var Language = &application.Language{
	Language: names, Lower: Lower,
	Runtime: func(core interpret.Core) interpret.Language {
		return runtime{script.Runtime{Base: interpret.Base{Core: core}}}
	},
}

var names = ir.Language{Name: "python", MemberSeparator: ".", Dynamic: true, Submodules: true}

type runtime struct{ script.Runtime }

func (m runtime) Traits() interpret.Traits {
	return interpret.Traits{DataIsLists: true, PlusJoins: true, TextMethod: "__str__", CaseValue: "value", NamelessTypes: []string{"bool", "int"}}
}

// Global leaves __name__ unknown, as any module may be the one that is started.
func (m runtime) Global(name string) value {
	if name == "__name__" {
		return m.Unknown(name, "it depends on how the program is started")
	}
	return m.Runtime.Global(name)
}

func (m runtime) Attribute(receiver value, name string) value {
	class := m.ClassOf(interpret.TypeOf(receiver))
	text, isText := receiver.(*interpret.Text)
	r, received := receiver.(*interpret.Received)
	switch {
	case name == "value" && (isText || script.KindOf(receiver) == "number" || received && script.KindOf(r) == "string"):
		return receiver
	case name == "name" && isText && text.Constant != nil:
		return m.WithText(text, text.Constant.Name)
	case name == "__class__" && class != nil:
		return &interpret.Static{Type: ir.Type{Name: class.Name}}
	case name == "__name__" && class != nil:
		return m.UsedHere(interpret.Literal(ir.ShortName(class.Name)))
	case name == "__dict__":
		return m.dump(receiver, false)
	case name == "__members__" && class != nil:
		return m.Table(receiver)
	}
	return nil
}

func (m runtime) Operate(operator string, left, right value) value {
	switch l := interpret.AsList(right); {
	case operator == "%" && script.KindOf(left) == "string" && l != nil && !script.IsMap(l):
		var args []value
		for _, e := range l.Entries {
			args = append(args, e.Value)
		}
		return m.Every(args, func(args []value) value { return m.Format(left, args) })
	case operator == "%" && script.KindOf(left) == "string":
		return m.Format(left, []value{right})
	case operator == "|" && (l != nil || interpret.AsList(left) != nil):
		return m.Merged(left, right)
	}
	return m.Runtime.Operate(operator, left, right)
}

func (m runtime) Standard(c *interpret.Call) (v value) {
	switch r := c.Receiver.(type) {
	case nil:
		v = cmp.Or(m.function(c), m.collection(c))
	case *interpret.Text:
		if c.Name == "format" {
			v = m.format(r, c)
		}
	case *interpret.Static:
		v = m.module(strings.TrimSuffix(r.Type.Name, "."+script.Named(c)), c)
	}
	if v == nil {
		return m.Common(c)
	}
	return v
}

func (m runtime) function(c *interpret.Call) value {
	switch c.Name {
	case enterCall:
		return m.Each(m.Present(c.At(0)), m.enter)
	case sliceCall:
		return m.Every(c.Args, func(v []value) value {
			return script.Or(m.Slice(v[0], v[1], v[2]), m.Derived("part", "it is cut at run time", v...))
		})
	case "str", "bytes":
		return m.Each(c.At(0), func(v value) value {
			if o, isObject := v.(*interpret.Object); isObject {
				return m.Text(o)
			}
			return v
		})
	case "int", "float":
		if number, err := strconv.ParseFloat(script.Fixed(m.Narrow(c.At(0))), 64); err == nil {
			return interpret.Number(number)
		}
	case "bool":
		return interpret.Bool{When: m.Truth(c.At(0))}
	case "isinstance":
		return interpret.Bool{When: m.isInstance(c.At(0), c.At(1))}
	case "callable":
		return m.Each(c.At(0), func(v value) value { return interpret.BoolOf(!interpret.Absent(v)) })
	case "getattr":
		return m.getAttribute(c)
	case "hasattr":
		return m.Undecided("attribute", c.Args...)
	case "setattr":
		m.SetMember(c.At(0), script.Fixed(c.At(1)), c.At(2))
		return interpret.Null{}
	case "type":
		return m.Each(c.At(0), func(v value) value { return script.Or(m.Attribute(v, "__class__"), m.Undecided("type", v)) })
	case "vars":
		return m.dump(c.At(0), false)
	case "exit", "quit":
		m.Fail()
		return interpret.Null{}
	}
	return nil
}

// enter gives what "with" binds.
func (m runtime) enter(manager value) value {
	class := m.ClassOf(interpret.TypeOf(manager))
	for _, name := range []string{"__aenter__", "__enter__"} {
		if m.Method(class, name) != nil {
			return m.Send(manager, name)
		}
	}
	if yielded := interpret.AsList(manager); yielded != nil {
		return m.Present(m.First(yielded))
	}
	return manager
}

func (m runtime) getAttribute(c *interpret.Call) value {
	found := m.MemberNamed(c.At(0), c.At(1))
	if len(c.Args) < 3 {
		return found
	} else if u, unknown := found.(*interpret.Unknown); unknown && !u.Selects && !u.Setting && m.Table(c.At(0)) != nil && script.Fixed(c.At(2)) != "" {
		return c.At(2)
	}
	return m.OrElse(found, func() value { return c.At(2) })
}

var kindsOfTypes = map[string]string{"str": "string", "bytes": "bytes", "dict": "map", "list": "list", "tuple": "list", "set": "list", "int": "number"}

func (m runtime) isInstance(v, classes value) *logic.Cond {
	var tests []*logic.Cond
	m.Elements(script.Or(map[bool]value{true: classes}[interpret.AsList(classes) != nil], interpret.ListOf(classes)), func(_, class value) {
		tests = append(tests, m.Condition(v, func(v value) *logic.Cond {
			own, wanted := script.KindOf(v), kindsOfTypes[interpret.TypeOf(class).Short()]
			switch text, _ := v.(*interpret.Text); {
			case text != nil && text.Constant != nil && m.ClassOf(interpret.TypeOf(class)) == text.Constant.Class:
				return logic.True
			case m.ClassOf(interpret.TypeOf(class)) != nil && (own == "" || own == "null"):
				return m.InstanceOf(v, interpret.TypeOf(class))
			case own != "" && wanted != "" && (own != "string" || wanted != "bytes"):
				return interpret.BoolOf(own == wanted).When
			}
			return m.Conditions().Maybe()
		}))
	})
	return m.Conditions().AnyOf(tests)
}

func (m runtime) iterate(v value) value {
	return m.Each(m.Present(v), func(v value) value {
		if _, isClass := v.(*interpret.Static); isClass || script.IsMap(v) {
			return m.View(v, !isClass, isClass)
		}
		return v
	})
}

func (m runtime) collection(c *interpret.Call) value {
	switch c.Name {
	case script.Iterate:
		return m.iterate(c.At(0))
	case "list", "tuple", "set", "frozenset", "sorted", "reversed", "iter":
		if _, unknown := c.At(0).(*interpret.Unknown); unknown {
			return c.At(0)
		}
		return m.Merged(m.iterate(c.At(0)))
	case "dict":
		return m.Merged(m.FromPairs(m.Present(c.At(0))), m.Keywords(c))
	case "enumerate":
		return m.Transform(m.iterate(c.At(0)), func(place, v value) interpret.Entry { return interpret.Entry{Value: interpret.ListOf(place, v)} })
	case "zip":
		return m.Transform(m.iterate(c.At(0)), func(place, v value) interpret.Entry {
			return interpret.Entry{Value: interpret.ListOf(v, m.Index(m.iterate(c.At(1)), place))}
		})
	case "len":
		if l := interpret.AsList(c.At(0)); l != nil {
			return m.Size(l)
		} else if text, fixed := interpret.Fixed(c.At(0)); fixed {
			return interpret.Number(len(text))
		}
		return m.Undecided("length", c.At(0))
	case "any", "all":
		return m.quantified(c)
	case "next":
		if l := interpret.AsList(c.At(0)); l != nil {
			return m.OrElse(m.First(l), func() value { return c.At(1) })
		}
	case "map", "filter":
		return m.Common(&interpret.Call{Receiver: m.iterate(c.At(1)), Name: c.Name, Args: []value{c.At(0)}})
	}
	return nil
}

func (m runtime) quantified(c *interpret.Call) value {
	s := m.Conditions()
	found := m.Filled(m.Transform(c.At(0), func(_, v value) interpret.Entry {
		if c.Name == "all" {
			return interpret.Entry{Value: v, When: s.Not(m.Truth(v))}
		}
		return interpret.Entry{Value: v, When: m.Truth(v)}
	}))
	if c.Name == "all" {
		found = s.Not(found)
	}
	return interpret.Bool{When: found}
}

var formatField = regexp.MustCompile(`\{(\w*)([^{}]*)\}`)

func (m runtime) format(pattern *interpret.Text, c *interpret.Call) value {
	text, fixed := interpret.Fixed(pattern)
	if !fixed {
		return nil
	}
	parts, end := []value{m.WithText(pattern, "")}, 0
	for i, match := range formatField.FindAllStringSubmatchIndex(text, -1) {
		name := text[match[2]:match[3]]
		if number, err := strconv.Atoi(name); err == nil {
			i = number
		}
		arg := c.Arg(i, name)
		if arg == nil || match[4] != match[5] {
			arg = m.Derived(name, "it is formatted at run time", append(c.Args, c.OtherKeywords())...)
		}
		parts, end = append(parts, interpret.Literal(text[end:match[0]]), arg), match[1]
	}
	return m.Every(append(parts, interpret.Literal(text[end:])), func(parts []value) value { return m.Join(parts...) })
}

// module models the standard library, and the codecs that stand in for its json.
func (m runtime) module(module string, c *interpret.Call) value {
	if strings.HasSuffix(module, "json") {
		module = "json"
	}
	switch module + "." + script.Named(c) {
	case "json.dumps", "json.encode", "msgpack.packb":
		return m.Each(c.At(0), func(v value) value { return &interpret.Encoded{Value: v} })
	case "json.loads", "json.decode", "msgpack.unpackb":
		return m.Decode(c.At(0), script.Or(c.Named["type"], interpret.Null{}))
	case "functools.partial":
		return m.Partial(c.At(0), &interpret.Call{Args: c.Args[min(1, len(c.Args)):], Named: c.Named})
	case "dataclasses.asdict", "fastapi.encoders.jsonable_encoder":
		return m.dump(c.At(0), false)
	case "typing.cast":
		return m.Refine(c.At(1), interpret.TypeOf(c.At(0)))
	case "collections.defaultdict", "collections.deque":
		return &interpret.List{}
	case "collections.OrderedDict", "types.SimpleNamespace", "types.MappingProxyType":
		return m.collection(&interpret.Call{Name: "dict", Args: c.Args, Named: c.Named})
	case "copy.copy", "copy.deepcopy", "asyncio.run", "asyncio.wait_for", "asyncio.shield", "asgiref.sync.sync_to_async", "asgiref.sync.async_to_sync":
		return c.At(0)
	case "asyncio.gather":
		return interpret.ListOf(c.Args...)
	case "threading.Thread", "threading.Timer", "multiprocessing.Process":
		return m.thread(c)
	case "sys.exit", "os._exit":
		m.Fail()
		return interpret.Null{}
	case "re.compile":
		return m.Pattern(c.At(0), interpret.Null{})
	case "re.match", "re.search", "re.fullmatch", "re.sub":
		return m.Send(m.Pattern(c.At(0), interpret.Null{}), c.Name, c.Args[min(1, len(c.Args)):]...)
	case "re.escape":
		if text, fixed := interpret.Fixed(c.At(0)); fixed {
			return m.WithText(c.At(0), regexp.QuoteMeta(text))
		}
	case "fnmatch.fnmatch", "fnmatch.fnmatchcase":
		return m.Every(c.Args, func(v []value) value { return interpret.Bool{When: m.Compare(facts.OpGlob, v[0], v[len(v)-1])} })
	}
	return nil
}

// thread runs its target as it is made, which is soon enough.
func (m runtime) thread(c *interpret.Call) value {
	run := &interpret.Call{Named: map[string]value{}}
	m.Elements(c.Named["args"], func(_, arg value) { run.Args = append(run.Args, arg) })
	for _, e := range interpret.AsList(c.Named["kwargs"]).All() {
		run.Named[script.Fixed(e.Key)] = e.Value
	}
	m.Attempt(func() { m.Invoke(script.Or(c.Named["target"], c.Arg(1, "function")), run) })
	thread := m.Unknown("thread", "it is a thread")
	thread.Library = "threading"
	return thread
}
