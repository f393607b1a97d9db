package snapshot

import (
	"strings"
	"testing"

	"github.com/evcatalog/evcatalog/internal/repo/forge"
)

// checkoutOf reads "REMOTE-OR-FOLDER FIRST-COMMIT MODULE...", with - for a shallow clone.
func checkoutOf(description string) *Repository {
	words := strings.Fields(description)
	remote := forge.ParseRemote(words[0])
	r := &Repository{
		Name: words[0], Site: remote.Site, Remote: remote.Path, FirstCommit: strings.Trim(words[1], "-"), Modules: words[2:], Folders: []string{"."}, Root: ".",
	}
	if name, named := strings.CutPrefix(words[0], "named="); named {
		r.Name, r.Named = name, true
	} else if remote.Path != "" {
		r.Name = remote.Path
	}
	return r
}

func TestWhichCheckoutsAreOneRepository(t *testing.T) {
	for _, c := range []struct {
		why, scanned, stored string
		same                 bool
	}{
		{"ssh and https", "git@github.com:Acme/Shop.git -", "https://user:token@github.com/acme/shop -", true},
		{"ports", "ssh://git@git.acme.test:2222/shop/api.git -", "https://git.acme.test:8443/shop/api -", true},
		{"a shallow fork", "https://github.com/me/shop - acme.test/shop", "https://github.com/acme/shop 1 acme.test/shop", true},
		{"a fork with no module", "https://github.com/me/shop 1", "https://github.com/acme/shop 1", true},
		{"one name in two groups", "https://gitlab.com/orders/api - acme.test/orders", "https://gitlab.com/billing/api - acme.test/billing", false},
		{"the same, with one careless module", "https://gitlab.com/orders/api 1 api", "https://gitlab.com/billing/api 2 api", false},
		{"the same, shallow", "https://gitlab.com/orders/api - app", "https://gitlab.com/billing/api - app", false},
		{"made from one template", "https://github.com/acme/orders 1 acme.test/template", "https://github.com/acme/billing 1 acme.test/template", false},
		{"one path on two hosts", "https://github.com/acme/api - acme.test/a", "https://gitlab.com/acme/api - acme.test/b", false},
		{"no remote, another folder", "pull-17 - acme.test/shop", "https://github.com/acme/shop 1 acme.test/shop", true},
		{"no remote, a plain module", "pull-17 1 app", "shop 1 app", true},
		{"no remote, no module", "pull-17 1", "shop 1", true},
		{"two plain modules", "orders 1 app", "billing 2 app", false},
		{"one folder name in every job", "workspace - acme.test/orders", "workspace - acme.test/billing", false},
		{"each with a copy of the contracts", "a - acme.test/a acme.test/contracts", "b - acme.test/b acme.test/contracts", false},
		{"a new module", "pull-17 - acme.test/a acme.test/b acme.test/c", "mono - acme.test/a acme.test/b", true},
		{"one module of many", "a - acme.test/a", "mono - acme.test/a acme.test/b acme.test/c", false},
		{"named alike", "named=shop 1 a.test/a", "named=Shop 2 a.test/b", true},
		{"named apart", "named=a 1 acme.test/shop", "named=b 1 acme.test/shop", false},
	} {
		scanned := &Snapshot{Repositories: []*Repository{checkoutOf(c.scanned)}}
		_, replaced, err := settle([]*Snapshot{scanned, {Repositories: []*Repository{checkoutOf(c.stored)}, file: "stored.json"}})
		if same := len(replaced) > 0; err != nil || same != c.same {
			t.Errorf("%s: one repository is %v, want %v (%v)", c.why, same, c.same, err)
		}
	}
}
