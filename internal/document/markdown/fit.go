package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	extension "github.com/yuin/goldmark/extension/ast"
)

func (p Placement) fit(root ast.Node, content []byte) {
	if title := titleOf(root); title != nil && p.WithoutTitle {
		root.RemoveChild(root, title)
	}
	nodes := slices.Collect(descendants(root))
	anchors := p.fitHeadings(nodes)
	// Backwards, so that an image within a link is settled before the link.
	for _, n := range slices.Backward(nodes) {
		switch n.(type) {
		case *extension.Table: // it may scroll, which a keyboard must be able to do
			n.SetAttributeString("tabindex", []byte("0"))
		case *ast.Link, *ast.Image, *ast.AutoLink:
			replaceLink(n, content, p.target(destinationOf(n, content), anchors))
		}
	}
}

func (p Placement) fitHeadings(nodes []ast.Node) (anchors map[string]bool) {
	const deepest = 6
	anchors, top := map[string]bool{}, deepest
	for _, n := range nodes {
		if h, ok := n.(*ast.Heading); ok {
			top = min(top, h.Level)
		}
	}
	for _, n := range nodes {
		if h, ok := n.(*ast.Heading); ok {
			if h.Level = min(h.Level-top+p.TopLevel, deepest); anchorOf(h) != "" {
				anchors[anchorOf(h)] = true
				h.SetAttributeString("id", []byte(p.AnchorPrefix+anchorOf(h)))
			}
		}
	}
	return anchors
}

func (p Placement) target(destination string, anchors map[string]bool) string {
	switch anchor, local := strings.CutPrefix(destination, "#"); {
	case web.MatchString(destination):
		return destination
	case local && anchors[anchor]:
		return "#" + p.AnchorPrefix + anchor
	case local || p.Resolve == nil:
		return ""
	}
	return p.Resolve(destination)
}

// replaceLink puts a plain link, or with no URL only its text, in the place of a link or an image.
func replaceLink(n ast.Node, content []byte, url string) {
	parent := n.Parent()
	if auto, ok := n.(*ast.AutoLink); ok {
		n.AppendChild(n, ast.NewString(auto.Label(content)))
	} else if plainText(n, content) == "" {
		n.AppendChild(n, ast.NewString([]byte(strings.ToLower(n.Kind().String()))))
	}
	for outer := parent; outer != nil; outer = outer.Parent() {
		if outer.Kind() == ast.KindLink || outer.Kind() == ast.KindImage {
			url = ""
		}
	}
	link := ast.NewLink()
	if link.Destination = []byte(url); url != "" {
		parent.InsertBefore(parent, n, link)
	}
	for n.HasChildren() {
		if url != "" {
			link.AppendChild(link, n.FirstChild())
		} else {
			parent.InsertBefore(parent, n, n.FirstChild())
		}
	}
	parent.RemoveChild(parent, n)
}
