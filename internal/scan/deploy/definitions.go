package deploy

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

var (
	definitionsName = regexp.MustCompile(`defin|defs|rabbit|broker|topology|amqp|rmq`)
	// definitionsList matches a list with something in it: an export that holds only users says nothing of routing.
	copiesAll       = regexp.MustCompile(`(?im)^(COPY|ADD)\s+(--\S+\s+)*(\S*\*(\.json)?|\.|\S+/)\s`)
	definitionsList = regexp.MustCompile(`"(queues|exchanges|bindings)"\s*:\s*\[\s*\{[^}]*"vhost"`)
)

// Definitions gives the paths of the broker's definitions: those that a deployment loads, or else the only file outside tests and examples.
func (d *Deployments) Definitions() (paths []string) {
	if d.NoDiscover {
		return nil
	}
	var all, loaded []*file
	for _, f := range d.files() {
		if f.format == jsonFormat && definitionsName.MatchString(strings.ToLower(f.shown)) && definitionsList.MatchString(f.text()) {
			all = append(all, f)
		}
	}
	if all == nil {
		return nil
	}
	loadedBy := map[string][]*file{}
	for _, c := range d.containers() {
		for _, f := range all {
			if profile := c.profile; c.loads(f) && !slices.Contains(loadedBy[profile], f) {
				loadedBy[profile] = append(loadedBy[profile], f)
			}
		}
	}
	if loaded = loadedBy[d.choose(slices.Collect(maps.Keys(loadedBy)))]; loaded == nil {
		loaded = loadedBy[""]
	}
	if all = slices.DeleteFunc(all, func(f *file) bool { return f.profile == lexicon.TestProfile || f.sample }); loaded == nil && len(all) == 1 {
		loaded = all
	}
	for _, f := range loaded {
		paths = append(paths, f.path)
	}
	return paths
}

// loads reports whether a container is a broker that is given a file.
func (c *container) loads(f *file) bool {
	if c.format == dockerfileFormat {
		name := path.Base(f.shown)
		copied := strings.Contains(c.text(), name) || strings.HasPrefix(name, "definitions") && copiesAll.MatchString(c.text())
		return strings.Contains(c.baseImages(), "rabbitmq") && copied && strings.HasPrefix(f.path, c.family)
	}
	if !strings.Contains(c.image+c.names[0], "rabbit") {
		return false
	}
	for _, m := range c.mounts(c.profile) {
		if m.file == f || m.dir != "" && m.dir == path.Dir(f.path) {
			return true
		}
	}
	return false
}
