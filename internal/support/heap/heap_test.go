package heap

import "testing"

func TestTheHeapMayFillItsRoomAndThenGrowsInStep(t *testing.T) {
	for live, wantGoal := range map[int]int{0: 44, 11: 44, 22: 44, 40: 68, 400: 680} {
		percent := percentFor(live << 20)
		if goal := live + max(live, smallestHeap>>20)*percent/100; goal != wantGoal {
			t.Errorf("with %d MB live, the next collection is at %d MB, and should be at %d", live, goal, wantGoal)
		}
	}
}
