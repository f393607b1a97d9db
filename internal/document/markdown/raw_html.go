package markdown

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// markup matches a comment, or a tag that people format Markdown with. Whatever else is between
// angle brackets is more likely a placeholder, such as <order-id>, and stays as text.
var markup = regexp.MustCompile(`(?is)<!--.*?(?:-->|\z)|</?(?:a|b|blockquote|br|center|code|dd|del|details|div|dl|dt|em|h[1-6]|hr|i|img|kbd|` +
	`li|ol|p|picture|pre|small|span|strong|sub|summary|sup|table|tbody|td|th|thead|tr|u|ul)(?:\s[^<>]*)?/?>`)

// replaceHTML puts the text of some raw HTML in its place.
func replaceHTML(n ast.Node, content []byte) {
	var source []byte
	switch n := n.(type) {
	case *ast.RawHTML:
		source = n.Segments.Value(content)
	case *ast.HTMLBlock:
		if source = n.Lines().Value(content); n.HasClosure() {
			source = append(source[:len(source):len(source)], n.ClosureLine.Value(content)...)
		}
	}
	text := markup.ReplaceAllStringFunc(string(source), func(tag string) string {
		if strings.HasPrefix(strings.ToLower(tag), "<br") {
			return " "
		}
		return ""
	})
	var replacement ast.Node = ast.NewString([]byte(text)) // the renderer escapes it
	if n.Type() == ast.TypeBlock && strings.TrimSpace(text) == "" {
		n.Parent().RemoveChild(n.Parent(), n)
		return
	} else if n.Type() == ast.TypeBlock {
		paragraph := ast.NewParagraph()
		paragraph.AppendChild(paragraph, replacement)
		replacement = paragraph
	}
	n.Parent().ReplaceChild(n.Parent(), n, replacement)
}

// withoutHTML replaces all of it in a document.
func withoutHTML(root ast.Node, content []byte) ast.Node {
	var raw []ast.Node
	for n := range descendants(root) {
		if n.Kind() == ast.KindRawHTML || n.Kind() == ast.KindHTMLBlock {
			raw = append(raw, n)
		}
	}
	for _, n := range raw {
		replaceHTML(n, content)
	}
	return root
}
