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

// settings models what a program reads from its environment, its flags and its configuration files.
type settings struct {
	*machine
	// given holds the values that evcatalog's configuration gives to run-time names.
	given map[string][]string
	// fallbacks holds the defaults that the program has registered, by the setting's name in lower case.
	fallbacks map[string]value
	// asked holds the variable of each setting that the program has asked about, as in viper.IsSet(name).
	asked map[string]*logic.Var
}

var flagDefinition = regexp.MustCompile(`^(String|StringSlice|StringArray|Bool|Int|Int64|Uint|Duration|Float64)(Var)?(P)?$`)

// newSetting gives the value of a setting: the configured one, else the default, else unknown.
func (set *settings) newSetting(name string, fallback value, typ types.Type, pos token.Pos) value {
	u := set.lost(pos, "it is read from the setting "+name+", which has no default in the code", typ)
	u.kind, u.name, u.variable = setting, name, set.asked[name]
	if given := set.given[name]; len(given) > 0 {
		values := make([]value, len(given))
		for i, s := range given {
			values[i] = set.written(s, pos)
		}
		if _, isList := underlying(typ).(*types.Slice); isList {
			return listOf(typ, values...)
		}
		return set.oneOf(values)
	}
	if spelled, ok := literal(fallback); ok && facts.HoldsSecret(name, spelled) {
		return u
	}
	if marked := set.asDefault(fallback, u); marked != nil {
		return marked
	}
	return u
}

// asDefault marks a string, or a list of them, as a setting's default. It gives
// nil for anything else: a number or a flag is better left unknown.
func (set *settings) asDefault(v value, name *unknown) value {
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
			marked = append(marked, set.asDefault(item.value, name))
		}
		if len(marked) > 0 && !slices.Contains(marked, nil) {
			return listOf(v.typ, marked...)
		}
	}
	return nil
}

// settingOrDefault recognises "if v == "" { v = fallback }", or gives nil.
func (set *settings) settingOrDefault(alts []alt) value {
	if len(alts) != 2 {
		return nil
	}
	for i, a := range alts {
		u, ok := a.value.(*unknown)
		if ok && u.kind == setting && u.variable != nil && a.when.Reads(func(v *logic.Var) bool { return v == u.variable }) {
			return set.asDefault(alts[1-i].value, u)
		}
	}
	return nil
}

// callSettings reads the environment, a flag or a configuration key, or gives nil.
func (set *settings) callSettings(t target, c *call) value {
	if (t.pkg == "os" || t.pkg == "syscall") && (t.name == "Getenv" || t.name == "LookupEnv") {
		return set.each(c.arg(0), func(name value) value {
			v := set.newSetting(set.asText(name, c.pos).name().Text, nil, types.Typ[types.String], c.pos)
			if t.name == "Getenv" && t.pkg == "os" {
				return v
			}
			return tupleOf(v, boolean{set.space.Not(set.equal(v, plainText("")))})
		})
	}
	if t.pkg == "" || !lexicon.SettingsPackage.Has(t.pkg) {
		return nil
	}
	if match := flagDefinition.FindStringSubmatch(t.name); match != nil && len(c.args) >= 3 {
		return set.defineFlag(match[2] != "", match[3] != "", c)
	}
	name, named := literal(c.arg(0))
	switch wanted, generic := t.holds.(reflected); {
	case generic: // env.ParseAs[Config]()
		return tupleOf(set.configured(nil, wanted.typ, "", c.pos), null{})
	case t.name == "Must":
		return c.arg(0)
	case !named:
	case t.name == "IsSet" || t.name == "Exists":
		set.asked[name] = cmp.Or(set.asked[name], set.space.NewVar(nil))
		return boolean{set.space.Not(set.equal(set.newSetting(name, nil, nil, c.pos), plainText("")))}
	case t.name == "SetDefault":
		set.fallbacks[strings.ToLower(name)] = c.arg(1)
		return null{}
	case lexicon.SettingLookup.Has(t.name):
		fallback := set.fallbacks[strings.ToLower(name)]
		if len(c.args) > 1 {
			fallback = c.args[1]
		}
		return set.newSetting(name, fallback, set.typeOf(fallback), c.pos)
	}
	return nil
}

