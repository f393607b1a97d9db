package facts

import (
	"slices"
)

// Linkage is what it takes to join a scan with those of other repositories.
type Linkage struct {
	Candidates Candidates `json:"candidates,omitzero"`
	// ContractsNamed holds the patterns for the contracts that matched something.
	ContractsNamed []string `json:"contractsNamed,omitempty"`
	// Modules are the scanned ones.
	Modules []Module `json:"modules,omitempty"`
	// Sources are the files that were read and that another repository could import.
	Sources []Source `json:"sources,omitempty"`
	// Unread are the imports, of the same owner or of contracts, whose source was not at hand.
	Unread []Unread `json:"unread,omitempty"`
}

// Module is a unit of code that goes by one name in every checkout.
type Module struct {
	Path string `json:"path"`
	// At has its folder.
	At Position `json:"at"`
}

// Source is a file of a package.
type Source struct {
	At        Position `json:"at"`
	Module    string   `json:"module"`
	Package   string   `json:"package"`
	Contracts bool     `json:"contracts,omitempty"`
	// Copy is set where the file is kept in another repository, and Cached where At is then no path.
	Copy   bool `json:"copy,omitempty"`
	Cached bool `json:"cached,omitempty"`
	// Digest tells whether two copies have the same lines.
	Digest string `json:"digest,omitempty"`
	// OnDisk is the absolute path.
	OnDisk string `json:"-"`
}

// Unread is an imported package that was not found.
type Unread struct {
	Package string `json:"package"`
	// At is a file of the package that imports it.
	At Position `json:"at"`
	// Needed is set where that package is part of a program that uses a client library.
	Needed bool `json:"needed,omitempty"`
	// Contracts is set where its path says that it holds the owner's contracts.
	Contracts bool `json:"contracts,omitempty"`
}

// RenameMentions changes the names by which directives and contracts refer to services.
// A service that has no new name is gone, and so is a directive that was only for such.
func (f *Facts) RenameMentions(newName map[string]string) {
	rename := func(names []string) (renamed []string) {
		for _, name := range names {
			if kept := newName[name]; kept != "" {
				renamed = append(renamed, kept)
			}
		}
		slices.Sort(renamed)
		return slices.Compact(renamed)
	}
	var directives []Directive
	for _, d := range f.Directives {
		if kept := rename(d.Services); len(kept) > 0 || len(d.Services) == 0 {
			d.Services = kept
			directives = append(directives, d)
		}
	}
	f.Directives, f.Contracts = directives, slices.Clone(f.Contracts)
	for i := range f.Contracts {
		f.Contracts[i].Services = rename(f.Contracts[i].Services)
	}
}
