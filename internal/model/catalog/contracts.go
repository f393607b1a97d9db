package catalog

import "github.com/evcatalog/evcatalog/internal/model/facts"

// DifferingContracts marks the modules of which services are built with different versions, or with one that is behind.
func (c *Catalog) DifferingContracts() map[string]bool {
	differing, first := map[string]bool{}, map[string]facts.Contracts{}
	for _, record := range c.Contracts {
		if len(record.Services) == 0 {
			continue
		}
		known, seen := first[record.Module]
		if !seen {
			first[record.Module] = record
		}
		if len(record.Lacks)+len(record.Extra) > 0 || seen && (known.Version != record.Version || known.Version == "" && known.Digest != record.Digest) {
			differing[record.Module] = true
		}
	}
	return differing
}
