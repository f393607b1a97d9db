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
	"github.com/evcatalog/evcatalog/internal/scan/deploy"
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
	// deployed answers from the repository's files.
	deployed *deploy.Environment
	store    store
}

func newSettings(m *machine, values Values) settings {
	values.Deployed.Restart()
	return settings{
		machine: m, given: values.Given, deployed: values.Deployed, fallbacks: map[string]value{}, asked: map[string]*logic.Var{},
		store: store{variables: map[string]string{}},
	}
}

// settingSource is where a setting comes from. The value is zero where no file gives one.
type settingSource struct {
	deploy.Setting
	deploy.Value
}

// fromFiles reports whether one of the repository's files went into a text.
func (t *text) fromFiles() bool {
	return slices.ContainsFunc(t.defaults, func(setting *unknown) bool { return setting.source != nil && !setting.source.At.IsZero() })
}

func isFromFiles(v value) bool {
	return slices.ContainsFunc(alternativesOf(v), func(a alt) bool {
		if l, ok := a.value.(*list); ok && len(l.items.all) > 0 {
			a = l.items.all[0]
		}
		t, ok := a.value.(*text)
		return ok && t.fromFiles()
	})
}

var flagDefinition = regexp.MustCompile(`^(String|StringSlice|StringArray|Bool|Int|Int64|Uint|Duration|Float64)(Var)?(P)?$`)

// newSetting gives the value of a setting: the configured one, else the deployed one, else the default, else unknown.
// A value from a file is marked as a default is, so that both sides of a test of it still count.
func (set *settings) newSetting(name string, from deploy.Setting, fallback value, typ types.Type, pos token.Pos) value {
	u := set.lost(pos, "it is read from the setting "+name+", which has no default in the code", typ)
	u.kind, u.name, u.variable, u.source = setting, name, set.asked[name], &settingSource{Setting: from}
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
	found, isDeployed := set.deployed.Lookup(from)
	isDeployed = isDeployed && !isBasic(typ, types.IsNumeric|types.IsBoolean) && !facts.HoldsCredentials(found.Text+strings.Join(found.Items, " "))
	if isDeployed && found.Trust != deploy.Suggested {
		u.source.Value = found
		return set.asDefault(set.deployedValue(found, typ, pos), u)
	} else if isFromFiles(fallback) { // a second library has read the same struct
		return fallback
	}
	if marked := set.asDefault(fallback, u); marked != nil {
		return marked
	}
	if earlier, ok := fallback.(*unknown); ok && !isDeployed && earlier.source != nil && !earlier.source.At.IsZero() {
		return earlier
	} else if isDeployed { // the code may yet give it a default, so the suggestion waits until the name is spelled
		u.source.Value = found
	}
	return u
}

func (set *settings) deployedValue(found deploy.Value, typ types.Type, pos token.Pos) value {
	items := found.Items
	if _, isList := underlying(typ).(*types.Slice); isList && items == nil && !isCharacter(element(typ)) {
		items = strings.FieldsFunc(found.Text, func(r rune) bool { return r == ',' || r == ' ' })
	}
	if len(items) == 0 {
		return set.written(found.Text, pos)
	}
	values := make([]value, len(items))
	for i, item := range items {
		values[i] = set.written(item, pos)
	}
	return listOf(typ, values...)
}

// asDefault marks a string, or a list of them, as a setting's default. It gives
// nil for anything else: a number or a flag is better left unknown.
func (set *settings) asDefault(v value, name *unknown) value {
	switch v := v.(type) {
	case *text:
		if spelled, _ := literal(v); len(v.parts) > 0 && deploy.IsDefault(name.name, spelled) {
			marked := *v
			marked.defaults = append([]*unknown{name}, v.defaults...)
			return &marked
		}
	case *list:
		var marked []value
		for _, item := range v.items.all {
			marked = append(marked, set.asDefault(item.value, name))
		}
		if marked = slices.DeleteFunc(marked, func(item value) bool { return item == nil && !name.source.At.IsZero() }); len(marked) > 0 &&
			!slices.Contains(marked, nil) {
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
			if spelled, ok := literal(alts[1-i].value); ok && spelled != "" && !deploy.IsDefault(u.name, spelled) {
				return u
			}
			return set.asDefault(alts[1-i].value, withoutFileValue(u))
		}
		if affix := optionalAffix(a, alts[1-i].value); affix != nil {
			return set.asDefault(alts[1-i].value, withoutFileValue(affix))
		}
	}
	return nil
}

