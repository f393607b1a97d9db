//go:build !gc || go1.27

package postponed

// library has nothing to run: with a toolchain whose records are not known, everything starts as usual.
type library struct{}

var graphviz, lexers library

func (library) run() {}
