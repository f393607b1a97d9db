package graph

import (
	"cmp"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// namer says which names with run-time parts are one. Templates with one shape are, as two services rarely call
// a part the same. A name of which nothing is known equals only itself, however it is spelled.
type namer struct {
	byShape map[string]string
	// user holds the service that uses each unknown exchange, or "" if several have one of that spelling.
	user map[string]string
}

func newNamer(services []facts.Service) namer {
	n := namer{byShape: map[string]string{}, user: map[string]string{}}
	for _, s := range services {
		for _, name := range exchangeNames(s) {
			if user, used := n.user[name]; used && user != s.Name {
				n.user[name] = ""
			} else {
				n.user[name] = s.Name
			}
		}
	}
	return n
}

func (n namer) queue(service string, name facts.Name) string {
	if name.Unresolved() || name.IsFresh() {
		return service + "/" + name.Text
	}
	return n.shared(name)
}

func (n namer) exchange(service string, name facts.Name) string {
	if name.Unresolved() && n.user[name.Text] != service {
		return service + "/" + name.Text
	}
	return n.shared(name)
}

func (n namer) shared(name facts.Name) string {
	if !name.Template || name.Unresolved() {
		return name.Text
	}
	n.byShape[name.Shape()] = cmp.Or(n.byShape[name.Shape()], name.Text)
	return n.byShape[name.Shape()]
}
