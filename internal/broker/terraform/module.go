package terraform

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// module is one instance of a module. Everything in it is evaluated on first use.
type module struct {
	*evaluator
	*config
	dir, rootDir string
	depth        int
	inputs       map[string]func() cty.Value
	values       map[string]cty.Value
	library      map[string]function.Function
	// instancesOf and children hold what each resource and module block expanded to.
	instancesOf map[*hclsyntax.Block][]cty.Value
	children    map[*hclsyntax.Block]*expansion
}

// expansion is the instances of a module block.
type expansion struct {
	repetition
	modules []*module
}

func (e *evaluator) newModule(c *config, dir string, parent *module) *module {
	m := &module{
		evaluator: e, config: c, dir: dir, rootDir: dir, inputs: map[string]func() cty.Value{}, values: map[string]cty.Value{},
		instancesOf: map[*hclsyntax.Block][]cty.Value{}, children: map[*hclsyntax.Block]*expansion{},
	}
	if parent != nil {
		m.rootDir, m.depth = parent.rootDir, parent.depth+1
	}
	return m
}

// collect adds the module's resources to the result: those of one file, or with "" all.
func (m *module) collect(file string) {
	for _, block := range inOrder(m.resources, file) {
		address := strings.Join(block.Labels, ".")
		if block.Type != "resource" {
			continue
		}
		if !m.lookUp(address).IsKnown() {
			m.Unknown = append(m.Unknown, UnknownProblem(position(block), "count or for_each", address, "so it is left out"))
		}
		for _, v := range m.instancesOf[block] {
			m.Resources = append(m.Resources, &Resource{Type: block.Labels[0], Address: address, At: position(block), value: v})
		}
	}
	for _, block := range inOrder(m.calls, file) {
		m.collectCall(block)
	}
}

func (m *module) collectCall(block *hclsyntax.Block) {
	address := "module." + strings.Join(block.Labels, ".")
	source, local := localSource(block)
	leftOut := func(why, fix string) {
		m.Unknown = append(m.Unknown, facts.Problem{At: position(block), Message: address + why + ", so its resources are left out", Fix: fix})
	}
	switch {
	case !local: // the source is not quoted: it may hold a token
		if about := strings.ToLower(source + address); strings.Contains(about, "rabbit") ||
			strings.Contains(about, "amqp") || strings.Contains(about, "queue") {
			leftOut(" is not a local module", "read the result with --broker")
		}
	case !m.mayCall(m.dir, source):
		leftOut(" lies outside the scanned folders", "scan its folder too")
	case filesIn(filepath.Join(m.dir, source), ".tf") == nil:
		leftOut(" has no files at "+source, "check its source")
	default:
		x := m.expand(block)
		if called := m.load(filepath.Join(m.dir, source)); x.unknown && len(called.resources)+len(called.calls) > 0 {
			m.Unknown = append(m.Unknown, UnknownProblem(position(block), "count or for_each", address, "so it is left out"))
		}
		for _, child := range x.modules {
			child.collect("")
		}
	}
}

func inOrder(blocks map[string]*hclsyntax.Block, file string) []*hclsyntax.Block {
	sorted := slices.SortedFunc(maps.Values(blocks), func(a, b *hclsyntax.Block) int {
		return cmp.Or(position(a).Compare(position(b)), a.TypeRange.Start.Byte-b.TypeRange.Start.Byte)
	})
	return slices.DeleteFunc(sorted, func(b *hclsyntax.Block) bool { return file != "" && position(b).File != file })
}

func (m *module) expand(block *hclsyntax.Block) *expansion {
	if m.children[block] != nil {
		return m.children[block]
	}
	x := &expansion{repetition: repetition{unknown: true}}
	m.children[block] = x
	source, local := localSource(block)
	if m.depth >= maxModuleDepth {
		m.fail(fmt.Errorf("%s: modules are nested more than %d deep: check whether one calls itself", position(block), maxModuleDepth))
	}
	if !local || m.err != nil || !m.mayCall(m.dir, source) {
		return x
	}
	x.repetition = m.repeat(block)
	dir := filepath.Join(m.dir, source)
	for _, s := range x.scopes {
		child := m.newModule(m.load(dir), dir, m)
		for name, attribute := range block.Body.Attributes {
			child.inputs[name] = func() cty.Value { return m.evaluate(attribute.Expr, s) }
		}
		x.modules = append(x.modules, child)
	}
	return x
}

// outputsOf gives what "module.NAME" refers to.
func (m *module) outputsOf(block *hclsyntax.Block) cty.Value {
	x := m.expand(block)
	var instances []cty.Value
	for _, child := range x.modules {
		outputs := map[string]cty.Value{}
		for _, name := range slices.Sorted(maps.Keys(child.outputs)) {
			if attribute := child.outputs[name].Body.Attributes["value"]; attribute != nil {
				outputs[name] = child.evaluate(attribute.Expr, nil)
			}
		}
		instances = append(instances, cty.ObjectVal(outputs))
	}
	return x.gather(instances)
}

// instantiate gives what "TYPE.NAME" refers to.
func (m *module) instantiate(block *hclsyntax.Block) cty.Value {
	r := m.repeat(block)
	for _, s := range r.scopes {
		attributes := m.attributes(block.Body, s)
		attributes["id"] = cty.DynamicVal
		if name, ok := attributes["name"]; ok && block.Labels[0] == "rabbitmq_vhost" {
			attributes["id"] = name
		}
		if _, ok := attributes["vhost"]; !ok {
			attributes["vhost"] = cty.StringVal("/")
		}
		m.instancesOf[block] = append(m.instancesOf[block], cty.ObjectVal(attributes))
	}
	return r.gather(m.instancesOf[block])
}

// attributes gives a nested block as a list of one object, as Terraform does.
func (m *module) attributes(body *hclsyntax.Body, s scope) map[string]cty.Value {
	attributes := map[string]cty.Value{}
	for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
		if !slices.Contains([]string{"for_each", "count", "depends_on", "provider"}, name) {
			attributes[name] = m.evaluate(body.Attributes[name].Expr, s)
		}
	}
	for _, nested := range body.Blocks {
		if nested.Type == "dynamic" && len(nested.Labels) == 1 {
			attributes[nested.Labels[0]] = cty.DynamicVal
		} else if nested.Type != "lifecycle" {
			attributes[nested.Type] = cty.TupleVal([]cty.Value{cty.ObjectVal(m.attributes(nested.Body, s))})
		}
	}
	return attributes
}
