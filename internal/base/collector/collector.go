// Package collector paces the garbage collector for a command that builds up a
// large result and then exits.
package collector

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

// pace says when to collect.
type pace struct {
	// floor is the heap below which nothing is collected. A small scan ends before it gets there,
	// and in a large one each collection marks the shared packages and the facts again.
	floor uint64
	// growth is the percentage by which a larger heap grows between collections.
	growth uint64
}

var (
	usual, sparing = pace{384 << 20, 100}, pace{208 << 20, 35}
	current        atomic.Pointer[pace]
)

// runtimeFloor is the runtime's own floor at 100 percent. It scales with the percentage.
const runtimeFloor = 4 << 20

// Pace takes over from the default, unless the user has set GOGC.
func Pace() {
	if os.Getenv("GOGC") == "" {
		current.Store(&usual)
		debug.SetGCPercent(-1)
		preferLargePages()
		adjust()
		go keepAdjusting()
	}
}

// Spare trades time for a third less memory, for a command in which the scan of Go is the lesser part.
func Spare() {
	if current.CompareAndSwap(&usual, &sparing) {
		adjust()
	}
}

// keepAdjusting polls, since a percentage that suits a small heap lets a larger one grow unchecked. A cleanup
// would come too late: it waits for the sweeper, which waits for an idle core.
func keepAdjusting() {
	for range time.Tick(20 * time.Millisecond) {
		adjust()
	}
}

func adjust() {
	now := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/gogc:percent"}}
	metrics.Read(now)
	if percent := current.Load().percentFor(now[0].Value.Uint64()); uint64(percent) != now[1].Value.Uint64() {
		debug.SetGCPercent(percent)
	}
}

func (p pace) percentFor(live uint64) int {
	return int(max(p.growth, (p.floor-min(live, p.floor))*100/max(live, runtimeFloor)))
}
