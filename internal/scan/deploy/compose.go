package deploy

import (
	"cmp"
	"maps"
	"path/filepath"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/evcatalog/evcatalog/internal/base/yamlfile"
)

// composeServices matches a Compose file, whatever it is called.
var composeServices = regexp.MustCompile(`(?m)^["']?services["']?[ \t]*:(?s:.*)\b(image|build|environment|env_file|extends)["']?[ \t]*:`)

// composeFile reads one file.
type composeFile struct {
	*file
	deployments *Deployments
	dir         string
	// project holds the variables of the .env file beside it, which fill its references.
	project variables
}

func (d *Deployments) newComposeFile(f *file) composeFile {
	c := composeFile{file: f, deployments: d, dir: filepath.Dir(f.path), project: variables{}}
	if env := d.fileOrSample(filepath.Join(c.dir, ".env")); env != nil {
		c.project = env.variables()
	}
	maps.Copy(c.project, d.given)
	return c
}

func (d *Deployments) readCompose(f *file) (all []*container) {
	c := d.newComposeFile(f)
	for _, document := range f.documents() {
		services := yamlfile.Child(document, "services")
		yamlfile.Pairs(services, func(name, service *yaml.Node) {
			s := &container{file: f, names: []string{name.Value}, family: c.dir, composed: true}
			environment, mounts := variables{}, map[string]mount{}
			c.readService(s, services, service, environment, mounts, 0)
			s.environment, s.mounts = func(string) variables { return environment }, func(string) map[string]mount { return mounts }
			s.addsOn = s.image == "" && s.context == "" || f.profile != "" || strings.HasSuffix(f.stem, "override")
			all = append(all, s)
		})
	}
	return all
}

func (c composeFile) readService(s *container, services, service *yaml.Node, environment variables, mounts map[string]mount, depth int) {
	const maxExtensions = 8
	if extends := yamlfile.Child(service, "extends"); extends.Kind != 0 && depth < maxExtensions {
		base, among := c, services
		if other := c.deployments.fileAt(filepath.Join(c.dir, yamlfile.Child(extends, "file").Value)); other != nil {
			documents, _ := yamlfile.Parse("", []byte(other.text())) // it is reported where it is read for its own sake
			base, among = c.deployments.newComposeFile(other), cmp.Or(append(documents, &yaml.Node{})...)
			among = yamlfile.Child(among, "services")
		}
		base.readService(s, among, yamlfile.Child(among, extends.Value+yamlfile.Child(extends, "service").Value), environment, mounts, depth+1)
	}
	s.image = cmp.Or(c.expand(yamlfile.Child(service, "image").Value), s.image)
	if name := yamlfile.Child(service, "container_name").Value; name != "" {
		s.names = append(s.names, c.expand(name))
	}
	c.readBuild(s, yamlfile.Child(service, "build"))
	for _, key := range []string{"entrypoint", "command"} {
		for _, word := range items(yamlfile.Child(service, key)) {
			s.command = append(s.command, commandWords(c.value(c.expand(word.Value), word.Line))...)
		}
	}
	for _, item := range items(yamlfile.Child(service, "env_file")) {
		if env := c.deployments.fileOrSample(filepath.Join(c.dir, c.expand(item.Value+yamlfile.Child(item, "path").Value))); env != nil {
			env.loaded.Store(true)
			maps.Copy(environment, env.variables())
		}
	}
	c.readEnvironment(yamlfile.Child(service, "environment"), environment)
	for _, volume := range items(yamlfile.Child(service, "volumes")) {
		host, target, _ := strings.Cut(c.expand(volume.Value), ":")
		host, target = host+yamlfile.Child(volume, "source").Value, strings.Split(target, ":")[0]+yamlfile.Child(volume, "target").Value
		if strings.HasPrefix(host, ".") {
			mounts[target] = mount{c.deployments.fileOrSample(filepath.Join(c.dir, host)), filepath.Join(c.dir, host)}
		}
	}
}

func (c composeFile) readBuild(s *container, build *yaml.Node) {
	if build.Kind == 0 {
		return
	}
	s.context = filepath.Join(c.dir, c.expand(build.Value+yamlfile.Child(build, "context").Value))
	s.dockerfile = c.deployments.fileAt(filepath.Join(s.context, cmp.Or(c.expand(yamlfile.Child(build, "dockerfile").Value), "Dockerfile")))
	arguments := variables{"target": {Text: yamlfile.Child(build, "target").Value}}
	c.readEnvironment(yamlfile.Child(build, "args"), arguments)
	for _, v := range arguments {
		s.buildArguments = append(s.buildArguments, v.Text)
	}
}

// readEnvironment takes a mapping, or a list of NAME=value. A name alone is passed on from the project's variables.
func (c composeFile) readEnvironment(n *yaml.Node, into variables) {
	set := func(name, text string, line int, passedOn bool) {
		if passedOn {
			text = "${" + name + "}"
		}
		v := c.value("", line)
		v.Text = Expand(text, func(name string) (string, bool) {
			from, set := c.project[name]
			if v.Trust = max(v.Trust, from.Trust); set && from.Text != "" && reference.FindString(text) == text {
				v.At = from.At
			}
			return from.Text, set
		})
		if v.Text != "" && reference.FindString(v.Text) != v.Text { // or else the shell is to set it
			into[name] = v
		}
	}
	yamlfile.Pairs(n, func(name, value *yaml.Node) { set(name.Value, value.Value, name.Line, yamlfile.IsNull(value)) })
	for i := 0; n.Kind == yaml.SequenceNode && i < len(n.Content); i++ {
		name, text, hasValue := strings.Cut(yamlfile.Resolve(n.Content[i]).Value, "=")
		set(name, text, n.Content[i].Line, !hasValue)
	}
}

func (c composeFile) expand(text string) string {
	return Expand(text, c.project.lookup)
}

// items takes one value for a list of one.
func items(n *yaml.Node) (all []*yaml.Node) {
	if n.Kind == yaml.ScalarNode {
		return []*yaml.Node{n}
	}
	for i := 0; n.Kind == yaml.SequenceNode && i < len(n.Content); i++ {
		all = append(all, yamlfile.Resolve(n.Content[i]))
	}
	return all
}