// defineFlag takes String(name, default, usage), with a variable before and a
// shorthand after the name if the function's name says so.
func (set *settings) defineFlag(hasVariable, hasShorthand bool, c *call) value {
	at := 0
	if hasVariable {
		at++
	}
	name, _ := literal(c.arg(at))
	if hasShorthand {
		at++
	}
	fallback := c.arg(at + 1)
	set.fallbacks[strings.ToLower(name)] = fallback
	v := set.newSetting(name, fallback, set.typeOf(fallback), c.pos)
	if u, ok := fallback.(*unknown); ok && u.kind == setting {
		v = u
	}
	if hasVariable {
		set.storeThrough(c.arg(0), v)
		return null{}
	}
	return pointer{cell: set.newCell(v, nil)}
}

// noteFlagLiteral reads urfave/cli's "&cli.StringFlag{Name: …, Value: …}".
func (set *settings) noteFlagLiteral(r *record) {
	name, _ := r.lookup("Name")
	spelled, ok := literal(name)
	if !ok || !strings.HasSuffix(typeName(r.typ), "Flag") {
		return
	}
	fallback, _ := r.lookup("Value")
	set.fallbacks[strings.ToLower(spelled)] = fallback
	if destination, ok := r.lookup("Destination"); ok {
		set.storeThrough(destination, set.newSetting(spelled, fallback, nil, set.frame.site))
	}
}

// configured gives a struct after a configuration library has filled it. What
// it held before, a tag or SetDefault supplies each field's default.
func (set *settings) configured(before value, typ types.Type, path string, pos token.Pos) value {
	const maxDepth = 8
	s, isStruct := underlying(pointee(typ)).(*types.Struct)
	if !isStruct || strings.Count(path, ".") > maxDepth {
		return set.newSetting(path, nil, typ, pos)
	}
	r, _ := set.deref(before).(*record)
	filled := &record{typ: pointee(typ)}
	for i := range s.NumFields() {
		f, tag := s.Field(i), reflect.StructTag(s.Tag(i))
		var old value
		if r != nil {
			old, _ = r.lookup(f.Name())
		}
		if set.steps++; !f.Exported() && !f.Embedded() || set.exhausted() {
			if old != nil {
				filled.fields = append(filled.fields, field{f.Name(), old})
			}
			continue
		}
		key := firstTag(tag, "mapstructure", "koanf", "yaml", "toml", "json", "long")
		key = strings.TrimPrefix(path+"."+cmp.Or(key, f.Name()), ".")
		if _, nested := underlying(pointee(f.Type())).(*types.Struct); nested {
			filled.fields = append(filled.fields, field{f.Name(), set.configured(old, f.Type(), key, pos)})
			continue
		}
		if fallback := set.defaultFor(tag, key, f); fallback != nil && (old == nil || old == unsetText) {
			old = fallback
		}
		name := cmp.Or(firstTag(tag, "env", "envconfig"), key)
		filled.fields = append(filled.fields, field{f.Name(), set.newSetting(name, old, f.Type(), f.Pos())})
	}
	if isPointer(typ) {
		return pointer{cell: set.newCell(filled, filled.typ)}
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

func (set *settings) defaultFor(tag reflect.StructTag, key string, f *types.Var) value {
	spelled := cmp.Or(tag.Get("default"), tag.Get("envDefault"), tag.Get("env-default"))
	if match := inlineDefault.FindStringSubmatch(tag.Get("env") + "," + tag.Get("conf") + "," + tag.Get("json")); match != nil {
		spelled = match[1]
	}
	switch {
	case spelled == "":
		return set.fallbacks[strings.ToLower(key)]
	case isBasic(f.Type(), types.IsString):
		return set.written(spelled, f.Pos())
	case isBasic(element(f.Type()), types.IsString):
		return set.std.splitString("Split", set.written(spelled, f.Pos()), cmp.Or(tag.Get("envSeparator"), ","), nil)
	}
	return nil
}
