package deploy

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/evcatalog/evcatalog/internal/base/textfile"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/source"
)

// maxFileSize is above the rendered manifests of a large system. A larger file is data.
const maxFileSize = 8 << 20

type format int

const (
	notSettings format = iota
	dotenvFormat
	dockerfileFormat
	yamlFormat
	jsonFormat
	tomlFormat
	iniFormat
)

var formats = map[string]format{".yaml": yamlFormat, ".yml": yamlFormat, ".json": jsonFormat, ".toml": tomlFormat, ".ini": iniFormat, ".env": dotenvFormat}

// fileName is what a file's name says of it. config.prod.example.yaml is a sample, for prod, of "config".
type fileName struct {
	stem    string
	format  format
	profile string
	sample  bool
}

func (d *Deployments) parseName(name string) (n fileName) {
	name = strings.ToLower(name)
	parts := strings.Split(name, ".")
	for i := 1; i < len(parts); i++ {
		// What follows the extension only says which copy it is: .env.local, config.yaml.dist.
		if f := formats["."+parts[i]]; f != notSettings {
			n.format, name = f, strings.Join(slices.Delete(slices.Clone(parts), i, i+1), ".")
		}
	}
	if strings.Contains(name, "dockerfile") || strings.HasPrefix(name, "containerfile") {
		n.format = dockerfileFormat
	} else if rest, isEnv := strings.CutPrefix(name, ".env"); isEnv && n.format == notSettings && strings.IndexAny(rest, "-_") == 0 {
		n.format, name = dotenvFormat, rest
	} else if rest, isEnv := strings.CutPrefix(name, "env."); isEnv && n.format == notSettings && lexicon.Sample.Has(rest) {
		n.format, name = dotenvFormat, rest
	}
	if n.format == notSettings {
		return n
	}
	var stem []string
	for _, word := range lexicon.Words(name) {
		if profile := d.profileNamed(word); profile != "" {
			n.profile = profile
		} else if lexicon.Sample.Has(word) {
			n.sample = true
		} else {
			stem = append(stem, word)
		}
	}
	n.stem = strings.Join(stem, "-")
	return n
}

// file is one that may describe a deployment, or hold settings.
type file struct {
	fileName
	path, shown string
	text        func() string
	// content is nil for a file that cannot be read as settings, and fault then says why.
	content func() *Node
	fault   *facts.Problem
	// builtPaths gives the words of a Dockerfile's commands that are paths.
	builtPaths func() []string
	// loaded is set once a program has asked for it.
	loaded atomic.Bool
}

func (f *file) at(line int) facts.Position { return facts.Position{File: f.shown, Line: line} }

func (f *file) value(text string, line int) Value {
	v := Value{Text: text, At: f.at(line), profile: f.profile}
	if f.profile == lexicon.TestProfile {
		v.Trust = Suggested
	} else if f.sample {
		v.Trust = Sample
	}
	return v
}

// unrendered matches what a template has in the place of a value: {{ .Values.queue }}, ${QUEUE}, <queue>, @queue@ or __QUEUE__.
var unrendered = regexp.MustCompile(`\{\{|\{%|[$#]\{|^<[^<>]+>$|^@[\w.-]+@$|^__\w+__$`)

// passOver records why a file is not read. What a parser says is left out, as it may quote a password.
func (f *file) passOver(line int, format string) {
	f.fault = &facts.Problem{At: f.at(line), Message: "this file is not valid " + format + ", so its values were not read", Fix: "correct the file"}
	if !strings.Contains(f.text(), "{{") && !strings.Contains(f.text(), "{%") {
		return
	}
	f.fault = &facts.Problem{
		At: f.at(0), Message: "this file is a template, so its values were not read", Minor: true,
		Fix: "write what it renders to into the scanned folder, as with helm template, or pass the values with --env-file",
	}
}

var notDeployment = []string{".git", ".idea", ".vscode", ".cache", ".venv", ".terraform", ".next", ".nuxt", ".gradle", ".yarn", ".tox", ".modules"}

// findFiles gives them sorted by path.
func (d *Deployments) findFiles() (files []*file) {
	paths := slices.Clone(d.tree.Files)
	for _, hidden := range d.tree.Hidden {
		_ = filepath.WalkDir(hidden, func(path string, entry fs.DirEntry, err error) error { // what cannot be listed describes nothing
			if err == nil && entry.IsDir() && (slices.Contains(notDeployment, entry.Name()) || path != hidden && source.Skipped(entry.Name())) {
				return filepath.SkipDir
			} else if err == nil && entry.Type().IsRegular() {
				paths = append(paths, path)
			}
			return nil
		})
	}
	slices.Sort(paths)
	for _, path := range paths {
		if name := d.parseName(filepath.Base(path)); name.format != notSettings {
			files = append(files, d.newFile(path, name))
		}
	}
	return files
}

func (d *Deployments) newFile(path string, name fileName) *file {
	f := &file{fileName: name, path: path, shown: d.tree.Relative(path)}
	if folder := d.profileOfFolder(filepath.ToSlash(filepath.Dir(f.shown))); f.profile == "" || folder == lexicon.TestProfile {
		f.profile = folder
	}
	f.text = sync.OnceValue(func() string {
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxFileSize {
			return ""
		}
		text, _ := textfile.Read(path) // a file that cannot be read gives no value, and the name stays unresolved
		return strings.ReplaceAll(string(text), "\r\n", "\n")
	})
	f.content, f.builtPaths = sync.OnceValue(f.parse), sync.OnceValue(f.findBuiltPaths)
	return f
}

// fileAt gives the file with a path, or nil.
func (d *Deployments) fileAt(path string) *file {
	files := d.files()
	if i, found := slices.BinarySearchFunc(files, filepath.Clean(path), func(f *file, path string) int { return strings.Compare(f.path, path) }); found {
		return files[i]
	}
	return nil
}

// fileOrSample gives the file with a path or, where it is not checked in, its sample. It may give nil.
func (d *Deployments) fileOrSample(path string) *file {
	if f := d.fileAt(path); f != nil {
		return f
	}
	wanted := d.parseName(filepath.Base(path))
	for _, f := range d.files() {
		if f.sample && f.stem == wanted.stem && f.format == wanted.format && filepath.Dir(f.path) == filepath.Dir(path) &&
			d.parseName(filepath.Base(f.path)).profile == wanted.profile {
			return f
		}
	}
	return nil
}
