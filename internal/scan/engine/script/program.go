package script

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/application"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

type value = interpret.Value

// Client is the model of one library. It may also be a Constants, an Injector and a Finisher.
type Client interface {
	// Call gives nil for a call that is not the library's.
	Call(c *interpret.Call) value
}

// Constants is a client that has values of its own.
type Constants interface {
	// Define gives a member of a module or a class without source, or nil.
	Define(holder, name string) value
}

// Injector is a client that gives arguments to the program's functions.
type Injector interface {
	// Supply gives what a parameter or a field gets, or nil.
	Supply(f *ir.Field) value
}

// Finisher is a client that has work left once the program has started.
type Finisher interface{ Finish() }

// Program is one pass over a program. It is the framework that the machine knows, and asks its clients in turn.
type Program struct {
	interpret.Core
	Run     *application.Run
	clients []Client
	consumers
	// listeners holds those of all emitters.
	listeners []listener
	// unset holds one value for each setting that has none, so that two tests of it agree.
	unset map[string]*interpret.Unknown
}

func evaluate(r *application.Run, dialect *Dialect) {
	p := &Program{Core: interpret.Core{Machine: r.Machine}, Run: r, unset: map[string]*interpret.Unknown{}}
	p.clients = dialect.Clients(p)
	r.Use(p)
	r.Deployed.Restart()
	for _, file := range r.Files {
		if p.Owns(file) {
			r.Load(file)
		}
	}
	r.RunLater()
	for _, client := range p.clients {
		if f, finishes := client.(Finisher); finishes {
			f.Finish()
		}
	}
	r.EnterLive(p.Owns)
	p.started.Run()
	for _, l := range p.listeners {
		if !r.HasRun(l.function) { // what it listens for is emitted out of sight
			r.Later(l.function)
		}
	}
	r.EnterLive(p.Owns)
	p.started.Run()
}

// Owns reports whether a file is the program's own rather than a library's.
func (p *Program) Owns(file *ir.File) bool { return p.Run.Owns(file.Module) }

// Call asks the user's rows first, so that they can correct a model.
func (p *Program) Call(c *interpret.Call) value {
	if v := p.described(c); v != nil {
		return v
	}
	for _, client := range p.clients {
		if v := client.Call(c); v != nil {
			return v
		}
	}
	if c.Receiver == nil && c.Name == SettingCall {
		return p.Setting(c.At(0), c.Arg(1, ""))
	} else if v := p.emitter(c); v != nil {
		return v
	}
	p.noteUnreadClient(c)
	return nil
}

// noteUnreadClient names a call that seems to move messages through a library that nothing describes.
func (p *Program) noteUnreadClient(c *interpret.Call) {
	library := p.LibraryOf(c.Receiver)
	if library == "" || !lexicon.ClientPath(library).Found() ||
		slices.ContainsFunc(p.Sinks().Packages, func(known string) bool { return IsFrom(library, known) }) {
		return
	}
	u := facts.Unresolved{Kind: "publish", Part: "library", At: p.Here()}
	if lexicon.Subscribing.Has(c.Name) {
		u.Kind = "consumer"
	} else if !lexicon.Publishing.Has(c.Name) {
		return
	}
	u.Lost = facts.Step{At: u.At, What: c.Name + " is a call of " + library + ", which has no source here"}
	p.Service.Unresolved = append(p.Service.Unresolved, u)
}

// Constant asks the clients.
func (p *Program) Constant(holder, name string) value {
	for _, client := range p.clients {
		if c, has := client.(Constants); has {
			if v := c.Define(holder, name); v != nil {
				return v
			}
		}
	}
	return nil
}

// Header gives a header as it is.
func (p *Program) Header(name string) *interpret.Received {
	return interpret.Part(facts.FieldHeader, name)
}

// Manages holds for a class whose objects do something, or hold settings.
func (p *Program) Manages(c *ir.Class) bool {
	name := ir.ShortName(c.Name)
	acts := slices.ContainsFunc(p.Lineage(c), func(above *ir.Class) bool {
		return slices.ContainsFunc(above.Methods, func(m *ir.Method) bool { return m.Name != ir.Constructor && !m.Static }) ||
			slices.ContainsFunc(above.Fields, func(f *ir.Field) bool { return f.Value != nil && f.Value.Op == ir.Lambda })
	})
	isData := lexicon.DataClass.Has(name) || lexicon.OutboxRow.Has(name) || p.Inherits(c, "BaseModel") && !lexicon.SettingsType.Has(name)
	return c.Kind == ir.Concrete && !isData && (acts || lexicon.SettingsType.Has(name) || p.Inherits(c, "BaseSettings") || p.IsEmitter(c))
}

// Made gives nil: every object that the code makes is known by then.
func (p *Program) Made(*ir.Class) *interpret.Object { return nil }

// Setup gives none, as a dynamic program's objects are constructed like any other.
func (p *Program) Setup(*ir.Class) []*ir.Method { return nil }

// Inject asks the clients.
func (p *Program) Inject(_ *ir.Class, f *ir.Field) value {
	for _, client := range p.clients {
		if i, injects := client.(Injector); injects {
			if v := i.Supply(f); v != nil {
				return v
			}
		}
	}
	return nil
}

// Argument is Inject.
func (p *Program) Argument(owner *ir.Class, _ *ir.Method, param *ir.Field) value {
	return p.Inject(owner, param)
}

// Replaces is false: what is injected is never assigned over an initial value.
func (p *Program) Replaces(*ir.Class, *ir.Field) bool { return false }
