// Package markdown renders what people wrote so that it cannot act: raw HTML
// never passes, no image is loaded, and a link leads only to the web or where the caller says.
package markdown

import (
	"bytes"
	"html/template"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// goldmark is quadratic in the worst case, so longer text is shown as it is.
const (
	maxComment  = 32 << 10
	maxDocument = 256 << 10
)

var highlighting = goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(codeRenderer{}, 100)))

// comments has no parser for HTML, so "List<Order>" stays text.
var comments = goldmark.New(
	goldmark.WithParser(parser.NewParser(
		parser.WithBlockParsers(
			util.Prioritized(parser.NewListParser(), 300), util.Prioritized(parser.NewListItemParser(), 400),
			util.Prioritized(parser.NewCodeBlockParser(), 500), util.Prioritized(parser.NewATXHeadingParser(), 600),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 700), util.Prioritized(parser.NewBlockquoteParser(), 800),
			util.Prioritized(parser.NewParagraphParser(), 1000),
		),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 100), util.Prioritized(parser.NewLinkParser(), 200),
			util.Prioritized(parser.NewAutoLinkParser(), 300), util.Prioritized(parser.NewEmphasisParser(), 500),
		),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
	)),
	goldmark.WithExtensions(extension.Table), highlighting,
)

var documents = goldmark.New(
	goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.Linkify),
	goldmark.WithParserOptions(parser.WithAutoHeadingID()), highlighting,
)

// Comment renders a doc comment, with its headings below a page's sections.
func Comment(source string) (template.HTML, error) {
	return render(comments, source, maxComment, Placement{TopLevel: 3})
}

// Placement says how a document fits into its page.
type Placement struct {
	// TopLevel is the level that the document's highest heading gets.
	TopLevel int
	// AnchorPrefix keeps its headings' IDs apart from those of the page, and of other documents on it.
	AnchorPrefix string
	// WithoutTitle leaves out an opening first-level heading, which the page shows itself.
	WithoutTitle bool
	// Resolve gives the URL for a link that does not lead to the web, or "" to leave only its text.
	Resolve func(destination string) string
}

// Document renders a Markdown file.
func Document(source string, p Placement) (template.HTML, error) {
	return render(documents, source, maxDocument, p)
}

func render(flavour goldmark.Markdown, source string, limit int, p Placement) (template.HTML, error) {
	if len(source) > limit {
		return template.HTML(`<pre tabindex="0">` + template.HTMLEscapeString(source) + "</pre>"), nil // escaped here
	}
	var html bytes.Buffer
	content := []byte(source)
	root := withoutHTML(flavour.Parser().Parse(text.NewReader(content)), content)
	p.fit(root, content)
	err := flavour.Renderer().Render(&html, content, root)
	return template.HTML(html.String()), err // raw HTML is off
}
