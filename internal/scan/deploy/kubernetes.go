package deploy

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"

	"github.com/evcatalog/evcatalog/internal/base/yamlfile"
)

var (
	kubernetesKind = regexp.MustCompile(`(?m)^[ \t-]*(kind:[ \t]*["']?(Deployment|StatefulSet|DaemonSet|Job|CronJob|Pod|Rollout|DeploymentConfig|ConfigMap)\b` +
		`|configMapGenerator:|apiVersion:[ \t]*serving\.knative)`)
	kubernetesReference = regexp.MustCompile(`\$\((\w+)\)`)
	// templateAction matches Helm's, which may well stand where YAML takes it for a mapping.
	templateAction = regexp.MustCompile(`(?m)\{\{-?\s*(\.(Values|Release|Chart)|include|template|if|range|with|toYaml)\b`)
)

// cluster reads manifests. Secrets are never read.
type cluster struct {
	*Deployments
	mutex      sync.Mutex
	configMaps []configMap
}

type configMap struct {
	*file
	name string
	data variables
	// files holds those that a generator takes whole, by their key.
	files map[string]*file
}

func (k *cluster) read(f *file) (all []*container) {
	if templateAction.MatchString(f.text()) {
		f.passOver(0, "YAML")
		f.fault.At.File = k.chartOf(f)
		return nil
	}
	for _, document := range f.documents() {
		for _, object := range append(items(yamlfile.Child(document, "items")), document) {
			name := yamlfile.Child(yamlfile.Child(object, "metadata"), "name").Value
			if yamlfile.Child(object, "kind").Value == "ConfigMap" {
				k.add(configMap{file: f, name: name, data: dataOf(f, yamlfile.Child(object, "data"))})
			}
			for _, generator := range items(yamlfile.Child(object, "configMapGenerator")) {
				k.add(k.generated(f, generator))
			}
			pod := podOf(object)
			for _, n := range items(yamlfile.Child(pod, "containers")) {
				all = append(all, k.container(f, name, pod, n))
			}
		}
	}
	return all
}

// chartOf names a chart once for all its templates.
func (k *cluster) chartOf(f *file) string {
	if dir, _, inChart := strings.Cut(f.shown, "templates/"); inChart {
		return dir + "templates"
	}
	return f.shown
}

func (k *cluster) add(m configMap) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	k.configMaps = append(k.configMaps, m)
}

func dataOf(f *file, n *yaml.Node) variables {
	data := variables{}
	yamlfile.Pairs(n, func(key, value *yaml.Node) { data[key.Value] = f.value(value.Value, key.Line) })
	return data
}

func (k *cluster) generated(f *file, generator *yaml.Node) configMap {
	m := configMap{file: f, name: yamlfile.Child(generator, "name").Value, data: variables{}, files: map[string]*file{}}
	for _, item := range slices.Concat(items(yamlfile.Child(generator, "envs")), items(yamlfile.Child(generator, "env"))) {
		if env := k.fileOrSample(filepath.Join(filepath.Dir(f.path), item.Value)); env != nil {
			maps.Copy(m.data, env.variables())
		}
	}
	for _, item := range items(yamlfile.Child(generator, "literals")) {
		name, text, _ := strings.Cut(item.Value, "=")
		m.data[name] = f.value(strings.Trim(text, `"'`), item.Line)
	}
	for _, item := range items(yamlfile.Child(generator, "files")) {
		key, source, renamed := strings.Cut(item.Value, "=")
		if !renamed {
			key, source = path.Base(key), key
		}
		m.files[key] = k.fileOrSample(filepath.Join(filepath.Dir(f.path), source))
	}
	return m
}

// podOf finds the specification of a workload's pods, however deep its kind keeps it.
func podOf(n *yaml.Node) *yaml.Node {
	for _, key := range []string{"spec", "jobTemplate", "spec", "template", "spec"} {
		if child := yamlfile.Child(n, key); child.Kind != 0 {
			n = child
		}
	}
	return n
}