// optionalAffix gives the setting that, where it is not empty, is put before or after a name: prefix + "." + name.
func optionalAffix(with alt, without value) *unknown {
	t, isText := with.value.(*text)
	name, fixed := literal(without)
	if !isText || !fixed || name == "" || len(t.parts) != 2 || t.firstHole() == nil {
		return nil
	}
	u := t.firstHole()
	if strings.Trim(t.parts[0].text+t.parts[1].text, ".-_:/") != name || u.kind != setting || u.variable == nil ||
		!with.when.Reads(func(v *logic.Var) bool { return v == u.variable }) {
		return nil
	}
	return u
}

// withoutFileValue gives a setting whose default in the code counts: a file that is only suggested has no say beside it.
func withoutFileValue(setting *unknown) *unknown {
	inCode := *setting
	if inCode.source = (&settingSource{}); setting.source != nil {
		inCode.source.Setting = setting.source.Setting
	}
	return &inCode
}

// callSettings reads the environment, a flag or a configuration key, or gives nil.
func (set *settings) callSettings(t target, c *call) value {
	if (t.pkg == "os" || t.pkg == "syscall") && (t.name == "Getenv" || t.name == "LookupEnv") {
		return set.each(c.arg(0), func(name value) value {
			variable := set.asText(name, c.pos).name().Text
			v := set.newSetting(variable, deploy.Setting{Variable: variable}, nil, types.Typ[types.String], c.pos)
			if t.name == "Getenv" && t.pkg == "os" {
				return v
			}
			return tupleOf(v, boolean{set.space.Not(set.equal(v, plainText("")))})
		})
	}
	if t.pkg == "os" && t.name == "ExpandEnv" && !isFixed(c.arg(0)) {
		return c.arg(0) // a file's references are filled in any case
	}
	if variable, named := literal(c.arg(0)); named && t.receiver == nil && lexicon.VariableLookup.Has(t.name) && !lexicon.SettingsPackage.Has(t.pkg) {
		return set.newSetting(variable, deploy.Setting{Variable: variable}, c.arg(1), types.Typ[types.String], c.pos)
	}
	if isSetting(t.receiver) && (t.name == "String" || t.name == "Value") { // ini's Key("queue").String()
		return t.receiver
	}
	if t.pkg == "" || !lexicon.SettingsPackage.Has(t.pkg) {
		return nil
	}
	if match := flagDefinition.FindStringSubmatch(t.name); match != nil && len(c.args) >= 3 {
		return set.defineFlag(match[2] != "", match[3] != "", c)
	}
	if v := set.callStore(t, c); v != nil {
		return v
	}
	name, named := literal(c.arg(0))
	switch wanted, generic := t.holds.(reflected); {
	case generic: // env.ParseAs[Config]()
		return tupleOf(set.configured(nil, wanted.typ, set.fillingBy(t, c, nil), c.pos), null{})
	case t.name == "Must":
		return c.arg(0)
	case !named:
	case t.name == "IsSet" || t.name == "Exists":
		set.asked[name] = cmp.Or(set.asked[name], set.space.NewVar(nil))
		return boolean{set.space.Not(set.equal(set.newSetting(name, set.keyIn(t, name), nil, nil, c.pos), plainText("")))}
	case t.name == "SetDefault":
		set.fallbacks[strings.ToLower(name)] = c.arg(1)
		return null{}
	case lexicon.SettingLookup.Has(t.name):
		fallback := set.fallbacks[strings.ToLower(name)]
		if len(c.args) > 1 {
			fallback = c.args[1]
		}
		return set.newSetting(name, set.keyIn(t, name), fallback, cmp.Or(typeAskedFor(t.name), set.typeOf(fallback)), c.pos)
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
	v := set.newSetting(name, deploy.Setting{Flag: name}, fallback, set.typeOf(fallback), c.pos)
	if u, ok := fallback.(*unknown); ok && u.kind == setting && !isFromFiles(v) {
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
	for _, f := range r.fields {
		if strings.HasPrefix(f.name, "EnvVar") {
			set.store.variables[strings.ToLower(spelled)] = set.firstLiteral(f.value)
		}
	}
	if destination, ok := r.lookup("Destination"); ok {
		from := deploy.Setting{Flag: spelled, Variable: set.store.variables[strings.ToLower(spelled)]}
		set.storeThrough(destination, set.newSetting(spelled, from, fallback, nil, set.frame.site))
	}
}

func (set *settings) firstLiteral(v value) string {
	if items, known := set.knownItems(v); known && len(items) > 0 {
		v = items[0]
	}
	spelled, _ := literal(v)
	return spelled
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
