package script

import (
	"github.com/evcatalog/evcatalog/internal/scan/deploy"
	"github.com/evcatalog/evcatalog/internal/scan/engine/application"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
)

// SettingCall is the function by which a language's own code asks for Setting.
const SettingCall = "\x00setting"

// Setting gives a variable of the environment. The default may be nil.
func (p *Program) Setting(name, fallback value) value {
	return p.Each(name, func(name value) value {
		variable, fixed := interpret.Fixed(name)
		if !fixed {
			return p.Derived("setting", "the setting's name is known only at run time", name)
		}
		return p.Lookup(variable, application.SettingNamed(variable), fallback)
	})
}

// Lookup gives a setting from the configuration, a deployment or its default, which may be nil.
func (p *Program) Lookup(name string, setting deploy.Setting, fallback value) value {
	if configured := p.Configured(name); configured != nil {
		return configured
	}
	unset := p.unset[name]
	if unset == nil {
		unset = p.Unknown(name, name+" is a setting that no file here gives a value")
		unset.Setting, p.unset[name] = true, unset
	}
	if deployed, set := p.Run.Deployed.Lookup(setting); set && deployed.Items != nil {
		items := &interpret.List{}
		for _, item := range deployed.Items {
			items.Add(interpret.Entry{Value: p.FromSetting(interpret.Literal(item), name, deployed.At, deployed.Trust != deploy.Deployed)})
		}
		return items
	} else if set {
		text, _ := p.UsedHere(p.FromSetting(interpret.Literal(deployed.Text), name, deployed.At, deployed.Trust != deploy.Deployed)).(*interpret.Text)
		if deployed.Trust != deploy.Suggested {
			return text
		}
		unset.Suggested = text
	}
	return p.Each(orNull(fallback), func(fallback value) value { return p.OrDefault(unset, fallback) })
}

func orNull(v value) value {
	if v == nil {
		return interpret.Null{}
	}
	return v
}

// EnvironmentType is that of the object which holds the environment's variables.
const EnvironmentType = "environment"

// Environment gives the variables as an object's members, and by its method "get".
func (p *Program) Environment() *interpret.Object {
	o := p.Model(EnvironmentType, nil, func(c *interpret.Call) value {
		if c.Name == "get" || c.Name == "setdefault" {
			return p.Setting(c.At(0), c.Arg(1, "default"))
		}
		return c.Receiver
	})
	o.Members = func(name string) value { return p.Setting(interpret.Literal(name), nil) }
	return o
}

// LoadDotenv reads the files that a program names, or else the usual one.
func (p *Program) LoadDotenv(paths value) {
	named := false
	p.Items(paths, func(path value) {
		if text := Fixed(path); text != "" {
			named = p.Run.Deployed.Load(text) || named
		}
	})
	if !named {
		p.Run.Deployed.Load(".env")
	}
}
