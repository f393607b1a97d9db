package deploy

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/parallel"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// container is what one file says of how a program is started: a service of Compose, a container of Kubernetes, or a Dockerfile.
type container struct {
	*file
	// names holds its own first. With family, that is the same in each file that adds to it.
	names  []string
	family string
	image  string
	// context is the folder that it is built from, and buildArguments the values that choose what is built.
	context        string
	dockerfile     *file
	buildArguments []string
	command        []Value
	// environment gives its variables and mounts the files that it sees, by their place in it. Both may depend on the profile.
	environment func(profile string) variables
	mounts      func(profile string) map[string]mount
	// otherProfiles may give those of the files that it takes values from. It may be nil.
	otherProfiles func() []string
	// addsOn is set for one that only changes what another file says.
	addsOn bool
	// composed is set for a service of Compose.
	composed bool
}

// mount is a file, or a folder of the repository, that a container sees.
type mount struct {
	file *file
	dir  string
}

func (d *Deployments) findContainers() (all []*container) {
	files := d.files()
	found, cluster := make([][]*container, len(files)), &cluster{Deployments: d}
	parallel.Each(len(files), func(i int) {
		switch f := files[i]; {
		case f.format == dockerfileFormat:
			found[i] = []*container{readDockerfile(f)}
		case f.format != yamlFormat:
		case kubernetesKind.MatchString(f.text()):
			found[i] = cluster.read(f)
		case composeServices.MatchString(f.text()):
			found[i] = d.readCompose(f)
		}
	})
	all = slices.Concat(found...)
	// One image is often built once, and run by several services.
	built := map[string]*container{}
	for _, c := range slices.Backward(all) {
		if c.context != "" && c.image != "" {
			built[c.image] = c
		}
	}
	for _, c := range all {
		if builder := built[c.image]; builder != nil && c.context == "" {
			c.context, c.dockerfile, c.buildArguments = builder.context, builder.dockerfile, builder.buildArguments
		}
	}
	return all
}

// imageName gives "orders" for registry.example.com/shop/orders:1.2.
func (c *container) imageName() string {
	name, _, _ := strings.Cut(path.Base(c.image), "@")
	name, _, _ = strings.Cut(name, ":")
	return name
}

// instance is one way in which a program is started: a container, with those that add to it.
type instance struct {
	variables variables
	mounts    map[string]mount
	command   []Value
}

// instances gives those of a profile. Where the program has no container in it, any other is only a suggestion.
func (p *Deployable) instances(profile string) (all []instance) {
	inProfile := func(c *container) bool { return c.profile == "" || c.profile == profile }
	var images, started []*container
	for _, c := range p.containers {
		if c.format != dockerfileFormat {
			started = append(started, c)
		} else if inProfile(c) {
			images = append(images, c)
		}
	}
	trust := Deployed
	if slices.ContainsFunc(started, inProfile) {
		started = slices.DeleteFunc(started, func(c *container) bool { return !inProfile(c) })
	} else {
		trust = Suggested
	}
	for _, layers := range layered(started) {
		i := newInstance(images, layers[0].dockerfile, profile)
		for _, c := range layers {
			if i.add(c, cmp.Or(c.profile, profile), max(trust, p.doubt[c])); c.profile == lexicon.TestProfile && profile == c.profile {
				i.trust()
			}
		}
		all = append(all, i)
	}
	if all == nil {
		all = []instance{newInstance(images, nil, profile)}
	}
	return all
}

// layered puts each container that adds on after those that it adds to.
func layered(containers []*container) (stacks [][]*container) {
	for _, c := range containers {
		if !c.addsOn {
			stacks = append(stacks, []*container{c})
		}
	}
	for _, c := range slices.SortedStableFunc(slices.Values(containers), func(a, b *container) int { return cmp.Compare(a.profile, b.profile) }) {
		alone := c.addsOn
		for i, stack := range stacks {
			if c.addsOn && stack[0].family == c.family && stack[0].names[0] == c.names[0] && (stack[0].profile == "" || stack[0].profile == c.profile) {
				stacks[i], alone = append(stack, c), false
			}
		}
		if alone {
			stacks = append(stacks, []*container{c})
		}
	}
	return stacks
}

// newInstance starts from what the image says: the one that is named, or else the program's only one.
func newInstance(images []*container, named *file, profile string) instance {
	i := instance{variables: variables{}, mounts: map[string]mount{}}
	if named != nil {
		images = []*container{readDockerfile(named)}
	} else if own := slices.DeleteFunc(slices.Clone(images), func(c *container) bool { return c.profile != profile }); len(own) > 0 {
		images = own
	}
	if len(images) == 1 {
		i.add(images[0], profile, Deployed)
	}
	return i
}

func (i *instance) add(c *container, profile string, trust Trust) {
	for name, v := range c.environment(profile) {
		if v.Trust = max(v.Trust, trust); v.Text != "" {
			i.variables[name] = v
		}
	}
	if c.mounts != nil {
		maps.Copy(i.mounts, c.mounts(profile))
	}
	if len(c.command) > 0 {
		i.command = slices.Clone(c.command)
		for at := range i.command {
			i.command[at].Trust = max(i.command[at].Trust, trust)
		}
	}
}

// trust is for a user who asks for the files of the tests.
func (i *instance) trust() {
	for name, v := range i.variables {
		v.Trust = Deployed
		i.variables[name] = v
	}
}

// flag gives the value of "--name=value" or "-name value" in the command.
func (i *instance) flag(name string) (Value, bool) {
	for at, word := range i.command {
		given, text, joined := strings.Cut(strings.TrimLeft(word.Text, "-"), "=")
		if !strings.HasPrefix(word.Text, "-") || given != name {
			continue
		}
		if !joined && at+1 < len(i.command) && !strings.HasPrefix(i.command[at+1].Text, "-") {
			text = i.command[at+1].Text
		}
		word.Text = Expand(kubernetesReference.ReplaceAllString(text, "$${$1}"), i.variables.lookup)
		return word, true
	}
	return Value{}, false
}

// commandWords splits a command, or one word of it that a shell is given.
func commandWords(line Value) (words []Value) {
	for word := range strings.FieldsSeq(line.Text) {
		line.Text = strings.NewReplacer(`"`, "", "'", "").Replace(strings.Trim(word, "[],"))
		words = append(words, line)
	}
	return words
}
