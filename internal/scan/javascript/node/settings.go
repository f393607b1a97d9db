package node

import (
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/deploy"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/engine/script"
)

// environment models process.env, and the libraries that fill or check it.
type environment struct{ *script.Program }

func (e environment) Define(holder, name string) value {
	if name == "env" && (holder == ir.Builtins+".process" || strings.TrimPrefix(holder, "node:") == "process" || holder == ir.Builtins+".Bun") {
		return e.Environment()
	}
	return nil
}

func (e environment) Call(c *interpret.Call) value {
	switch library := e.LibraryOf(c.Receiver); {
	case strings.Contains(library, "dotenv") && c.Name == "config":
		e.LoadDotenv(e.Option(c.At(0), "path"))
		return script.OpenMap(map[string]value{"parsed": e.Environment()})
	case library == "config" && c.Name == "get" && script.Fixed(c.At(0)) != "":
		e.Run.Deployed.Load("config/default")
		return e.configured(deploy.KeyOf(script.Fixed(c.At(0))))
	case library == "config.util" && c.Name == "cloneDeep":
		return c.At(0)
	case library == "envalid" && c.Name == "cleanEnv":
		return e.Transform(c.At(1), func(name, validator value) interpret.Entry {
			return interpret.Entry{Key: name, Value: e.Setting(name, e.Option(validator, "default"))}
		})
	case library == "envalid":
		return script.Or(c.At(0), &interpret.List{})
	case (c.Name == "set" || c.Name == "decorate") && library != "" && script.Fixed(c.At(0)) != "": // a web framework keeps it
		e.Attach(script.Fixed(c.At(0)), c.At(1))
	case c.Name == "get" && len(c.Args) == 1 && script.Fixed(c.At(0)) != "":
		return e.Attached(script.Fixed(c.At(0)))
	}
	return nil
}

// configured gives a value from the files of the package "config", or a map of them.
func (e environment) configured(key deploy.Key) value {
	setting := e.Lookup(key.String(), deploy.Setting{Key: key}, nil)
	entries := e.Run.Deployed.Entries(key)
	if _, unset := setting.(*interpret.Unknown); !unset || entries == nil {
		return setting
	}
	table := &interpret.List{}
	for _, name := range entries {
		table.Add(interpret.Entry{Key: interpret.Literal(name), Value: e.configured(key.Child(name))})
	}
	return table
}

// configuration models Nest's ConfigService.
type configuration struct {
	*script.Program
	// factories holds the functions that give its values, and the namespace of each that has one.
	factories []namespace
}

type namespace struct {
	name    string
	factory value
}

const configModule = "@nestjs/config"

func (s *configuration) Call(c *interpret.Call) value {
	o, _ := c.Receiver.(*interpret.Object)
	if !s.From(c, configModule) && (o == nil || !s.Inherits(o.Class, "ConfigService")) {
		return nil
	}
	switch c.Name {
	case "registerAs":
		s.factories = append(s.factories, namespace{script.Fixed(c.At(0)), c.At(1)})
		factory := s.Function(func(*interpret.Call) value { return s.Apply(c.At(1)) })
		factory.Fields["KEY"] = s.Model(resolvedToken, nil, factory.Model)
		return factory
	case "forRoot", "forFeature":
		s.LoadDotenv(s.Option(c.At(0), "envFilePath"))
		s.Items(script.Or(interpret.AsList(c.At(0)).Entry("load").Value, map[bool]value{true: c.At(0)}[c.Name == "forFeature"]), func(factory value) {
			if script.IsFunction(factory) {
				s.factories = append(s.factories, namespace{factory: factory})
			}
		})
		return interpret.Null{}
	case "get", "getOrThrow":
		fallback := c.At(1)
		if interpret.AsList(fallback).Entry("infer").Value != nil {
			fallback = interpret.Null{}
		}
		return s.Each(c.At(0), func(key value) value { return s.get(key, fallback) })
	}
	return nil
}

// get asks the program's own factories before the environment, as Nest does.
func (s *configuration) get(key, fallback value) value {
	path := strings.Split(script.Fixed(key), ".")
	for _, n := range s.factories {
		var found value
		switch n.name {
		case "":
			found = s.Option(s.Apply(n.factory), path...)
		case path[0]:
			found = s.Option(s.Apply(n.factory), path[1:]...)
		}
		if u, unknown := found.(*interpret.Unknown); unknown && u.Setting {
			return s.OrDefault(u, fallback)
		} else if found != nil && !unknown {
			return s.Each(found, s.UsedHere)
		}
	}
	return s.Setting(key, fallback)
}
