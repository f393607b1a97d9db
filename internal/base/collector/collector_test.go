package collector

import "testing"

func TestGoalIsTheFloorOrAShareAboveWhatIsLive(t *testing.T) {
	for _, live := range []uint64{0, 1 << 20, 4 << 20, 100 << 20, 200 << 20, sparing.floor, 3 << 30} {
		percent := uint64(sparing.percentFor(live))
		goal, want := max(live+live*percent/100, runtimeFloor*percent/100), max(sparing.floor, live+live*sparing.growth/100)
		if goal > want || goal < want-want/50 {
			t.Errorf("with %d MiB live the goal is %d MiB, not %d", live>>20, goal>>20, want>>20)
		}
	}
}
