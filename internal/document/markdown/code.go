package markdown

import (
	"html/template"
	"strings"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"

	"github.com/evcatalog/evcatalog/internal/base/postponed"
)

// Code gives a highlighted block. An unknown language stays plain.
func Code(language, source string) template.HTML {
	const maxHighlighted = 32 << 10
	postponed.Lexers()
	tokens := []chroma.Token{{Value: source}}
	if lexer := lexers.Get(language); language != "" && lexer != nil && len(source) <= maxHighlighted {
		if all, err := chroma.Tokenise(chroma.Coalesce(lexer), nil, source); err == nil {
			tokens = all
		}
	}
	var html strings.Builder
	for _, token := range tokens {
		writeToken(&html, classOf(token.Type), token.Value)
	}
	return block(html.String())
}

func writeToken(html *strings.Builder, class, text string) {
	if class == "" {
		html.WriteString(escape.Replace(text))
	} else {
		html.WriteString(`<span class="` + class + `">` + escape.Replace(text) + "</span>")
	}
}

func block(tokens string) template.HTML {
	return template.HTML(`<pre tabindex="0"><code>` + tokens + "</code></pre>") // each token is escaped
}

// escape leaves quotes alone, which are harmless between tags and fill JSON.
var escape = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// classOf reduces chroma's kinds of token to the five that the style sheet colours.
func classOf(t chroma.TokenType) string {
	switch {
	case t.InCategory(chroma.Keyword):
		return "k"
	case t.InCategory(chroma.Comment):
		return "c"
	case t.InSubCategory(chroma.LiteralString):
		return "s"
	case t.InSubCategory(chroma.LiteralNumber):
		return "m"
	case t == chroma.NameTag || t == chroma.NameFunction || t == chroma.NameBuiltin || t == chroma.NameAttribute:
		return "n"
	}
	return ""
}

type codeRenderer struct{}

func (codeRenderer) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	render := func(w util.BufWriter, content []byte, n ast.Node, entering bool) (status ast.WalkStatus, err error) {
		language := ""
		if fenced, ok := n.(*ast.FencedCodeBlock); ok {
			language = string(fenced.Language(content))
		}
		if entering {
			_, err = w.WriteString(string(Code(language, string(n.Lines().Value(content)))))
		}
		return ast.WalkSkipChildren, err
	}
	r.Register(ast.KindFencedCodeBlock, render)
	r.Register(ast.KindCodeBlock, render)
}
