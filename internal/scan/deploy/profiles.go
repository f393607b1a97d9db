package deploy

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// ProfileName gives "production" and "prod" one spelling.
func ProfileName(word string) string {
	return cmp.Or(lexicon.Environment(strings.ToLower(word)), strings.ToLower(word))
}

// profileNamed gives the profile that a word of a path stands for, or "". The one that the user chose may be any word.
func (d *Deployments) profileNamed(word string) string {
	if strings.EqualFold(word, d.Profile) {
		return ProfileName(word)
	}
	return lexicon.Environment(word)
}

// profileOfFolder goes by whole names, as "local-storage" may well be a service.
func (d *Deployments) profileOfFolder(dir string) (profile string) {
	folders := strings.Split(dir, "/")
	for i, folder := range folders {
		switch words := lexicon.Words(folder); {
		case profile == lexicon.TestProfile, len(words) == 0:
		case i > 0 && lexicon.Overlays.Has(folders[i-1]) && !slices.Contains([]string{"base", "common", "default"}, folder):
			profile = ProfileName(folder)
		case len(words) == 1 || words[0] == "dev" || words[0] == "test":
			profile = cmp.Or(d.profileNamed(words[0]), profile)
		}
	}
	return profile
}

// choose gives the profile to read among those that a program's files are for. "" is that of the files for all.
func (d *Deployments) choose(available []string) string {
	if d.Profile != "" {
		return ProfileName(d.Profile)
	}
	for _, profile := range []string{"prod", "", "preprod", "staging"} {
		if slices.Contains(available, profile) {
			return profile
		}
	}
	for _, profile := range slices.Sorted(slices.Values(available)) {
		if profile != lexicon.TestProfile {
			return profile
		}
	}
	return ""
}

// NoteProfiles is for a framework that has profiles of its own. Differing holds those that would give other names.
func (d *Deployments) NoteProfiles(known, read, differing []string) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	note := func(into map[string]bool, profiles []string) {
		for _, profile := range profiles {
			if profile != "" {
				into[ProfileName(profile)] = true
			}
		}
	}
	note(d.profilesKnown, known)
	note(d.profilesRead, read)
	note(d.profilesDiffering, slices.DeleteFunc(slices.Clone(differing), func(name string) bool { return ProfileName(name) == lexicon.TestProfile }))
}

// Profiles says which were read, once every program has been. It refuses a chosen one that no file is for.
func (d *Deployments) Profiles() (facts.Profiles, error) {
	found := facts.Profiles{Read: slices.Sorted(maps.Keys(d.profilesRead)), Others: slices.Sorted(maps.Keys(d.profilesDiffering))}
	if d.Profile == "" {
		found.Read = slices.DeleteFunc(found.Read, func(name string) bool { return name == lexicon.TestProfile })
		return found, nil
	}
	for _, f := range d.files() {
		d.profilesKnown[f.profile] = true
	}
	if delete(d.profilesKnown, ""); d.profilesKnown[ProfileName(d.Profile)] {
		found.Read = []string{ProfileName(d.Profile)}
		return found, nil
	}
	if len(d.profilesKnown) == 0 {
		return found, fmt.Errorf("no file is for the profile %q, nor for any other: leave out --profile", d.Profile)
	}
	return found, fmt.Errorf("no file is for the profile %q: choose one of %q", d.Profile, slices.Sorted(maps.Keys(d.profilesKnown)))
}
