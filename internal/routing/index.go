package routing

import (
	"cmp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topic"
)

// bindingIndex finds an exchange's bindings by key without trying each.
type bindingIndex struct {
	exact     map[string][]*Binding
	patterns  trieNode
	templates []*Binding
	// byStem is sorted. It serves keys with run-time parts, and is made for the first.
	byStem []stemmed
}

type trieNode struct {
	children map[string]*trieNode
	bindings []*Binding
}

func (e *Exchange) indexed() *bindingIndex {
	if e.index != nil {
		return e.index
	}
	e.index = &bindingIndex{exact: map[string][]*Binding{}}
	for _, b := range e.Bindings {
		switch {
		case b.Key.Template:
			e.index.templates = append(e.index.templates, b)
		case e.Kind() == "topic" && b.Key.IsPattern():
			node := &e.index.patterns
			for _, word := range topic.Words(b.Key.Text) {
				if node.children == nil {
					node.children = map[string]*trieNode{}
				}
				if node.children[word] == nil {
					node.children[word] = &trieNode{}
				}
				node = node.children[word]
			}
			node.bindings = append(node.bindings, b)
		default:
			e.index.exact[b.Key.Text] = append(e.index.exact[b.Key.Text], b)
		}
	}
	return e.index
}

// collect visits each node once for each position, so "#" cannot make it explode.
func (root *trieNode) collect(words []string) (found []*Binding) {
	type state struct {
		node *trieNode
		at   int
	}
	seen := map[state]bool{}
	var visit func(node *trieNode, at int, isHash bool)
	visit = func(node *trieNode, at int, isHash bool) {
		if node == nil || isHash && seen[state{node, at}] {
			return
		}
		if isHash {
			seen[state{node, at}] = true
		}
		visit(node.children["#"], at, true)
		if at == len(words) {
			found = append(found, node.bindings...)
			return
		}
		if word := words[at]; word != "*" && word != "#" {
			visit(node.children[word], at+1, false)
		}
		visit(node.children["*"], at+1, false)
		if isHash {
			visit(node, at+1, true)
		}
	}
	visit(root, 0, false)
	return found
}

// stemmed is a binding with the part of its key before any wildcard or run-time part.
type stemmed struct {
	stem string
	*Binding
}

// sharingStem gives the bindings that the fixed start of a template does not rule out.
func (e *Exchange) sharingStem(key facts.Name) (found []*Binding) {
	index := e.indexed()
	if index.byStem == nil {
		for _, b := range e.Bindings {
			stem := b.Key.Shape()
			if end := strings.IndexAny(stem, "*#"+facts.Hole); end >= 0 {
				stem = strings.TrimSuffix(stem[:end], ".")
			}
			index.byStem = append(index.byStem, stemmed{stem, b})
		}
		slices.SortFunc(index.byStem, func(a, b stemmed) int { return cmp.Compare(a.stem, b.stem) })
	}
	start, _, _ := strings.Cut(key.Shape(), facts.Hole)
	for length := range len(start) + 1 {
		i, _ := slices.BinarySearchFunc(index.byStem, start[:length], func(s stemmed, stem string) int { return cmp.Compare(s.stem, stem) })
		for ; i < len(index.byStem) && (index.byStem[i].stem == start[:length] || length == len(start) && strings.HasPrefix(index.byStem[i].stem, start)); i++ {
			found = append(found, index.byStem[i].Binding)
		}
	}
	return found
}
