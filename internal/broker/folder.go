package broker

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/textfile"
	"github.com/evcatalog/evcatalog/internal/broker/terraform"
)

var (
	jsonSigns = regexp.MustCompile(`"(rabbit_version|destination_type|source_name|auto_delete|apply-to|src-uri)"|` +
		`"(exchanges|vhosts)"\s*:\s*\[\s*\{|"name"\s*:\s*"amq\.direct"|"queues"\s*:\s*\[\s*\{[^{}]*"(durable|vhost)"|rabbitmq\.com/v1`)
	yamlSigns  = regexp.MustCompile(`apiVersion\W+rabbitmq\.com/`)
	tableSigns = regexp.MustCompile(`(?i)source_name\W.*destination_name|Listing (bindings|exchanges|queues) for vhost`)
)

// signs holds, by extension, what marks a file in a folder as a topology. One
// with a sign must be valid; one without is somebody else's and is passed over.
var signs = map[string]*regexp.Regexp{".json": jsonSigns, ".yaml": yamlSigns, ".yml": yamlSigns, ".txt": tableSigns, ".csv": tableSigns, ".tsv": tableSigns}

func (b *builder) readFolder(folder string, files terraform.Files) error {
	var modules []string
	found := false
	keep := func(err error) error {
		if found = found || err == nil; errors.Is(err, errNoTopology) {
			return nil
		}
		return err
	}
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(folder, name)
		switch hidden := name != "." && strings.HasPrefix(filepath.Base(name), "."); {
		case err != nil:
			return err
		case entry.IsDir() && (hidden || slices.Contains([]string{"node_modules", "vendor"}, entry.Name()) && name != "."):
			return fs.SkipDir
		case hidden || !isRegular(path):
		case entry.Type()&fs.ModeSymlink != 0 && files.Untrusted.Escapes(path) && (signs[extension(path)] != nil || extension(path) == ".tf"):
			return terraform.LinkError(files.Show(path))
		case extension(path) == ".tf":
			modules = append(modules, filepath.Dir(path))
		case signs[extension(path)] != nil:
			return keep(b.readIfTopology(path, files.Show(path)))
		}
		return nil
	})
	if slices.Sort(modules); err == nil && modules != nil {
		err = keep(b.addTerraform(terraform.EvaluateFolders(slices.Compact(modules), files)))
	}
	if err == nil && !found {
		return errNoTopology
	}
	return err
}

// isRegular follows a link, which is how Kubernetes mounts a ConfigMap's files.
func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func (b *builder) readIfTopology(path, name string) error {
	text, err := textfile.Read(path)
	if err != nil {
		return err
	}
	if !signs[extension(path)].Match(text) || isCatalogue.Match(text) {
		return errNoTopology
	}
	return b.readText(name, text)
}

// isCatalogue matches evcatalog's own catalog.json and facts, which also list exchanges and bindings.
var isCatalogue = regexp.MustCompile(`\A\s*\{\s*("version":\s*\d+,\s*"(summary|brokerReadAt|environment|repositories|managementUrl|documents)"|` +
	`"format":\s*"evcatalog-facts")`)
