package eval

import (
	"cmp"
	"go/token"
	"go/types"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

var (
	flagDefinition = regexp.MustCompile(`^(String|StringSlice|StringArray|Bool|Int|Int64|Uint|Duration|Float64)(Var)?(P)?$`)
)

// newSetting gives the value of a setting: the configured one, else the default, else unknown.
func (m *machine) newSetting(name string, fallback value, typ types.Type, pos token.Pos) value {
	u := m.lost(pos, "it is read from the setting "+name+", which has no default in the code", typ)
	u.kind, u.name = setting, name
	if given := m.given[name]; len(given) > 0 {
		values := make([]value, len(given))
		for i, s := range given {
			values[i] = m.written(s, pos)
		}
		if _, isList := underlying(typ).(*types.Slice); isList {
			return listOf(typ, values...)
		}
		return m.oneOf(values)
	}
	if spelled, ok := literal(fallback); ok && facts.HoldsSecret(name, spelled) {
		return u
	}
	if marked := m.asDefault(fallback, u); marked != nil {
		return marked
	}
	return u
}

// asDefault marks a string, or a list of them, as a setting's default. It gives
// nil for anything else: a number or a flag is better left unknown.
func (m *machine) asDefault(v value, name *unknown) value {
	switch v := v.(type) {
	case *text:
		if len(v.parts) > 0 {
			marked := *v
			marked.defaults = append([]*unknown{name}, v.defaults...)
			return &marked
		}
	case *list:
		var marked []value
		for _, item := range v.items.all {
			marked = append(marked, m.asDefault(item.value, name))
		}
		if len(marked) > 0 && !slices.Contains(marked, nil) {
			return listOf(v.typ, marked...)
		}
	}
	return nil
}

// settingOrDefault recognises "if v == "" { v = fallback }", or gives nil.
func (m *machine) settingOrDefault(alts []alt) value {
	if len(alts) != 2 {
		return nil
	}
	for i, a := range alts {
		u, ok := a.value.(*unknown)
		if ok && u.kind == setting && u.variable != nil && a.when.Reads(func(v *logic.Var) bool { return v == u.variable }) {
			return m.asDefault(alts[1-i].value, u)
		}
	}
	return nil
}

// callSettings reads the environment, a flag or a configuration key, or gives nil.
func (m *machine) callSettings(t target, c *call) value {
	if (t.pkg == "os" || t.pkg == "syscall") && (t.name == "Getenv" || t.name == "LookupEnv") {
		return m.each(c.arg(0), func(name value) value {
			v := m.newSetting(m.asText(name, c.pos).name().Text, nil, types.Typ[types.String], c.pos)
			if t.name == "Getenv" && t.pkg == "os" {
				return v
			}
			return tupleOf(v, boolean{m.space.Not(m.equal(v, plainText("")))})
		})
	}
	if t.pkg == "" || !lexicon.SettingsPackage.Has(t.pkg) {
		return nil
	}
	if match := flagDefinition.FindStringSubmatch(t.name); match != nil && len(c.args) >= 3 {
		return m.defineFlag(match[2] != "", match[3] != "", c)
	}
	name, named := literal(c.arg(0))
	switch wanted, generic := t.holds.(reflected); {
	case generic: // env.ParseAs[Config]()
		return tupleOf(m.configured(nil, wanted.typ, "", c.pos), null{})
	case t.name == "Must":
		return c.arg(0)
	case !named:
	case t.name == "SetDefault":
		m.settings[strings.ToLower(name)] = c.arg(1)
		return null{}
	case lexicon.SettingLookup.Has(t.name):
		fallback := m.settings[strings.ToLower(name)]
		if len(c.args) > 1 {
			fallback = c.args[1]
		}
		return m.newSetting(name, fallback, m.typeOf(fallback), c.pos)
	}
	return nil
}

// defineFlag takes String(name, default, usage), with a variable before and a
// shorthand after the name if the function's name says so.
func (m *machine) defineFlag(hasVariable, hasShorthand bool, c *call) value {
	at := 0
	if hasVariable {
		at++
	}
	name, _ := literal(c.arg(at))
	if hasShorthand {
		at++
	}
	fallback := c.arg(at + 1)
	m.settings[strings.ToLower(name)] = fallback
	v := m.newSetting(name, fallback, m.typeOf(fallback), c.pos)
	if u, ok := fallback.(*unknown); ok && u.kind == setting {
		v = u
	}
	if hasVariable {
		m.storeThrough(c.arg(0), v)
		return null{}
	}
	return pointer{cell: m.newCell(v, nil)}
}

// noteFlagLiteral reads urfave/cli's "&cli.StringFlag{Name: …, Value: …}".
func (m *machine) noteFlagLiteral(r *record) {
	name, _ := r.lookup("Name")
	spelled, ok := literal(name)
	if !ok || !strings.HasSuffix(typeName(r.typ), "Flag") {
		return
	}
	fallback, _ := r.lookup("Value")
	m.settings[strings.ToLower(spelled)] = fallback
	if destination, ok := r.lookup("Destination"); ok {
		m.storeThrough(destination, m.newSetting(spelled, fallback, nil, m.frame.site))
	}
}

// configured gives a struct after a configuration library has filled it. What
// it held before, a tag or SetDefault supplies each field's default.
func (m *machine) configured(before value, typ types.Type, path string, pos token.Pos) value {
	const maxDepth = 8
	s, isStruct := underlying(pointee(typ)).(*types.Struct)
	if !isStruct || strings.Count(path, ".") > maxDepth {
		return m.newSetting(path, nil, typ, pos)
	}
	r, _ := m.deref(before).(*record)
	filled := &record{typ: pointee(typ)}
	for i := range s.NumFields() {
		f, tag := s.Field(i), reflect.StructTag(s.Tag(i))
		var old value
		if r != nil {
			old, _ = r.lookup(f.Name())
		}
		if m.steps++; !f.Exported() && !f.Embedded() || m.exhausted() {
			if old != nil {
				filled.fields = append(filled.fields, field{f.Name(), old})
			}
			continue
		}
		key := firstTag(tag, "mapstructure", "koanf", "yaml", "toml", "json", "long")
		key = strings.TrimPrefix(path+"."+cmp.Or(key, f.Name()), ".")
		if _, nested := underlying(pointee(f.Type())).(*types.Struct); nested {
			filled.fields = append(filled.fields, field{f.Name(), m.configured(old, f.Type(), key, pos)})
			continue
		}
		if fallback := m.defaultFor(tag, key, f); fallback != nil && (old == nil || old == unsetText) {
			old = fallback
		}
		name := cmp.Or(firstTag(tag, "env", "envconfig"), key)
		filled.fields = append(filled.fields, field{f.Name(), m.newSetting(name, old, f.Type(), f.Pos())})
	}
	if isPointer(typ) {
		return pointer{cell: m.newCell(filled, filled.typ)}
	}
	return filled
}

func firstTag(tag reflect.StructTag, keys ...string) string {
	for _, key := range keys {
		if name, _, _ := strings.Cut(tag.Get(key), ","); name != "" {
			return name
		}
	}
	return ""
}

var inlineDefault = regexp.MustCompile(`(?:^|,)\s*default[=:]([^,]*)`)

func (m *machine) defaultFor(tag reflect.StructTag, key string, f *types.Var) value {
	spelled := cmp.Or(tag.Get("default"), tag.Get("envDefault"), tag.Get("env-default"))
	if match := inlineDefault.FindStringSubmatch(tag.Get("env") + "," + tag.Get("conf") + "," + tag.Get("json")); match != nil {
		spelled = match[1]
	}
	switch {
	case spelled == "":
		return m.settings[strings.ToLower(key)]
	case isBasic(f.Type(), types.IsString):
		return m.written(spelled, f.Pos())
	case isBasic(element(f.Type()), types.IsString):
		return m.splitString("Split", m.written(spelled, f.Pos()), cmp.Or(tag.Get("envSeparator"), ","), nil)
	}
	return nil
}
