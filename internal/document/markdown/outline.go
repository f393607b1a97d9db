package markdown

import (
	"iter"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/evcatalog/evcatalog/internal/base/textfile"
)

var web = regexp.MustCompile(`(?i)^(https?://|mailto:)`)

// Link is a link that does not lead to the web.
type Link struct {
	Destination string
	Line        int
}

// Outline is what a document says of itself and of others.
type Outline struct {
	Title string
	Links []Link
	// Anchors are the IDs of its headings, as links within Markdown spell them.
	Anchors []string
}

// Read gives a document's outline.
func Read(source string) (o Outline) {
	if len(source) > maxDocument {
		return o
	}
	content := []byte(source)
	root, lines := withoutHTML(documents.Parser().Parse(text.NewReader(content)), content), textfile.Lines{Text: content}
	if heading := titleOf(root); heading != nil {
		o.Title = plainText(heading, content)
	}
	for n := range descendants(root) {
		switch n := n.(type) {
		case *ast.Heading:
			o.Anchors = append(o.Anchors, anchorOf(n))
		case *ast.Link, *ast.AutoLink:
			if destination := destinationOf(n, content); !web.MatchString(destination) {
				o.Links = append(o.Links, Link{destination, lines.At(max(n.Pos(), 0))})
			}
		}
	}
	return o
}

// Section is the words from one heading to the next. The first has no heading.
type Section struct{ Heading, Anchor, Text string }

// Sections gives a document's words, without its title.
func Sections(source string) []Section {
	if len(source) > maxDocument {
		return []Section{{Text: source}}
	}
	content := []byte(source)
	root := withoutHTML(documents.Parser().Parse(text.NewReader(content)), content)
	sections, words := []Section{{}}, [][]string{nil}
	for n := root.FirstChild(); n != nil; n = n.NextSibling() {
		if h, isHeading := n.(*ast.Heading); isHeading && h != titleOf(root) {
			sections, words = append(sections, Section{Heading: plainText(h, content), Anchor: anchorOf(h)}), append(words, nil)
		} else {
			words[len(words)-1] = append(words[len(words)-1], plainText(n, content))
		}
	}
	for i := range sections {
		sections[i].Text = strings.Join(words[i], " ")
	}
	return sections
}

// Plain gives the words without their markup. It keeps what is between angle brackets, as a comment does.
func Plain(source string) string {
	if len(source) > maxComment || !strings.ContainsAny(source, "*`[#|") {
		return source
	}
	content := []byte(source)
	return plainText(comments.Parser().Parse(text.NewReader(content)), content)
}

func titleOf(root ast.Node) *ast.Heading {
	if heading, ok := root.FirstChild().(*ast.Heading); ok && heading.Level == 1 {
		return heading
	}
	return nil
}

func anchorOf(h *ast.Heading) string {
	id, _ := h.AttributeString("id")
	anchor, _ := id.([]byte)
	return string(anchor)
}

func destinationOf(n ast.Node, content []byte) string {
	switch n := n.(type) {
	case *ast.Link:
		return string(n.Destination)
	case *ast.Image:
		return string(n.Destination)
	case *ast.AutoLink:
		if n.AutoLinkType == ast.AutoLinkEmail {
			return "mailto:" + string(n.URL(content))
		}
		return string(n.URL(content))
	}
	return ""
}

func plainText(n ast.Node, content []byte) string {
	var plain strings.Builder
	for child := range descendants(n) {
		switch child := child.(type) {
		case *ast.Text:
			if plain.Write(child.Value(content)); child.SoftLineBreak() {
				plain.WriteByte(' ')
			}
		case *ast.CodeBlock, *ast.FencedCodeBlock:
			plain.WriteString(" " + string(child.Lines().Value(content)))
		case *ast.String:
			plain.Write(child.Value)
		default:
			if child.Type() == ast.TypeBlock {
				plain.WriteByte(' ')
			}
		}
	}
	return strings.TrimSpace(plain.String())
}

func descendants(root ast.Node) iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) {
		_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
			if entering && !yield(n) {
				return ast.WalkStop, nil
			}
			return ast.WalkContinue, nil
		})
	}
}
