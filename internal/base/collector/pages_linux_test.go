package collector

import (
	"runtime"
	"testing"

	"golang.org/x/sys/unix"
)

func TestAskingForLargePagesTouchesNone(t *testing.T) {
	peakKiB := func() int64 {
		var usage unix.Rusage
		if err := unix.Getrusage(unix.RUSAGE_SELF, &usage); err != nil {
			t.Fatal(err)
		}
		return usage.Maxrss
	}
	// The runtime clears the whole of a block that starts in memory that was used before.
	runtime.KeepAlive(make([]byte, 16<<20))
	runtime.GC()
	before := peakKiB()
	preferLargePages()
	if grown := peakKiB() - before; grown > 32<<10 {
		t.Errorf("it took %d MiB", grown>>10)
	}
}
