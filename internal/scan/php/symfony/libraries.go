package symfony

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/contracts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/application"
	"github.com/evcatalog/evcatalog/internal/scan/source"
)

// frameworkPackage matches the vendors whose code is modelled or of no concern, although many of their packages say "contracts".
var frameworkPackage = regexp.MustCompile(`^(symfony|doctrine|psr|illuminate|laravel|api-platform|monolog|twig` +
	`|guzzlehttp|ramsey|sentry|league|aws|google|nelmio|webmozart)/|^[^/]*$`)

// maxVendorFiles keeps a large SDK that a handler merely uses from being read.
const maxVendorFiles = 1500

// libraries gives the packages that an application requires: from the scanned tree, a path repository, or vendor.
func (p *project) libraries(own []string) (libraries []application.Library) {
	for _, dir := range p.manifest.folders() {
		if !source.Within(p.dir, dir) && p.mayLeaveFor(dir) {
			p.Declare(dir)
			libraries = append(libraries, application.Library{
				Contracts: facts.Contracts{Module: p.Relative(dir), From: "scanned"}, Sources: phpFiles(dir, p.List(dir)),
			})
		}
	}
	local, mentions := p.localPackages(), ""
	required := slices.Sorted(maps.Keys(p.manifest.Require))
	for i := 0; i < len(required); i++ {
		name := required[i]
		if frameworkPackage.MatchString(name) || slices.Index(required, name) < i {
			continue
		}
		origin, m := facts.Contracts{Module: name, From: "scanned"}, local[name]
		// What is installed is what runs, unless it is only a link to the working copy.
		if dir, installed := p.Resolve(filepath.Join(p.manifest.dir, "vendor", name)); installed &&
			(m == nil || dir != m.dir && !slices.Contains(p.pathRepositories(), m.dir)) {
			if mentions == "" {
				mentions = p.messengerCode(own)
			}
			if origin.From, origin.Version, m = "vendor", p.lockedVersion(name), readManifest(p.Loader, dir); !p.matters(name, m, mentions) {
				continue
			}
		} else if m == nil {
			if len(p.Contracts) == 0 && contracts.Match(nil, "", name) {
				p.uninstalled = append(p.uninstalled, name)
			}
			continue
		} else if !p.Scanned(m.dir) {
			origin.From = "path repository"
		}
		if sources := phpFiles(m.dir, p.List(m.dir)); origin.From != "vendor" || len(sources) <= maxVendorFiles {
			libraries = append(libraries, application.Library{Contracts: origin, Sources: sources})
			required = append(required, slices.Sorted(maps.Keys(m.Require))...)
		}
	}
	return libraries
}

// mayLeaveFor keeps a manifest from naming a folder that holds the application itself, such as the root of the disk.
func (p *project) mayLeaveFor(dir string) bool { return !source.Within(dir, p.dir) }

func (p *project) pathRepositories() (dirs []string) {
	type repository struct{ Type, URL string }
	var listed []repository
	if named := map[string]repository{}; json.Unmarshal(p.manifest.Repositories, &listed) != nil {
		_ = json.Unmarshal(p.manifest.Repositories, &named) // "packagist.org": false is no repository
		for _, name := range slices.Sorted(maps.Keys(named)) {
			listed = append(listed, named[name])
		}
	}
	for _, r := range listed {
		if r.Type == "path" && !filepath.IsAbs(r.URL) {
			matches, _ := filepath.Glob(filepath.Join(p.manifest.dir, r.URL))
			dirs = append(dirs, slices.DeleteFunc(matches, func(dir string) bool { return !p.mayLeaveFor(dir) })...)
		}
	}
	return dirs
}

// localPackages gives the packages that have a working copy, by name.
func (p *project) localPackages() map[string]*manifest {
	local := map[string]*manifest{}
	for _, dir := range slices.Sorted(maps.Keys(p.packages)) {
		if !slices.Contains(p.others, dir) {
			local[p.packages[dir].Name] = p.packages[dir]
		}
	}
	for _, dir := range p.pathRepositories() {
		p.Declare(dir)
		m := readManifest(p.Loader, dir)
		local[m.Name] = m
	}
	return local
}

// messengerCode joins the configuration and the files that name Messenger.
func (p *project) messengerCode(own []string) string {
	var all strings.Builder
	for _, path := range slices.Concat(p.configFiles(), own) {
		if text := p.Peek(path); strings.Contains(text, "Messenger") || strings.Contains(text, "messenger") || strings.Contains(text, "__invoke") {
			all.WriteString(text)
		}
	}
	return all.String() + "\n"
}

// matters reports whether an installed package may hold messages, keys, handlers or a wrapper.
func (p *project) matters(name string, m *manifest, mentions string) bool {
	if contracts.Match(nil, "", name) || m.Require["symfony/messenger"] != "" {
		return true
	}
	for namespace := range m.Autoload.Namespaces {
		asPath := strings.ReplaceAll(namespace, `\`, "/")
		named := slices.ContainsFunc(p.Contracts, func(pattern string) bool { return strings.HasPrefix(pattern, namespace) })
		if namespace != "" && (named || strings.Contains(mentions, namespace) || contracts.Match(p.Contracts, m.dir, name, asPath)) {
			return true
		}
	}
	return false
}

func (p *project) lockedVersion(name string) string {
	var lock struct {
		Packages []struct{ Name, Version string }
	}
	_ = json.Unmarshal([]byte(p.Peek(filepath.Join(p.manifest.dir, "composer.lock"))), &lock) // the version is only shown
	for _, locked := range lock.Packages {
		if locked.Name == name {
			return locked.Version
		}
	}
	return ""
}

// Packages gives every Composer package in a tree as a library.
func Packages(l *application.Loader) (libraries []application.Library) {
	for _, path := range l.Files {
		if dir := filepath.Dir(path); filepath.Base(path) == "composer.json" && !inTests(l.Relative(path)) {
			origin := facts.Contracts{Module: readManifest(l, dir).Name, From: "scanned"}
			libraries = append(libraries, application.Library{Contracts: origin, Sources: phpFiles(dir, l.Under(dir))})
		}
	}
	return libraries
}
