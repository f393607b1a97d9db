package symfony

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/evcatalog/evcatalog/internal/base/yamlfile"
	"github.com/evcatalog/evcatalog/internal/scan/source"
)

var (
	composeFile    = regexp.MustCompile(`^(docker-)?compose(\.prod\w*)?\.ya?ml$`)
	deploymentFile = regexp.MustCompile(`(?i)\.(ya?ml|conf|ini|sh|service|toml|tf|tpl|j2|mk|md)$|^(Makefile|Procfile` +
		`|Dockerfile.*|crontab|composer\.json|.*entrypoint.*)$`)
	processSearch  = regexp.MustCompile(`grep|kill`)
	consumeCommand = regexp.MustCompile(`messenger:consume(?:-messages)?\b((?:\\\n|["']?,?[ \t]*\n\s*(?:- |["'])|[^\n;&|>#` + "`" + `])*)`)
)

// composeServices visits the services of Compose files that build or mount the application.
func (p *project) composeServices(visit func(dir, name string, service *yaml.Node)) {
	for _, path := range p.Files {
		if !composeFile.MatchString(filepath.Base(path)) {
			continue
		}
		dir := filepath.Dir(path)
		documents, _ := yamlfile.Parse(path, []byte(p.Peek(path))) // a file of another tool is no concern of this check
		for _, document := range documents {
			yamlfile.Pairs(yamlfile.Child(document, "services"), func(name, service *yaml.Node) {
				if p.runs(dir, service) {
					visit(dir, name.Value, service)
				}
			})
		}
	}
}

func (p *project) runs(dir string, service *yaml.Node) bool {
	build := yamlfile.Child(service, "build")
	context := build.Value + yamlfile.Child(build, "context").Value
	places := []string{context}
	if dockerfile := yamlfile.Child(build, "dockerfile").Value; dockerfile != "" {
		places = append(places, filepath.Join(context, filepath.Dir(dockerfile)))
	}
	for _, volume := range yamlfile.Child(service, "volumes").Content {
		host, _, _ := strings.Cut(volume.Value+yamlfile.Child(volume, "source").Value, ":")
		if strings.HasPrefix(host, ".") {
			places = append(places, host)
		}
	}
	return slices.ContainsFunc(places, func(place string) bool { return place != "" && p.holds(filepath.Join(dir, place)) })
}

// holds reports whether a path is in this application's folder, and in no other's within it.
func (p *project) holds(path string) bool {
	return source.Within(p.dir, path) && !slices.ContainsFunc(p.others, func(other string) bool {
		return len(other) > len(p.dir) && source.Within(other, path)
	})
}

// deployment finds an application's workers, once.
type deployment struct {
	*project
	found []worker
	done  bool
}

func (d *deployment) workers() []worker {
	if d.done {
		return d.found
	}
	d.done = true
	mentions := `(^|[^\w-])` + regexp.QuoteMeta(filepath.Base(d.dir)) + `($|[^\w-])`
	d.composeServices(func(_, name string, service *yaml.Node) {
		mentions += `|\b(exec|run)( +-\S+( +\w+=\S*)?)* +` + regexp.QuoteMeta(name) + ` `
		for _, key := range []string{"command", "entrypoint"} {
			command := yamlfile.Child(service, key)
			line := command.Value
			for _, word := range command.Content {
				line += " " + word.Value
			}
			d.search(strings.ReplaceAll(line, "\n", " "), false, func(string) bool { return true })
		}
	})
	files := slices.Clone(d.Files)
	for _, dir := range d.Hidden {
		if name := filepath.Base(dir); d.holds(dir) && !slices.Contains([]string{".git", ".idea", ".cache", ".github"}, name) {
			files = append(files, d.List(dir)...)
		}
	}
	named := regexp.MustCompile(strings.ToValidUTF8(mentions, ""))
	for _, path := range files {
		if name := filepath.Base(path); deploymentFile.MatchString(name) && !composeFile.MatchString(name) {
			// Outside the application's folder, a command is its own only if it says so: transports' names repeat.
			d.search(d.Peek(path), strings.EqualFold(filepath.Ext(name), ".md"), func(before string) bool {
				return d.holds(path) || named.MatchString(before+" "+d.Relative(path))
			})
		}
	}
	return d.found
}

func (d *deployment) search(text string, documented bool, isOwn func(before string) bool) {
	if !strings.Contains(text, "messenger:consume") {
		return
	}
	for _, match := range consumeCommand.FindAllStringSubmatchIndex(text, -1) {
		before := text[strings.LastIndexByte(text[:match[0]], '\n')+1 : match[0]]
		if !isOwn(before) {
			continue
		}
		w := readWorker(text[match[2]:match[3]], documented || commentLine.MatchString(before))
		// Scripts also name the bare command to look for its process.
		w.documented = w.documented || w.receivers == nil && !w.all && (!strings.Contains(before, "console") || processSearch.MatchString(before))
		d.found = append(d.found, w)
	}
}
