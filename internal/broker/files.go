package broker

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/textfile"
	"github.com/evcatalog/evcatalog/internal/broker/terraform"
	"github.com/evcatalog/evcatalog/internal/model/topology"
	"github.com/evcatalog/evcatalog/internal/repo/confine"
)

// FileOptions say how to read topology files.
type FileOptions struct {
	// Vhost is for the items that name none.
	Vhost string
	// Root is the folder that positions are relative to, where a file lies under it.
	Root  string
	Stdin io.Reader
	// Bounds are the scanned checkouts, whose links and paths are not followed out of them.
	Bounds confine.Bounds
}

// stdinName stands for standard input in positions.
const stdinName = "stdin"

const formats = "--definitions takes a definitions file, the output of rabbitmqctl list_bindings, Terraform or Messaging Topology Operator manifests"

// ReadFiles reads files, folders and, for "-", standard input.
func ReadFiles(paths []string, opts FileOptions) (topology.Topology, error) {
	b := &builder{vhost: cmp.Or(opts.Vhost, topology.DefaultVhost)}
	for i, path := range paths {
		if slices.Contains(paths[:i], path) {
			continue
		}
		if err := b.readPath(path, opts); errors.Is(err, errNoTopology) {
			return b.Topology, fmt.Errorf("%s %w: %s", path, err, formats)
		} else if err != nil {
			return b.Topology, err
		}
	}
	return b.Topology, nil
}

func (b *builder) readPath(path string, opts FileOptions) error {
	if path == "-" {
		text, err := textfile.ReadFrom(opts.Stdin, stdinName)
		if err == nil {
			err = b.readText(stdinName, text)
		}
		if errors.Is(err, errNoTopology) {
			return fmt.Errorf("standard input %s: %s", errNoTopology.Error(), formats)
		}
		return err
	}
	show := textfile.Namer(path, opts.Root)
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return b.readFolder(path, terraform.Files{Show: show, Untrusted: opts.Bounds, Named: confine.Around(path)})
	}
	text, err := textfile.Read(path)
	if err != nil {
		return err
	}
	if extension(path) == ".tf" {
		return b.addTerraform(terraform.EvaluateFile(path, terraform.Files{Show: show, Untrusted: opts.Bounds, Named: confine.Around(filepath.Dir(path))}))
	}
	return b.readText(show(path), text)
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

var terraformBlock = regexp.MustCompile(`(?m)^\s*resource\s+"rabbitmq_`)

// readText tells the format from the content, so that a pipe needs no flag.
func (b *builder) readText(name string, text []byte) error {
	start := bytes.TrimSpace(text)
	switch kind := extension(name); {
	case len(start) == 0:
		return fmt.Errorf("%s is empty: check that the command that wrote it succeeded", name)
	case kind == ".yaml", kind == ".yml":
		return b.readManifests(name, text)
	case start[0] == '[', start[0] == '{' && !bytes.HasPrefix(start, []byte("{{")):
		return b.readJSON(name, text)
	case terraformBlock.Match(text):
		return b.addTerraform(terraform.EvaluateText(name, text))
	case bytes.Contains(text, []byte(operatorGroup)) && kind != ".json":
		return b.readManifests(name, text)
	}
	if err := b.readTable(name, text); !errors.Is(err, errNoTopology) || extension(name) != ".json" {
		return err
	}
	return b.readJSON(name, text)
}
