// Package synthetic writes Go systems of any size, for benchmarks and for tests of the site.
//
// A service publishes ten events, each event has three receivers, and a service has
// about 1,000 lines that have nothing to do with AMQP. One service in twenty has a gap.
package synthetic

import (
	"bytes"
	"embed"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"text/template"
)

//go:embed *.tmpl
var files embed.FS

var templates = template.Must(template.ParseFS(files, "*.tmpl"))

var (
	domains  = strings.Fields("order stock billing shipping catalog identity support search pricing fraud")
	entities = strings.Fields("account request")
	changes  = strings.Fields("created updated approved cancelled archived")
)

// Shape varies a system without changing its verdicts. The zero value is one module
// whose services dispatch with a switch, and whose handlers call the ordinary code.
type Shape struct {
	// Modules makes a module of each service, under a go.work.
	Modules bool
	// Tables dispatches with a map of handlers.
	Tables bool
	// Idle leaves the ordinary code uncalled.
	Idle bool
}

// AddFlags lets a command line set the shape.
func (shape *Shape) AddFlags(flags *flag.FlagSet) {
	flags.BoolVar(&shape.Modules, "modules", false, "make a module of each service, under a go.work")
	flags.BoolVar(&shape.Tables, "tables", false, "dispatch with a map of handlers")
	flags.BoolVar(&shape.Idle, "idle", false, "leave the ordinary code uncalled")
}

// Fewest is the number of events below which a service would receive from another twice.
const Fewest = 110

type service struct {
	Shape
	Name, Type string
	Events     []event
	// Sources are the services whose events it receives.
	Sources []*service
	HasGap  bool
}

type event struct{ Constant, Key, Doc string }

func title(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

// Write writes a module with that many events, rounded down to tens, into dir.
func Write(dir string, events int) error { return Shape{}.Write(dir, events) }

// Write writes a system of this shape.
func (shape Shape) Write(dir string, events int) error {
	services := make([]*service, events/(len(entities)*len(changes)))
	for i := range services {
		name := fmt.Sprint(domains[i%len(domains)], i/len(domains)+1)
		s := &service{Shape: shape, Name: name, Type: title(name), HasGap: i%20 == 1}
		for _, entity := range entities {
			for _, change := range changes {
				s.Events = append(s.Events, event{
					s.Type + title(entity) + title(change), name + "." + entity + "." + change + ".v1", entity + " has been " + change,
				})
			}
		}
		services[i] = s
	}
	errs := []error{write(dir, "go.mod", "go.mod.tmpl", nil), write(dir, "bus/bus.go", "bus.tmpl", nil)}
	for i, s := range services {
		for _, step := range []int{1, 2, 10} {
			s.Sources = append(s.Sources, services[(i+step)%len(services)])
		}
		errs = append(errs, write(dir, "contracts/"+s.Name+".go", "contracts.tmpl", s),
			write(dir, "services/"+s.Name+"/main.go", "main.tmpl", s), write(dir, "services/"+s.Name+"/ledger.go", "ledger.tmpl", s))
		if shape.Modules {
			errs = append(errs, write(dir, "services/"+s.Name+"/go.mod", "service.mod.tmpl", s))
		}
	}
	if shape.Modules {
		errs = append(errs, write(dir, "go.work", "go.work.tmpl", services))
	}
	return errors.Join(errs...)
}

func write(dir, path, name string, data any) error {
	var text bytes.Buffer
	path = filepath.Join(dir, path)
	return errors.Join(templates.ExecuteTemplate(&text, name, data), os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, text.Bytes(), 0o666))
}