func (k *cluster) container(f *file, workload string, pod, n *yaml.Node) *container {
	name := yamlfile.Child(n, "name").Value
	c := &container{file: f, names: []string{workload, name}, family: "kubernetes/" + name, image: yamlfile.Child(n, "image").Value}
	c.addsOn, c.otherProfiles = c.image == "" || f.profile != "", k.profiles
	for _, word := range slices.Concat(items(yamlfile.Child(n, "command")), items(yamlfile.Child(n, "args"))) {
		c.command = append(c.command, commandWords(f.value(word.Value, word.Line))...)
	}
	c.environment = func(profile string) variables { return k.environment(f, n, profile) }
	c.mounts = func(profile string) map[string]mount { return k.mounts(f, pod, n, profile) }
	return c
}

// configMap gives the one nearest to a workload's file, under what the profile adds to it.
func (k *cluster) configMap(name string, near *file, profile string) configMap {
	merged := configMap{data: variables{}, files: map[string]*file{}}
	for _, layer := range slices.Compact([]string{"", profile}) {
		named := slices.DeleteFunc(slices.Clone(k.configMaps), func(m configMap) bool { return m.name != name || m.profile != layer })
		if len(named) > 0 {
			nearest := slices.MinFunc(named, func(a, b configMap) int {
				return cmp.Or(sharedFolders(b.path, near.path)-sharedFolders(a.path, near.path), strings.Compare(a.path, b.path))
			})
			maps.Copy(merged.data, nearest.data)
			maps.Copy(merged.files, nearest.files)
		}
	}
	return merged
}

// profiles gives those that any ConfigMap is for, as an overlay may change nothing else.
func (k *cluster) profiles() (all []string) {
	for _, m := range k.configMaps {
		all = append(all, m.profile)
	}
	return all
}

func (k *cluster) environment(f *file, n *yaml.Node, profile string) variables {
	all := variables{}
	for _, from := range items(yamlfile.Child(n, "envFrom")) {
		for name, v := range k.configMap(yamlfile.Child(yamlfile.Child(from, "configMapRef"), "name").Value, f, profile).data {
			all[yamlfile.Child(from, "prefix").Value+name] = v
		}
	}
	for _, entry := range items(yamlfile.Child(n, "env")) {
		name, given := yamlfile.Child(entry, "name").Value, yamlfile.Child(entry, "value")
		v := f.value("", given.Line)
		v.Text = Expand(kubernetesReference.ReplaceAllString(given.Value, "$${$1}"), all.lookup)
		if ref := yamlfile.Child(yamlfile.Child(entry, "valueFrom"), "configMapKeyRef"); ref.Kind != 0 {
			v = k.configMap(yamlfile.Child(ref, "name").Value, f, profile).data[yamlfile.Child(ref, "key").Value]
		}
		all[name] = v
	}
	return all
}

// mounts gives the files of settings that a container gets from ConfigMaps.
func (k *cluster) mounts(f *file, pod, n *yaml.Node, profile string) map[string]mount {
	all := map[string]mount{}
	for _, used := range items(yamlfile.Child(n, "volumeMounts")) {
		for _, volume := range items(yamlfile.Child(pod, "volumes")) {
			if yamlfile.Child(volume, "name").Value != yamlfile.Child(used, "name").Value {
				continue
			}
			m := k.configMap(yamlfile.Child(yamlfile.Child(volume, "configMap"), "name").Value, f, profile)
			for key, v := range m.data {
				m.files[key] = k.embedded(key, v)
			}
			target, only := yamlfile.Child(used, "mountPath").Value, yamlfile.Child(used, "subPath").Value
			for key, content := range m.files {
				switch only {
				case "":
					all[path.Join(target, key)] = mount{file: content}
				case key:
					all[target] = mount{file: content}
				}
			}
		}
	}
	return all
}

// embedded gives an entry of a ConfigMap as a file. Blank lines go before it, so that its lines are those of the manifest.
func (k *cluster) embedded(key string, v Value) *file {
	f := &file{fileName: k.parseName(key), shown: v.At.File}
	f.profile, f.text = v.profile, func() string { return strings.Repeat("\n", v.At.Line) + v.Text }
	f.content = sync.OnceValue(f.parse)
	return f
}
