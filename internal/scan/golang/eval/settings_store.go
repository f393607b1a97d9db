package eval

import (
	"go/types"
	"path"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/deploy"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// store is how a library that keeps settings by key, as Viper and koanf do, has been set up.
// A program seldom has two that differ, so one state serves for all.
type store struct {
	// fileName has no extension, and is looked for in the folders.
	fileName string
	folders  []string
	// readsVariables is set once every key may also come from the environment, under the prefix.
	readsVariables, nestsVariables bool
	prefix                         string
	// variables holds those that are bound to one key each, by the key in lower case.
	variables map[string]string
}

// callStore follows the set-up of a store. It gives nil for any other call, and for one that also fills an argument.
func (set *settings) callStore(t target, c *call) value {
	name, s := set.firstLiteral(c.arg(0)), &set.store
	switch t.name {
	case "SetConfigName":
		s.fileName = set.pathPattern(c.arg(0))
	case "AddConfigPath":
		s.folders = append(s.folders, set.pathPattern(c.arg(0)))
	case "ReadInConfig", "MergeInConfig":
		var paths []string
		for _, folder := range append(s.folders, ".") {
			paths = append(paths, path.Join(folder, s.fileName))
		}
		if s.fileName == "" || !set.deployed.Load(paths...) && strings.Trim(s.fileName, "*") == "" {
			set.deployed.LoadAny()
		}
	case "ReadConfig", "MergeConfig": // from a reader, so only the program's own name says which file that is
		if t.pkg == "github.com/spf13/viper" && (s.prefix == "" || !set.deployed.Load(strings.ToLower(s.prefix))) {
			set.deployed.LoadAny()
		}
	case "AutomaticEnv":
		s.readsVariables = true
	case "SetEnvKeyReplacer", "EnvKeyReplacer":
		s.nestsVariables = true
	case "SetEnvPrefix":
		s.prefix = name
	case "BindEnv", "MustBindEnv":
		if s.variables[strings.ToLower(name)] = set.firstLiteral(c.arg(1)); len(c.args) == 1 {
			s.variables[strings.ToLower(name)] = strings.ToUpper(strings.TrimPrefix(s.prefix+"_"+strings.ReplaceAll(name, ".", "_"), "_"))
		}
	case "Provider", "ProviderWithValue":
		if strings.Contains(t.pkg, "/env") {
			s.readsVariables, s.nestsVariables, s.prefix = true, true, name
		}
	case "Load", "Overload":
		if len(c.args) == 0 && strings.HasSuffix(t.pkg, "env") {
			set.deployed.Load(".env")
		}
	case "Sub", "Cut", "Section":
		return set.section(t, name, c)
	case "Key":
		return set.newSetting(name, set.keyIn(t, name), nil, types.Typ[types.String], c.pos)
	}
	return nil
}

func isSetting(v value) bool {
	t, isText := v.(*text)
	u, isUnknown := v.(*unknown)
	return isText && len(t.defaults) > 0 || isUnknown && u.kind == setting
}

// section gives a store whose keys start with a name.
func (set *settings) section(t target, name string, c *call) value {
	if outer, within := literal(t.holds); within {
		name = outer + "." + name
	}
	return &unknown{kind: result, pkg: t.pkg, name: t.name, pos: c.pos, holds: plainText(strings.Trim(name, ".")), variable: set.space.NewVar(nil)}
}

// keyIn says where a library looks for the setting that a call names.
func (set *settings) keyIn(t target, name string) deploy.Setting {
	if !lexicon.KeyedSettingsPackage.Has(t.pkg) {
		return deploy.Setting{Flag: name, Variable: set.variableFor(name, name), Key: deploy.KeyOf(name)}
	}
	if section, within := literal(t.holds); within && section != "" {
		name = section + "." + name
	}
	return deploy.Setting{Flag: name, Variable: set.variableFor(name, ""), Derived: set.store.derived(name), Key: deploy.KeyOf(name)}
}

func (set *settings) variableFor(key, otherwise string) string {
	if bound := set.store.variables[strings.ToLower(key)]; bound != "" {
		return bound
	}
	return otherwise
}

// derived gives the variable that a store makes from a key, or "".
func (s *store) derived(key string) string {
	if !s.readsVariables || !s.nestsVariables && strings.ContainsAny(key, ".-") {
		return ""
	}
	return s.prefix + key
}

func typeAskedFor(getter string) types.Type {
	if strings.HasSuffix(getter, "Strings") || strings.HasSuffix(getter, "Slice") {
		return types.NewSlice(types.Typ[types.String])
	}
	return nil
}

// pathPattern gives a path with a * for each run-time part. Of several it takes the last, which is the one that the code falls back on.
func (set *settings) pathPattern(v value) string {
	alts := alternativesOf(set.narrow(v))
	for i := len(alts) - 1; i >= 0; i-- {
		if t, ok := alts[i].value.(*text); ok && len(t.parts) > 0 {
			return strings.ReplaceAll(t.name().Shape(), facts.Hole, "*")
		}
	}
	return "*"
}

// noteFiles loads the files of settings that a call without source names, and reports whether it found one.
func (set *settings) noteFiles(t target, c *call) (found bool) {
	opens := t.pkg == "os" || t.pkg == "io/ioutil" || lexicon.SettingsPackage.Has(t.pkg) || lexicon.SettingsFormat.Has(t.pkg)
	if !opens || set.message != nil || lexicon.WritingFile.Has(t.name) {
		return false
	}
	for _, arg := range set.spreadOut(c) {
		if name := set.pathPattern(arg); set.deployed.NamesFile(name) {
			found = set.deployed.Load(name) || found
		}
	}
	return found
}
