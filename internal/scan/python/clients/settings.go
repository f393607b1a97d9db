package clients

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/engine/script"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// settings models the environment, the settings of Django and Flask, and the dependencies of FastAPI and FastStream.
type settings struct {
	*script.Program
	// flask is the configuration of all Flask's applications, once one is made.
	flask *interpret.Object
}

func (s *settings) Define(holder, name string) value {
	switch {
	case holder == "os" && name == "environ":
		return s.Environment()
	case holder == "django.conf" && name == "settings":
		o := s.NewObject("settings", nil)
		o.Members = s.django
		return o
	case holder == "flask.current_app" && name == "config":
		return s.flaskConfig()
	}
	return nil
}

func (s *settings) Call(c *interpret.Call) value {
	switch library, name := s.LibraryOf(c.Receiver), script.Named(c); {
	case library == "os" && name == "getenv", script.IsFrom(library, "decouple") && name == "config":
		return s.Setting(c.Arg(0, "key"), c.Arg(1, "default"))
	case name == "load_dotenv" || name == "read_env":
		s.LoadDotenv(c.Arg(0, "dotenv_path"))
		return interpret.Null{}
	case c.Name == ir.Constructor && script.IsFrom(library, "environ", "environs", "starlette.config"):
		return s.Model("env", nil, func(read *interpret.Call) value {
			if read.Name == "read_env" {
				return nil
			}
			v := s.Setting(read.At(0), read.Arg(1, "default"))
			if read.Name == "list" && interpret.AsList(v) == nil {
				return script.Or(s.Split(v, ","), v)
			}
			return v
		})
	case name == "Flask" && script.IsFrom(library, "flask"):
		s.Attach("config", s.flaskConfig())
	case name == "Depends" && script.IsFrom(library, "fastapi", fastStreamModule, "fast_depends"):
		return s.dependency(c.Arg(0, "dependency"))
	}
	return nil
}

// dependency calls what gives a parameter its value. A generator gives the first that it yields.
func (s *settings) dependency(provider value) value {
	given := &interpret.Call{Named: map[string]value{}}
	for _, param := range s.ParamsOf(provider) {
		if param.Value == nil {
			given.Named[param.Name] = s.Refine(s.Unknown(param.Name, "it comes with the request"), param.Type)
		}
	}
	var v value
	s.Attempt(func() { v = s.Present(s.Invoke(provider, given)) })
	if l := interpret.AsList(v); l != nil && len(l.Entries) == 1 && l.Entries[0].Key == nil {
		v = l.Entries[0].Value
	}
	if _, unknown := v.(*interpret.Unknown); unknown || interpret.Absent(v) {
		u := s.Unknown("dependency", "the framework gives it")
		u.Injected, u.Library, u.Type = true, s.LibraryOf(v), interpret.TypeOf(v)
		return u
	}
	return v
}

// django reads a name from the program's modules of settings: that for the chosen profile or production first, and none for tests.
func (s *settings) django(name string) value {
	rank := func(f *ir.File) int {
		switch profile := lexicon.Environment(strings.TrimSuffix(path.Base(f.Path), ".py")); profile {
		case cmp.Or(s.Run.Deployed.Profile(), "prod"):
			return 0
		case "":
			return 1
		}
		return 2
	}
	files := slices.DeleteFunc(slices.Clone(s.Files), func(f *ir.File) bool { return !s.Owns(f) || !strings.Contains("/"+f.Path, "/settings") })
	slices.SortStableFunc(files, func(a, b *ir.File) int { return rank(a) - rank(b) })
	for _, file := range files {
		if v := s.Export(file, name); v != nil {
			return v
		}
	}
	return s.Setting(interpret.Literal(name), nil)
}

func (s *settings) flaskConfig() *interpret.Object {
	if s.flask != nil {
		return s.flask
	}
	s.flask = s.Model("config", nil, func(c *interpret.Call) value {
		from := c.At(0)
		switch c.Name {
		case "get":
			return s.OrElse(s.Option(c.Receiver, script.Fixed(from)), func() value { return c.At(1) })
		case "from_object", "from_pyfile":
			from = s.Each(s.Present(from), s.configurationIn)
		}
		for _, e := range s.Merged(from, s.Keywords(c)).Entries {
			s.flask.Fields[script.Fixed(e.Key)] = e.Value
		}
		return interpret.Null{}
	})
	s.flask.Members = func(name string) value { return s.Setting(interpret.Literal(name), nil) }
	return s.flask
}

// configurationIn gives the members of a class or a module, which may be given by its name.
func (s *settings) configurationIn(source value) value {
	if name := strings.TrimSuffix(script.Fixed(source), ".py"); name != "" {
		module, class := name[:max(strings.LastIndex(name, "."), 0)], ir.ShortName(name)
		for _, file := range s.Files {
			if dotted := strings.ReplaceAll("/"+file.Module.Name, "/", "."); strings.HasSuffix(dotted, "."+name) {
				source = &interpret.Static{Type: ir.Type{Name: file.Module.Name}}
			} else if strings.HasSuffix(dotted, "."+module) && s.Export(file, class) != nil {
				source = s.Export(file, class)
			}
		}
	}
	return s.Merged(source)
}
