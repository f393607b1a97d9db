package snapshot

import (
	"path"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// each visits every T within what a pointer leads to. It goes by type, so that no field that is added later
// can be forgotten. It needs facts that share no memory, as decoded ones do, and does not look into maps.
func each[T any](within any, visit func(*T)) {
	wanted := reflect.TypeFor[T]()
	var walk func(reflect.Value)
	walk = func(v reflect.Value) {
		if v.Type() == wanted {
			visit(v.Addr().Interface().(*T))
		}
		switch v.Kind() {
		case reflect.Pointer:
			if !v.IsNil() {
				walk(v.Elem())
			}
		case reflect.Slice:
			for i := range v.Len() {
				walk(v.Index(i))
			}
		case reflect.Struct:
			for i := range v.NumField() {
				walk(v.Field(i))
			}
		default:
		}
	}
	walk(reflect.ValueOf(within))
}

// move gives every position a new one.
func (s *Snapshot) move(to func(facts.Position) facts.Position) {
	each(&s.Facts, func(at *facts.Position) {
		if !at.IsZero() {
			*at = to(*at)
		}
	})
	file := func(name string) string { return to(facts.Position{File: name}).File }
	for i, service := range s.Facts.Services {
		s.Facts.Services[i].Dir = file(service.Dir)
	}
	for _, p := range s.Programs {
		if p.Readme != nil {
			p.Readme.At = to(p.Readme.At)
		}
	}
	eachTypeID(&s.Facts, func(id *string) {
		if place, anonymous := strings.CutPrefix(*id, facts.AnonymousType); anonymous {
			colon := max(0, strings.LastIndex(place, ":"))
			*id = facts.AnonymousType + file(place[:colon]) + place[colon:]
		}
	})
}

func eachTypeID(f *facts.Facts, visit func(id *string)) {
	for i := range f.Types {
		visit(&f.Types[i].ID)
		for j := range f.Types[i].Fields {
			visit(&f.Types[i].Fields[j].Ref)
		}
	}
	for _, s := range f.Services {
		eachTypeIDOf(s, visit)
	}
}

func eachTypeIDOf(s facts.Service, visit func(id *string)) {
	for _, p := range s.Publishes {
		for i := range p.Payloads {
			visit(&p.Payloads[i])
		}
	}
	for _, c := range s.Consumers {
		for i := range c.Dispatch.Decodes {
			visit(&c.Dispatch.Decodes[i].Type)
		}
		for i := range c.Dispatch.Reads {
			visit(&c.Dispatch.Reads[i].Type)
		}
	}
}

// relative is filepath.Rel for slash paths.
func relative(base, file string) string {
	if rel, err := filepath.Rel(filepath.FromSlash(base), filepath.FromSlash(file)); err == nil {
		return filepath.ToSlash(rel)
	}
	return file
}

// commonFolder gives the deepest one that holds all the slash paths.
func commonFolder(paths []string) string {
	if len(paths) == 0 {
		return "."
	}
	common := paths[0]
	for _, p := range paths {
		for _, ok := below(common, p); !ok && common != path.Dir(common); _, ok = below(common, p) {
			common = path.Dir(common)
		}
	}
	return common
}
