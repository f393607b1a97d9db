package javascript

import (
	"strconv"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/application"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/engine/script"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

type value = interpret.Value

// Language is TypeScript and JavaScript, which one program may mix.
var Language = &application.Language{
	Language: names, Lower: Lower,
	Runtime: func(core interpret.Core) interpret.Language {
		return runtime{script.Runtime{Base: interpret.Base{Core: core}}}
	},
}

var names = ir.Language{Name: "node", MemberSeparator: ".", Dynamic: true}

type runtime struct{ script.Runtime }

func (m runtime) Traits() interpret.Traits {
	return interpret.Traits{
		EntriesAreMembers: true, DataIsLists: true, PlusJoins: true, TextMethod: "toString", NamelessTypes: []string{"boolean", "number"},
	}
}

func (m runtime) Attribute(receiver value, name string) value {
	class := m.ClassOf(interpret.TypeOf(receiver))
	switch r := receiver.(type) {
	case *interpret.List:
		if (name == "length" || name == "size") && r.Entry(name).Value == nil {
			return m.Size(r)
		}
	case *interpret.Text:
		if text, fixed := interpret.Fixed(r); fixed && name == "length" {
			return interpret.Number(len(text))
		}
	case *interpret.Object:
		if class != nil && name == "constructor" {
			return &interpret.Static{Type: r.Type}
		}
	case *interpret.Static:
		if class != nil && class.Kind != ir.Module && name == "name" && m.Field(class, name) == nil {
			return m.UsedHere(interpret.Literal(ir.ShortName(class.Name)))
		} else if class != nil && (name == "prototype" || name == "constructor") {
			return r
		}
	}
	return nil
}

// Implicit gives the methods of zod's schemas.
func (m runtime) Implicit(class *ir.Class, c *interpret.Call) value {
	if class.Annotation(schemaMark) == nil {
		return nil
	}
	parsed := m.Refine(c.At(0), ir.Type{Name: class.Name})
	if script.ObjectOf(c.At(0), script.EnvironmentType) != nil {
		settings := &interpret.List{}
		for _, f := range m.InstanceFields(class) {
			setting := m.Library(&interpret.Call{Name: script.SettingCall, Args: []value{interpret.Literal(f.Name), m.Evaluate(f.Class, f.Value)}}, nil)
			settings.Add(interpret.Entry{Key: interpret.Literal(f.Name), Value: setting})
		}
		parsed = settings
	}
	switch c.Name {
	case "parse", "parseAsync":
		return parsed
	case "safeParse", "safeParseAsync":
		return script.Map(map[string]value{"data": parsed, "success": m.Undecided("valid", c.At(0)), "error": m.Undecided("error", c.At(0))})
	}
	return m.Derived("schema", "it is a schema")
}

func (m runtime) Standard(c *interpret.Call) (v value) {
	switch r := c.Receiver.(type) {
	case nil:
		v = m.function(c)
	case *interpret.Closure:
		v = m.functionMethod(r, c)
	case *interpret.Static:
		if holder, builtIn := strings.CutPrefix(r.Type.Name, ir.Builtins+"."); builtIn && c.Name == ir.Constructor {
			v = m.construct(holder, c)
		} else if builtIn {
			v = m.static(holder+"."+c.Name, c)
		} else {
			v = m.utility(strings.TrimPrefix(r.Type.Name, "node:"), c)
		}
	}
	if v == nil {
		return m.Common(c)
	}
	return v
}

// utility models the functions of util and lodash through which names pass.
func (m runtime) utility(module string, c *interpret.Call) value {
	rest := c.Args[min(1, len(c.Args)):]
	switch isLodash := strings.HasPrefix(module, "lodash"); {
	case module == "util" && c.Name == "promisify", isLodash && (c.Name == "cloneDeep" || c.Name == "clone" || c.Name == "once" || c.Name == "memoize"):
		return c.At(0)
	case module == "util" && c.Name == "format":
		return m.Every(c.Args, func(args []value) value { return m.Format(c.At(0), args[min(1, len(args)):]) })
	case isLodash && strings.HasSuffix(c.Name, "get") && script.Fixed(c.At(1)) != "":
		v := c.At(0)
		for name := range strings.SplitSeq(script.Fixed(c.At(1)), ".") {
			v = m.Member(v, name)
		}
		return m.OrElse(v, func() value { return c.At(2) })
	case isLodash && (c.Name == "assign" || c.Name == "extend" || c.Name == "merge"):
		return m.assign(c)
	case isLodash && len(rest) == 1 && script.IsFunction(rest[0]):
		return m.Common(&interpret.Call{Receiver: c.At(0), Name: strings.Replace(c.Name, "each", "forEach", 1), Args: rest})
	}
	return nil
}

func (m runtime) function(c *interpret.Call) value {
	switch c.Name {
	case script.Iterate:
		return m.Each(m.Present(c.At(0)), func(v value) value {
			if script.IsMap(v) {
				return m.View(v, true, true)
			}
			return v
		})
	case keysCall:
		return m.View(c.At(0), true, false)
	case patternCall, "RegExp":
		return m.Pattern(c.At(0), c.At(1))
	case typeOfCall:
		return m.Each(c.At(0), m.typeOf)
	case instanceOfCall:
		return m.instanceOf(c.At(0), c.At(1))
	case "String", "structuredClone", "__importDefault", "__importStar":
		return m.converted(c)
	case "Number", "parseInt", "parseFloat":
		if number, err := strconv.ParseFloat(script.Fixed(m.Narrow(c.At(0))), 64); err == nil {
			return interpret.Number(number)
		}
	case "Boolean":
		return interpret.Bool{When: m.Truth(c.At(0))}
	case "Symbol":
		return m.Join(interpret.Literal("Symbol("), script.Or(c.At(0), interpret.Literal(m.Here().String())), interpret.Literal(")"))
	case "__exportStar":
		if exports := interpret.AsList(c.At(1)); exports != nil {
			m.Update(exports, c.At(0))
		}
		return interpret.Null{}
	case "setTimeout", "setInterval":
		if m.Consuming() {
			m.Attempt(func() { m.Apply(c.At(0), c.Args[min(2, len(c.Args)):]...) })
		} else {
			m.Later(c.At(0))
		}
		return m.Unknown("timer", "it is a timer")
	case "setImmediate", "queueMicrotask":
		m.Attempt(func() { m.Apply(c.At(0), c.Args[min(1, len(c.Args)):]...) })
		return interpret.Null{}
	}
	return nil
}

func (m runtime) converted(c *interpret.Call) value {
	if c.Name == "__importDefault" && interpret.AsList(c.At(0)).Entry(ir.DefaultExport).Value == nil {
		return script.Map(map[string]value{ir.DefaultExport: c.At(0)})
	} else if l := interpret.AsList(c.At(0)); l != nil && c.Name == "structuredClone" {
		return m.Merged(l)
	}
	return c.At(0)
}

func (m runtime) typeOf(v value) value {
	kind := script.KindOf(v)
	switch _, isObject := v.(*interpret.Object); {
	case isObject && script.ObjectOf(v, "function") == nil || interpret.AsList(v) != nil:
		kind = "object"
	case kind == "null":
		kind = "undefined"
	case kind == "":
		return m.Undecided("type", v)
	}
	return interpret.Literal(kind)
}

func (m runtime) instanceOf(v, class value) value {
	if m.ClassOf(interpret.TypeOf(class)) == nil {
		return m.Undecided("instance", v)
	}
	return interpret.Bool{When: m.InstanceOf(v, interpret.TypeOf(class))}
}

func (m runtime) functionMethod(f *interpret.Closure, c *interpret.Call) value {
	bound, args := f.Bound(c.At(0)), c.Args[min(1, len(c.Args)):]
	switch c.Name {
	case "bind":
		if len(args) == 0 {
			return bound
		}
		return m.Partial(bound, &interpret.Call{Args: args})
	case "apply":
		args = nil
		m.Elements(c.At(1), func(_, arg value) { args = append(args, arg) })
		return m.Apply(bound, args...)
	case "call":
		return m.Apply(bound, args...)
	}
	return nil
}

func (m runtime) construct(class string, c *interpret.Call) value {
	switch class {
	case "Map", "WeakMap":
		return m.FromPairs(c.At(0))
	case "Set":
		return m.Merged(c.At(0))
	case "RegExp":
		return m.Pattern(c.At(0), c.At(1))
	case "Buffer", "Uint8Array":
		return c.At(0)
	case "Promise":
		return m.promise(c.At(0))
	}
	return nil
}

// promise runs an executor, and gives what that resolves with at once.
func (m runtime) promise(executor value) value {
	var result value
	settle := func(keeps bool) value {
		f := m.NewObject("function", nil)
		f.Model = func(c *interpret.Call) value {
			if keeps {
				result = script.Or(result, m.Narrow(c.At(0)))
			}
			return interpret.Null{}
		}
		return f
	}
	m.Attempt(func() { m.Apply(executor, settle(true), settle(false)) })
	return script.Or(result, m.Unknown("result", "a promise gives it later"))
}

func (m runtime) static(name string, c *interpret.Call) value {
	switch name {
	case "JSON.stringify":
		return m.Each(c.At(0), func(v value) value { return &interpret.Encoded{Value: v} })
	case "JSON.parse":
		return m.Decode(c.At(0), interpret.Null{})
	case "Buffer.from", "Object.freeze", "Object.seal", "Promise.resolve", "Promise.all", "Promise.allSettled":
		return c.At(0)
	case "Promise.race", "Promise.any":
		return m.Index(c.At(0), interpret.Number(0))
	case "Object.keys", "Object.values", "Object.entries":
		return m.View(c.At(0), c.Name != "values", c.Name != "keys")
	case "Object.fromEntries":
		return m.FromPairs(c.At(0))
	case "Object.create":
		return &interpret.List{}
	case "Object.assign":
		return m.assign(c)
	case "Object.defineProperty":
		return m.defineProperty(c)
	case "Object.hasOwn", "Reflect.has":
		return m.Common(&interpret.Call{Name: script.In, Args: []value{c.At(1), c.At(0)}})
	case "Object.prototype.hasOwnProperty.call":
		return m.static("Object.hasOwn", c)
	case "Array.from":
		return m.Merged(m.function(&interpret.Call{Name: script.Iterate, Args: c.Args}))
	case "Array.isArray":
		return interpret.Bool{When: m.Condition(c.At(0), func(v value) *logic.Cond {
			if kind := script.KindOf(v); kind != "" || interpret.AsList(v) != nil {
				return interpret.BoolOf(kind == "list" || kind == "").When
			}
			return m.Conditions().Maybe()
		})}
	case "Symbol.for":
		return m.function(&interpret.Call{Name: "Symbol", Args: c.Args})
	case "process.exit":
		m.Fail()
		return interpret.Null{}
	}
	return nil
}

func (m runtime) assign(c *interpret.Call) value {
	for _, from := range c.Args[min(1, len(c.Args)):] {
		if l := interpret.AsList(c.At(0)); l != nil {
			m.Update(l, script.Or(m.tableOf(from), from))
			continue
		}
		for _, e := range interpret.AsList(m.Narrow(from)).All() {
			m.SetMember(c.At(0), script.Fixed(e.Key), e.Value)
		}
	}
	return c.At(0)
}

func (m runtime) tableOf(v value) value {
	if table := m.Table(v); table != nil {
		return table
	}
	return nil
}

func (m runtime) defineProperty(c *interpret.Call) value {
	descriptor := interpret.AsList(c.At(2))
	if v := descriptor.Entry("value").Value; v != nil {
		m.SetMember(c.At(0), script.Fixed(c.At(1)), v)
	} else if getter := descriptor.Entry("get").Value; getter != nil {
		m.SetMember(c.At(0), script.Fixed(c.At(1)), m.Apply(getter))
	}
	return c.At(0)
}
