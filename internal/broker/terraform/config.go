package terraform

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// config is the source of one module.
type config struct {
	variables, outputs, calls map[string]*hclsyntax.Block
	// resources holds the provider's, by "type.name" or "data.type.name".
	resources map[string]*hclsyntax.Block
	locals    hclsyntax.Attributes
	// functions names every function that the module calls.
	functions map[string]bool
}

func newConfig() *config {
	type blocks = map[string]*hclsyntax.Block
	return &config{variables: blocks{}, outputs: blocks{}, calls: blocks{}, resources: blocks{}, locals: hclsyntax.Attributes{}, functions: map[string]bool{}}
}

func (e *evaluator) load(dir string) *config {
	if dir = filepath.Clean(dir); e.configs[dir] == nil {
		e.configs[dir] = newConfig()
		for _, path := range filesIn(dir, ".tf") {
			e.addFile(e.configs[dir], path)
		}
	}
	return e.configs[dir]
}

func filesIn(dir string, suffixes ...string) (paths []string) {
	entries, _ := os.ReadDir(dir) // a module with no files is reported where it is called
	for _, entry := range entries {
		for _, suffix := range suffixes {
			if name := entry.Name(); strings.HasSuffix(strings.ToLower(name), suffix) && name[0] != '.' && !entry.IsDir() {
				paths = append(paths, filepath.Join(dir, name))
			}
		}
	}
	return paths
}

func (e *evaluator) addFile(c *config, path string) {
	if text, err := e.read(path); err != nil {
		e.fail(err)
	} else {
		e.addText(c, e.Show(path), text)
	}
}

func (e *evaluator) addText(c *config, name string, text []byte) {
	body := e.parse(name, text)
	if body == nil {
		return
	}
	_ = hclsyntax.VisitAll(body, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok {
			c.functions[call.Name] = true
		}
		return nil
	})
	for _, block := range body.Blocks {
		switch address := strings.Join(block.Labels, "."); {
		case block.Type == "locals":
			maps.Copy(c.locals, block.Body.Attributes)
		case block.Type == "variable":
			c.variables[address] = block
		case block.Type == "output":
			c.outputs[address] = block
		case block.Type == "module":
			c.calls[address] = block
		case !strings.HasPrefix(address, "rabbitmq_"):
		case block.Type == "resource":
			c.resources[address] = block
		case block.Type == "data":
			c.resources["data."+address] = block
		}
	}
}

var templateMarker = regexp.MustCompile(`\{\{.*\}\}|\{%|<%`)

func (e *evaluator) parse(name string, text []byte) *hclsyntax.Body {
	if len(text) > maxFileSize {
		e.fail(fmt.Errorf("%s is larger than %d MiB, the most that a Terraform file may be: split it", name, maxFileSize>>20))
		return nil
	}
	if line := tooDeep(name, text); line > 0 {
		e.fail(fmt.Errorf("%s:%d: the expression is nested more than %d deep: split it into locals", name, line, maxNesting))
		return nil
	}
	file, diagnostics := hclsyntax.ParseConfig(text, name, hcl.InitialPos)
	if diagnostics.HasErrors() {
		e.fail(syntaxError(name, text, diagnostics[0]))
		return nil
	}
	body := file.Body.(*hclsyntax.Body)
	_ = hclsyntax.VisitAll(body, func(node hclsyntax.Node) hcl.Diagnostics {
		e.meter(node)
		return nil
	})
	return body
}

func syntaxError(name string, text []byte, d *hcl.Diagnostic) error {
	line := 1
	if d.Subject != nil {
		line = d.Subject.Start.Line
	}
	if lines := strings.Split(string(text), "\n"); line <= len(lines) && templateMarker.MatchString(lines[line-1]) {
		return fmt.Errorf("%s:%d: this is an unrendered template: render the file first", name, line)
	}
	return fmt.Errorf("%s:%d: not valid HCL: %s. %s", name, line, d.Summary, facts.WithoutPasswords(strings.Join(strings.Fields(d.Detail), " ")))
}

// tooDeep gives the line at which the parser, which recurses, would pass the bound, or 0.
func tooDeep(name string, text []byte) int {
	tokens, _ := hclsyntax.LexConfig(text, name, hcl.InitialPos) // the parser reports these
	depth, operators := 0, 0
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			depth++
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
			depth = max(0, depth-1)
		case hclsyntax.TokenBang, hclsyntax.TokenMinus, hclsyntax.TokenPlus,
			hclsyntax.TokenQuestion, hclsyntax.TokenStar, hclsyntax.TokenSlash, hclsyntax.TokenPercent:
			operators++
		case hclsyntax.TokenComma, hclsyntax.TokenEqual, hclsyntax.TokenNewline:
			operators = 0
		}
		if depth+operators > maxNesting {
			return token.Range.Start.Line
		}
	}
	return 0
}

// root makes a root module, with the values that Terraform loads by itself, in its order.
func (e *evaluator) root(c *config, dir string) *module {
	m := e.newModule(c, dir, nil)
	for _, path := range append(filesIn(dir, "terraform.tfvars", "terraform.tfvars.json"), filesIn(dir, ".auto.tfvars", ".auto.tfvars.json")...) {
		if base := filepath.Base(path); !strings.HasPrefix(base, "terraform.") && !strings.Contains(base, ".auto.") {
			continue
		}
		for name, attribute := range e.readValues(path) {
			m.inputs[name] = func() cty.Value { return valueOf(attribute.Expr, nil) }
		}
	}
	return m
}

func (e *evaluator) readValues(path string) (attributes hcl.Attributes) {
	text, err := e.read(path)
	if err != nil {
		e.fail(err)
	} else if !strings.HasSuffix(path, ".json") {
		if body := e.parse(e.Show(path), text); body != nil {
			attributes, _ = body.JustAttributes()
		}
	} else if !json.Valid(text) { // which also bounds the nesting
		e.fail(fmt.Errorf("%s: not valid JSON: correct it", e.Show(path)))
	} else if file, diagnostics := hcljson.Parse(text, e.Show(path)); diagnostics.HasErrors() {
		e.fail(syntaxError(e.Show(path), text, diagnostics[0]))
	} else {
		attributes, _ = file.Body.JustAttributes()
	}
	return attributes
}

// localSource gives a module block's source, and whether that is a folder.
func localSource(call *hclsyntax.Block) (source string, local bool) {
	if attribute := call.Body.Attributes["source"]; attribute != nil {
		if v := valueOf(attribute.Expr, nil); v.IsKnown() && !v.IsNull() && v.Type() == cty.String {
			source = v.AsString()
		}
	}
	return source, strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../")
}

func position(block *hclsyntax.Block) facts.Position {
	return facts.Position{File: block.TypeRange.Filename, Line: block.TypeRange.Start.Line}
}
