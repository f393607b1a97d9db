package source

import "github.com/evcatalog/evcatalog/internal/scan/rows"

// Options is what a user can tell every scanner.
type Options struct {
	// Contracts holds patterns for the packages or classes that hold the contracts.
	Contracts []string
	// Values gives a service, by its name and directory, the values of run-time
	// names. With an empty name it gives those that hold for every service.
	Values   func(service, dir string) map[string][]string
	Progress func(status string)
	// Libraries describes the calls of clients that have no source.
	Libraries []rows.Row
}
