// Raise the version once initTask is seen to be the same in that release's runtime/proc.go.
//go:build gc && !go1.27

package postponed

import (
	"sync"
	"unsafe"
)

// initTask is the linker's record of one package's initialisation. Its functions follow it.
type initTask struct{ state, functions uint32 }

const (
	pending = 0
	done    = 2
)

// The task of a package that is not in the program is zero, which has nothing to run.
var (
	//go:linkname wasmTask github.com/goccy/go-graphviz/internal/wasm..inittask
	wasmTask initTask
	//go:linkname cgraphTask github.com/goccy/go-graphviz/cgraph..inittask
	cgraphTask initTask
	//go:linkname gvcTask github.com/goccy/go-graphviz/gvc..inittask
	gvcTask initTask
	//go:linkname graphvizTask github.com/goccy/go-graphviz..inittask
	graphvizTask initTask
	//go:linkname lexersTask github.com/alecthomas/chroma/v2/lexers..inittask
	lexersTask initTask
)

var (
	graphviz = hold(&wasmTask, &cgraphTask, &gvcTask, &graphvizTask)
	lexers   = hold(&lexersTask)
)

// library is the packages that were held back, each after those that it imports.
type library struct {
	tasks []*initTask
	once  sync.Once
}

// hold leaves alone a package that has had its turn. None has: they need packages such as
// os, which come after this one as long as it imports no more than sync.
func hold(tasks ...*initTask) *library {
	l := &library{}
	for _, t := range tasks {
		if t.state == pending {
			t.state, l.tasks = done, append(l.tasks, t)
		}
	}
	return l
}

func (l *library) run() {
	l.once.Do(func() {
		for _, t := range l.tasks {
			for i := range uintptr(t.functions) {
				// A function value points to the address of its code.
				code := unsafe.Add(unsafe.Pointer(t), unsafe.Sizeof(*t)+i*unsafe.Sizeof(i))
				(*(*func())(unsafe.Pointer(&code)))()
			}
		}
	})
}
