package deploy

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/source"
)

// NamesFile reports whether a path is that of a .env file or of a file of settings.
func (e *Environment) NamesFile(name string) bool {
	if !strings.Contains(name, ".") || strings.ContainsAny(name, " \n:") {
		return false
	}
	f := e.deployments.parseName(path.Base(name)).format
	return f != notSettings && f != dockerfileFormat
}

// Load reads the file that the program names by one of the paths. A * in one is a run-time part, and the extension may be left out.
// It reports whether there is such a file.
func (e *Environment) Load(paths ...string) bool {
	e.loads = append(e.loads, func(other *Environment) { other.Load(paths...) })
	for _, name := range paths {
		if mounted := e.mounted(name); mounted != nil {
			e.use(mounted, Deployed)
			return true
		}
	}
	for _, name := range paths {
		if found := e.nearest(name); found != nil {
			e.use(found, Deployed)
			return true
		}
	}
	return false
}

// LoadAny is for a program that loads settings from a path that is not known: the one file that its container
// is given, or else one beside it with a usual name.
func (e *Environment) LoadAny() {
	e.loads = append(e.loads, (*Environment).LoadAny)
	if len(e.settings) > 0 {
		return
	}
	var given []*file
	for _, word := range e.command {
		if name := word.Text[strings.LastIndex(word.Text, "=")+1:]; e.NamesFile(name) && e.Load(name) {
			return
		}
	}
	for _, target := range slices.Sorted(maps.Keys(e.mounts)) {
		if f := e.mounts[target].file; f != nil && f.format >= yamlFormat && lexicon.SettingsFile.Has(e.deployments.parseName(path.Base(target)).stem) {
			given = append(given, f)
		}
	}
	if len(given) == 1 {
		e.use(given[0], Deployed)
		return
	}
	for _, name := range append([]string{strings.Join(e.name, "-")}, lexicon.UsualSettingsFiles...) {
		if found := e.nearest(name); found != nil {
			e.use(found, Suggested)
			return
		}
	}
}

func (e *Environment) use(f *file, trust Trust) {
	if trust != Suggested {
		f.loaded.Store(true)
	}
	if f.format == dotenvFormat { // a variable that is set stays as it is
		loaded := f.variables()
		maps.Copy(loaded, e.dotenv)
		e.dotenv = loaded
	}
	e.settings = append(e.settings, loadedFile{f, trust})
}

// mounted gives the file that the container has under that name, or nil. Its working folder is not known, so only the name counts.
func (e *Environment) mounted(name string) *file {
	wanted := e.deployments.parseWanted(name)
	for _, target := range slices.Sorted(maps.Keys(e.mounts)) {
		m := e.mounts[target]
		if m.file != nil && wanted.fits(e.deployments.parseName(path.Base(target))) {
			return m.file
		}
		if rest, below := strings.CutPrefix(path.Join("/", name), path.Clean(target)+"/"); below && m.dir != "" && m.file == nil {
			if f := e.deployments.fileOrSample(filepath.Join(m.dir, rest)); f != nil {
				return f
			}
		}
	}
	return nil
}

// parseWanted reads the name by which a program asks for a file. Its format is notSettings if any will do.
func (d *Deployments) parseWanted(name string) fileName {
	base := strings.ReplaceAll(path.Base(name), "*", "")
	if wanted := d.parseName(base); wanted.format != notSettings {
		return wanted
	}
	wanted := d.parseName(base + ".yaml")
	wanted.format = notSettings
	return wanted
}

func (wanted fileName) fits(f fileName) bool {
	return f.stem == wanted.stem && (f.format == wanted.format || wanted.format == notSettings && f.format != dockerfileFormat && f.stem != "")
}

// nearest gives the file with a name that is most surely the program's, or nil. Where the name is
// that of one environment or has a run-time part, it takes the profile's. A sample stands in for a file that is not checked in.
func (e *Environment) nearest(name string) *file {
	if e.deployments.NoDiscover {
		return nil
	}
	wanted := e.deployments.parseWanted(name)
	var best []*file
	score := 0
	for _, f := range e.deployments.files() {
		if !wanted.fits(f.fileName) {
			continue
		}
		if own := e.claimTo(f, path.Dir(name)); own > score {
			best, score = []*file{f}, own
		} else if own == score && own > 0 {
			best = append(best, f)
		}
	}
	varies := wanted.profile != "" || strings.Contains(path.Base(name), "*")
	var available []string
	for _, f := range best {
		if varies {
			available = append(available, f.profile)
		}
	}
	e.fileProfiles = append(e.fileProfiles, available...)
	preferred := []string{"", e.profile, e.deployments.choose(available)}
	if varies {
		preferred = slices.DeleteFunc([]string{e.profile, wanted.profile, e.deployments.choose(available)}, func(p string) bool { return p == "" })
	} else if e.deployments.Profile != "" {
		preferred[0], preferred[1] = e.profile, ""
	}
	for _, sample := range []bool{false, true} {
		for _, profile := range append(preferred, "") {
			if i := slices.IndexFunc(best, func(f *file) bool { return f.profile == profile && f.sample == sample }); i >= 0 {
				return best[i]
			}
		}
	}
	return nil
}

// claimTo says how surely a file is the program's, or gives 0. It must lie in a folder around the program, apart from
// the folders that the code names, those that are named after the program, and those that only hold settings.
func (e *Environment) claimTo(f *file, namedDir string) int {
	const forName, perDepth, perNamed, plain = 1_000_000, 1_000, 50, 25
	named, dir, claim := strings.Split(namedDir, "/"), filepath.Dir(f.path), plain
	for ; !source.Within(dir, e.Dir); dir = filepath.Dir(dir) {
		switch folder := filepath.Base(dir); {
		case len(named) > 0 && folder == named[len(named)-1]:
			claim, named = claim+perNamed, named[:len(named)-1]
		case len(e.name) > 0 && slices.Equal(bareWords(folder), e.name):
			claim += forName
		case e.deployments.profileOfFolder(folder) != "":
		case lexicon.SettingsFolder.Has(folder):
			claim--
		default:
			return 0
		}
	}
	// Above its own module lie the files of others, unless the code or their folder says otherwise.
	if f.format != dotenvFormat && !source.Within(e.Root, dir) && claim <= plain {
		return 0
	}
	return claim + perDepth*strings.Count(dir, string(filepath.Separator))
}
