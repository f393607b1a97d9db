//go:build cgo

package syntax

/*
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The little that is used of tree-sitter's public API, whose header the binding does not export.
typedef struct { uint32_t context[4]; const void *id, *tree; } TSNode;
typedef struct { uint32_t row, column; } TSPoint;
void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));
TSNode ts_tree_cursor_current_node(const void *);
uint16_t ts_tree_cursor_current_field_id(const void *), ts_node_symbol(TSNode);
bool ts_tree_cursor_goto_first_child(void *), ts_tree_cursor_goto_next_sibling(void *), ts_tree_cursor_goto_parent(void *), ts_node_is_missing(TSNode);
uint32_t ts_node_start_byte(TSNode), ts_node_end_byte(TSNode);
TSPoint ts_node_start_point(TSNode), ts_node_end_point(TSNode);

typedef struct { uint32_t start, end, row, column, lastRow, depth; uint16_t kind, field; bool missing; } entry;

static size_t list(void *cursor, entry *into, size_t room, uint32_t maxDepth, uint16_t leaf) {
	size_t count = 0;
	for (uint32_t depth = 0; count < room;) {
		TSNode n = ts_tree_cursor_current_node(cursor);
		TSPoint start = ts_node_start_point(n);
		into[count++] = (entry){
			ts_node_start_byte(n), ts_node_end_byte(n), start.row, start.column, ts_node_end_point(n).row, depth,
			ts_node_symbol(n), ts_tree_cursor_current_field_id(cursor), ts_node_is_missing(n),
		};
		if (depth < maxDepth && into[count-1].kind != leaf && ts_tree_cursor_goto_first_child(cursor)) {
			depth++;
			continue;
		}
		for (; !ts_tree_cursor_goto_next_sibling(cursor); depth--) {
			if (!ts_tree_cursor_goto_parent(cursor)) return count;
		}
	}
	return count;
}
*/
import "C"

import (
	"slices"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"
)

// The binding sends each of the parser's allocations through Go and back to
// malloc, which takes a quarter of the time. This gives it malloc itself.
func useMalloc() { C.ts_set_allocator(nil, nil, nil, nil) }

// entry is one node as C describes it.
type entry = C.entry

// list gives a tree's nodes in preorder, with one call into C rather than seven for each node.
// It leaves out the children of one kind of node.
func list(tree *sitter.Tree, leaf uint16, buffer []entry) []entry {
	cursor := tree.Walk() // it holds the C cursor and nothing else
	defer cursor.Close()
	room := int(tree.RootNode().DescendantCount()) + 1
	entries := slices.Grow(buffer[:0], room)[:room]
	return entries[:C.list(unsafe.Pointer(cursor), &entries[0], C.size_t(len(entries)), maxDepth, C.uint16_t(leaf))]
}
