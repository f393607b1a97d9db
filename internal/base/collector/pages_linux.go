package collector

import (
	"runtime"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferLargePages asks that the start of the heap be given memory 2 MiB at a time. A short
// run otherwise spends a sixth of its time in page faults, on systems that do so only on request.
// The runtime has no way to ask, so this marks a block that is never touched and hands it back.
func preferLargePages() {
	var block strings.Builder // unlike make, it does not clear what it allocates
	block.Grow(int(sparing.floor))
	block.WriteByte(0)
	_ = unix.Madvise(unsafe.Slice(unsafe.StringData(block.String()), block.Cap()), unix.MADV_HUGEPAGE) // it is only advice
	runtime.GC()
}
