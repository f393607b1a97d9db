// Package postponed puts off the start-up of libraries that most commands never use.
//
// go-graphviz compiles its WebAssembly in an init function, which takes several times as
// long as a check, and Chroma reads all of its lexers in one. Neither has a lazy mode, and
// Go has no lazy import. So this package, which is initialised before them, marks their
// initialisation as done, and runs it when it is asked to.
package postponed

// Graphviz must be called before any use of github.com/goccy/go-graphviz.
func Graphviz() { graphviz.run() }

// Lexers must be called before any use of github.com/alecthomas/chroma/v2/lexers.
func Lexers() { lexers.run() }
