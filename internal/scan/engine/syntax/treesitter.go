//go:build cgo

package syntax

import (
	"slices"
	"strings"
	"sync"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"
)

// Available reports whether this build can parse.
const Available = true

// language holds a grammar's names by their numbers, which saves a call into C for each.
type language struct {
	*sitter.Language
	kinds, fields []string
	named         []bool
	leaf          uint16
	keepsTokens   []string
}

// Grammar is a language that can be parsed. It is loaded on first use.
type Grammar struct{ load func() *language }

// NewGrammar takes the function that a tree-sitter grammar's binding exports.
func NewGrammar(binding func() unsafe.Pointer, options Options) Grammar {
	return Grammar{sync.OnceValue(func() *language { return describe(sitter.NewLanguage(binding()), options) })}
}

var chooseAllocator = sync.OnceFunc(useMalloc)

func describe(grammar *sitter.Language, options Options) *language {
	chooseAllocator()
	l := &language{Language: grammar, fields: []string{""}, keepsTokens: options.KeepsTokens}
	if options.Leaf != "" {
		l.leaf = grammar.IdForNodeKind(options.Leaf, true)
	}
	for id := range uint16(grammar.NodeKindCount()) {
		l.kinds, l.named = append(l.kinds, grammar.NodeKindForId(id)), append(l.named, grammar.NodeKindIsNamed(id))
	}
	for id := range uint16(grammar.FieldCount()) {
		l.fields = append(l.fields, grammar.FieldNameForId(id+1))
	}
	return l
}

var entryBuffers = sync.Pool{New: func() any { return new([]entry) }}

// Parse gives as much of a file as the grammar accepts.
func Parse(grammar Grammar, text string) Tree {
	c := copier{language: grammar.load(), text: text}
	parser := sitter.NewParser()
	defer parser.Close()
	if err := parser.SetLanguage(c.Language); err != nil {
		panic(err) // the versions in go.mod do not go together
	}
	// The binding copies each chunk, and keeps the copies until the end.
	const chunk = 4096
	parsed := parser.ParseWithOptions(func(offset int, _ sitter.Point) []byte {
		return []byte(text[min(offset, len(text)):min(offset+chunk, len(text))])
	}, nil, nil)
	defer parsed.Close()
	buffer, _ := entryBuffers.Get().(*[]entry)
	defer entryBuffers.Put(buffer)
	*buffer = list(parsed, c.leaf, *buffer)
	c.rest = *buffer
	c.storage, _ = storages.Get().(*storage)
	c.storage.nodes, c.storage.children = slices.Grow(c.storage.nodes[:0], len(c.rest)), slices.Grow(c.storage.children[:0], len(c.rest))
	c.Root = c.node(&Node{})
	return c.Tree
}

type copier struct {
	Tree
	*language
	// rest holds the nodes that have yet to be copied.
	rest []entry
	text string
	// open holds the children so far of the nodes that are being copied.
	open []*Node
}

// add and keep never move what they hold, as Parse has made room for every node.
func (s *storage) add(n Node) *Node {
	s.nodes = append(s.nodes, n)
	return &s.nodes[len(s.nodes)-1]
}

func (s *storage) keep(children []*Node) []*Node {
	if len(children) == 0 {
		return nil
	}
	s.children = append(s.children, children...)
	return slices.Clip(s.children[len(s.children)-len(children):])
}

// node copies the next node and all within it. It gives nil for punctuation.
func (c *copier) node(parent *Node) *Node {
	from := c.rest[0]
	c.rest = c.rest[1:]
	hasChild := func() bool { return len(c.rest) > 0 && c.rest[0].depth > from.depth }
	kind, field := Rejected, c.fields[from.field]
	if id := int(from.kind); id < len(c.kinds) && from.depth < maxDepth && !bool(from.missing) {
		if kind = c.kinds[id]; !c.named[id] && field == "" && !hasChild() && !slices.Contains(c.keepsTokens, parent.Kind) {
			return nil
		}
	}
	n := c.storage.add(Node{
		Kind: kind, Field: field, Text: c.text[from.start:from.end], Line: int32(from.row) + 1,
		Column: int32(from.column) + 1, LastLine: int32(from.lastRow) + 1,
	})
	if kind == Rejected {
		c.Rejections = append(c.Rejections, n)
	}
	var comment *Node
	first := len(c.open)
	for hasChild() {
		switch child := c.node(n); {
		case child == nil:
		case strings.HasSuffix(child.Kind, "comment"):
			c.Comments = append(c.Comments, child)
			if len(c.open) == first || c.open[len(c.open)-1].LastLine < child.Line {
				child.Comment, comment = comment, child
			}
		default:
			child.Comment, comment = comment, nil
			c.open = append(c.open, child)
		}
	}
	n.Children, c.open = c.storage.keep(c.open[first:]), c.open[:first]
	return n
}
