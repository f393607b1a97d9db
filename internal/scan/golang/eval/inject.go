package eval

import (
	"go/token"
	"go/types"
	"path"
	"reflect"
	"slices"
)

// injector does what fx, dig and Wire do: it calls constructors, and passes
// each what the others return, by type.
type injector struct {
	*machine
	providers []*provider
}

type provider struct {
	constructor *function
	pos         token.Pos
	// made is set once the constructor has run, or from the start for a supplied value.
	made    value
	running bool
}

// callInjector makes a call of a dependency injection library, or gives nil.
func (inj *injector) callInjector(t target, c *call) value {
	if library := path.Base(t.pkg); library != "fx" && library != "dig" && library != "wire" {
		return nil
	}
	switch t.name {
	case "Annotate":
		return c.arg(0)
	case "Provide", "NewSet", "Build":
		inj.eachFunction(c, func(f *function) { inj.provide(f, t.name != "Provide", c.pos) })
	case "Supply", "Value":
		for _, arg := range c.args {
			inj.providers = append(inj.providers, &provider{made: arg})
		}
	case "Invoke":
		inj.eachFunction(c, func(f *function) { inj.tasks.later(phaseHook, func() { inj.inject(f, c.pos) }) })
	case "Populate":
		for _, arg := range c.args {
			inj.storeThrough(arg, inj.supply(pointee(inj.typeOf(arg)), c.pos))
		}
	default:
		return nil
	}
	if t.name == "Build" && inj.frame.fn != nil { // a Wire injector's body is only a list of providers
		return inj.returnInjected(c.pos)
	}
	return &unknown{kind: result, pkg: t.pkg, name: t.name, pos: c.pos}
}

func (m *machine) eachFunction(c *call, visit func(*function)) {
	for _, arg := range c.args {
		m.walk(arg, 1, func(v value) bool {
			if f, ok := v.(*function); ok {
				visit(f)
			}
			return true
		})
	}
}

func (inj *injector) provide(f *function, onDemand bool, pos token.Pos) {
	p := &provider{constructor: f, pos: pos}
	inj.providers = append(inj.providers, p)
	if !onDemand { // a tag or an annotation may ask for it in a way that is not followed
		inj.tasks.later(phaseRetry, func() { inj.construct(p) })
	}
}

func (inj *injector) returnInjected(pos token.Pos) value {
	for _, arg := range inj.frame.args {
		inj.providers = append(inj.providers, &provider{made: arg})
	}
	var results []value
	for r := range inj.frame.fn.body.signature.Results().Variables() {
		results = append(results, inj.supply(r.Type(), pos))
	}
	inj.exitWith(results)
	return null{}
}

func (inj *injector) inject(f *function, pos token.Pos) value {
	c := &call{pos: pos, spread: true}
	for param := range f.body.signature.Params().Variables() {
		c.args = append(c.args, inj.supply(param.Type(), pos))
	}
	return inj.invoke(f, c)
}

func (inj *injector) construct(p *provider) value {
	if p.made == nil && !p.running {
		p.running = true
		defer inj.restore(inj.save())
		p.made = inj.inject(p.constructor, p.pos)
	}
	return p.made
}

// supply gives the value for a parameter.
func (inj *injector) supply(typ types.Type, pos token.Pos) value {
	if s, ok := underlying(typ).(*types.Struct); ok && embeds(s, "In") {
		r := &record{typ: typ}
		for i := range s.NumFields() {
			v := inj.supply(s.Field(i).Type(), pos)
			if reflect.StructTag(s.Tag(i)).Get("group") != "" {
				v = listOf(s.Field(i).Type(), inj.provided(element(s.Field(i).Type()), false)...)
			}
			r.fields = append(r.fields, field{s.Field(i).Name(), v})
		}
		return r
	}
	if found := inj.provided(typ, true); len(found) > 0 {
		return found[len(found)-1]
	}
	if found := inj.provided(typ, false); len(found) > 0 {
		return inj.oneOf(found)
	}
	if _, isList := underlying(typ).(*types.Slice); isList {
		if group := inj.provided(element(typ), false); len(group) > 0 {
			return listOf(typ, group...)
		}
	}
	return inj.lost(pos, "no constructor for it was found among those given to the injector", typ)
}

func embeds(s *types.Struct, name string) bool {
	return slices.ContainsFunc(slices.Collect(s.Fields()), func(f *types.Var) bool { return f.Embedded() && f.Name() == name })
}

// provided constructs the values of a type or, unless exact, of any type that implements it.
func (inj *injector) provided(wanted types.Type, exact bool) (found []value) {
	fits := func(t types.Type) bool {
		if !valid(t) || !valid(wanted) || wanted == errorType {
			return false
		}
		abstract, ok := wanted.Underlying().(*types.Interface)
		return types.Identical(t, wanted) || !exact && ok && abstract.NumMethods() > 0 && inj.satisfies(t, abstract)
	}
	for _, p := range inj.providers {
		if p.constructor == nil {
			if fits(inj.typeOf(p.made)) {
				found = append(found, p.made)
			}
			continue
		}
		for i, r := range slices.Collect(p.constructor.body.signature.Results().Variables()) {
			typ := p.constructor.typeArgs.substitute(r.Type())
			if fits(typ) && inj.construct(p) != nil {
				found = append(found, inj.component(p.made, i))
			}
			if s, ok := underlying(typ).(*types.Struct); ok && embeds(s, "Out") {
				for f := range s.Fields() {
					if fits(f.Type()) && inj.construct(p) != nil {
						found = append(found, inj.fieldOf(inj.component(p.made, i), f.Name(), p.pos))
					}
				}
			}
		}
	}
	return found
}
