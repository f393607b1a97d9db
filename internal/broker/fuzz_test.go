package broker

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evcatalog/evcatalog/internal/graph"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topology"
	"github.com/evcatalog/evcatalog/internal/rules"
)

// fuzzFormat wants any text either refused, or read into a topology that can be routed, checked and saved.
func fuzzFormat(f *testing.F, name string, samples ...string) {
	for _, pattern := range samples {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			if text, err := os.ReadFile(path); err == nil {
				f.Add(text)
			}
		}
		if len(paths) == 0 {
			f.Fatal("there is no sample", pattern)
		}
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		b := &builder{vhost: topology.DefaultVhost}
		if strings.Contains(string(text), "file") { // Terraform would read this machine's
			t.Skip()
		}
		if err := b.readText(name, text); err == nil {
			rules.Check(graph.Build(facts.Facts{}, b.Topology, graph.Options{}).Catalog, rules.Settings{})
			Export(b.Topology)
		}
	})
}

const samples = "../../test/topology/testdata/"

func FuzzDefinitions(f *testing.F) {
	fuzzFormat(f, "definitions.json", samples+"definitions.json", "testdata/exports/*-ctl-*.json")
}

func FuzzListing(f *testing.F) {
	fuzzFormat(f, "bindings.txt", "testdata/exports/4*.txt", "testdata/exports/4*.csv")
}

func FuzzManifests(f *testing.F) { fuzzFormat(f, "manifests.yaml", samples+"operator/*.yaml") }

func FuzzTerraform(f *testing.F) {
	f.Add([]byte(`locals { a = { for k, v in setproduct(["a"], range(2)) : join(".", v) => format("%s", lookup({}, k, 1)) if length(v) > 0 } }
resource "rabbitmq_queue" "q" {
  for_each = merge(local.a, yamldecode("b: c"), jsondecode("{}"))
  name     = coalesce(replace(each.key, "/a/", "b"), try(var.x, null))
  settings { arguments = { x = each.value } }
}`))
	fuzzFormat(f, "main.tf", samples+"terraform/*.tf", samples+"terraform/modules/*/*.tf")
}
