package eval

import (
	"cmp"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/deploy"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// filling says where a library finds the values of a struct that it fills, or of one field in it.
type filling struct {
	// path names the field for people, and key finds it in a file.
	path string
	key  deploy.Key
	// prefix goes before the variables that tags name, and derived is what the library makes of the names of the fields.
	prefix, derived string
	// Each of these is set where the library looks there at all.
	readsFiles, readsTags, derivesVariables bool
}

// fillingBy describes a call such as envconfig.Process("app", &c) or yaml.Unmarshal(data, &c). The source may be nil.
func (set *settings) fillingBy(t target, c *call, source *unknown) (f filling) {
	named := set.firstLiteral(c.arg(0))
	switch {
	case lexicon.KeyedSettingsPackage.Has(t.pkg):
		section, _ := literal(t.holds)
		f.path = strings.Trim(section+"."+named, ".")
		f.key, f.readsFiles = deploy.KeyOf(f.path), true
	case lexicon.SettingsPackage.Has(t.pkg):
		if f.readsTags, f.derivesVariables = true, !lexicon.TaggedSettingsPackage.Has(t.pkg); !set.deployed.NamesFile(named) {
			f.derived = named
		}
		if f.readsFiles = lexicon.ReadingFile.Has(t.name) && !lexicon.VariablesPackage.Has(t.pkg); f.readsFiles {
			set.deployed.LoadAny()
		}
	case source != nil && source.opensSettings:
		f.readsFiles = true
	}
	return f
}

func (f filling) field(v *types.Var, tag reflect.StructTag) filling {
	name := cmp.Or(firstTag(tag, "mapstructure", "koanf", "yaml", "toml", "json", "ini", "config", "long"), v.Name())
	all := tag.Get("mapstructure") + tag.Get("koanf") + tag.Get("yaml")
	if inline := strings.Contains(all, ",squash") || strings.Contains(all, ",inline") || v.Embedded() && name == v.Name() && all == ""; !inline {
		f.key = f.key.Child(name)
	}
	f.path, f.prefix = strings.TrimPrefix(f.path+"."+name, "."), f.prefix+firstTag(tag, "envPrefix", "env-prefix")
	if _, option, found := strings.Cut(tag.Get("env"), "prefix="); found {
		f.prefix += strings.Split(option, ",")[0]
	}
	if !v.Embedded() {
		f.derived += cmp.Or(firstTag(tag, "envconfig"), v.Name())
	}
	return f
}

func (set *settings) settingOf(f filling, tag reflect.StructTag) (s deploy.Setting) {
	if f.readsFiles {
		s.Key = f.key
	}
	if variable := firstTag(tag, "env", "envconfig"); f.readsTags && variable != "" {
		s.Variable = f.prefix + variable
	}
	if f.derivesVariables {
		s.Derived = f.derived
	} else if !f.readsTags && f.readsFiles {
		s.Variable, s.Derived = set.variableFor(f.key.String(), ""), set.store.derived(f.key.String())
	}
	s.Flag = firstTag(tag, "long", "flag")
	return s
}

// configured gives a struct after a configuration library has filled it. What
// it held before, a tag or SetDefault supplies each field's default.
func (set *settings) configured(before value, typ types.Type, from filling, pos token.Pos) value {
	const maxDepth = 8
	s, isStruct := underlying(pointee(typ)).(*types.Struct)
	if !isStruct || strings.Count(from.path, ".") > maxDepth {
		return cmp.Or(set.configuredCollection(typ, from, pos), set.newSetting(from.path, set.settingOf(from, ""), nil, typ, pos))
	}
	r, _ := set.deref(before).(*record)
	filled := &record{typ: pointee(typ)}
	for i := range s.NumFields() {
		f := s.Field(i)
		var old value
		if r != nil {
			old, _ = r.lookup(f.Name())
		}
		if set.steps++; (f.Exported() || f.Embedded()) && !set.exhausted() {
			old = set.configuredField(old, f, reflect.StructTag(s.Tag(i)), from.field(f, reflect.StructTag(s.Tag(i))), pos)
		}
		if old != nil {
			filled.fields = append(filled.fields, field{f.Name(), old})
		}
	}
	if isPointer(typ) {
		return pointer{cell: set.newCell(filled, filled.typ)}
	}
	return filled
}

func (set *settings) configuredField(old value, f *types.Var, tag reflect.StructTag, from filling, pos token.Pos) value {
	if hasFields(f.Type()) {
		return set.configured(old, f.Type(), from, pos)
	}
	name := cmp.Or(firstTag(tag, "env", "envconfig"), from.path)
	if collection := set.configuredCollection(f.Type(), from, f.Pos()); collection != nil && set.given[name] == nil {
		return collection
	} else if !from.readsFiles && set.holdsEntries(old) { // a file has filled it, and variables cannot
		return old
	}
	if fallback := set.defaultFor(tag, from.path, f); fallback != nil && (old == nil || isUnset(old)) {
		old = fallback
	}
	return set.newSetting(name, set.settingOf(from, tag), old, f.Type(), f.Pos())
}

func (set *settings) holdsEntries(v value) bool {
	l, isList := v.(*list)
	t, isTable := v.(table)
	return isList && hasFields(element(l.typ)) && len(l.items.all) > 0 || isTable && len(t.entries().items.all) > 0
}

// configuredCollection gives a map, or a list of structs, with the entries that a file has for it. It gives nil if there are none.
func (set *settings) configuredCollection(typ types.Type, from filling, pos token.Pos) value {
	_, isMap := underlying(typ).(*types.Map)
	if !from.readsFiles || !isMap && !hasFields(element(typ)) {
		return nil
	}
	names := slices.Compact(set.deployed.Entries(from.key))
	if names == nil {
		return nil
	}
	items, content := &list{typ: typ}, &entries{}
	for _, name := range names {
		item := from
		item.path, item.key, item.derived = from.path+"."+name, from.key.Child(name), from.derived+name
		v := set.configured(nil, element(typ), item, pos)
		items.items = items.items.push(alt{logic.True, v})
		content.items = content.items.push(entry{when: logic.True, key: set.written(name, pos), value: v, at: pos})
	}
	if isMap {
		return table{typ, set.newCell(content, nil)}
	}
	return items
}
