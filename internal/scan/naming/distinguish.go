package naming

import (
	"slices"
	"strconv"
	"strings"
)

// Distinguish makes the names of several repositories' services unique. Those that clash are
// preceded by the words of their repository's folder, nearest first, and failing that are numbered.
// One that says nothing, such as "app", gives way to the folder's.
func Distinguish(names, folders []string) []string {
	names = slices.Clone(names)
	words := make([][]string, len(names))
	for i, folder := range folders {
		words[i] = slices.DeleteFunc(strings.Split(folder, "/"), func(word string) bool { return word == "" || word == names[i] || untelling(word) })
		if last := len(words[i]) - 1; last >= 0 && untelling(names[i]) {
			names[i], words[i] = words[i][last], words[i][:last]
		}
	}
	for clash := true; clash; {
		count := map[string]int{}
		for _, name := range names {
			count[name]++
		}
		clash = false
		for i, name := range names {
			if last := len(words[i]) - 1; count[name] > 1 && last >= 0 {
				names[i], words[i], clash = words[i][last]+"-"+name, words[i][:last], true
			}
		}
	}
	taken, twins := map[string]bool{}, map[string]int{}
	for i, name := range names {
		for taken[names[i]] {
			twins[name]++
			names[i] = name + "-" + strconv.Itoa(twins[name]+1)
		}
		taken[names[i]] = true
	}
	return names
}

// Tells reports whether a module's name says which code it is, as "app" does not.
func Tells(module string) bool {
	return strings.Contains(module, "/") || !untelling(module)
}
