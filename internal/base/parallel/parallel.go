// Package parallel spreads work that cannot fail over the cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls do for each index below n, on every core. Its goroutines live
// on from one call to the next, as growing a stack for each costs more than a small job.
//
// A panic comes out in the caller's goroutine once the others have ended, where it can be recovered from.
func Each(n int, do func(i int)) {
	var fault atomic.Pointer[any]
	var next atomic.Int64
	var group sync.WaitGroup
	work := func() {
		defer func() {
			if caught := recover(); caught != nil {
				fault.CompareAndSwap(nil, &caught)
			}
		}()
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			do(i)
		}
	}
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		group.Go(work)
	}
	work()
	if group.Wait(); fault.Load() != nil {
		panic(*fault.Load())
	}
}
