package history

import (
	"fmt"
	"testing"
	"time"

	"hearth/agentcore/event"
	"hearth/store"
)

func TestASwarmsRunsPushOutNoneOfTheUsersOwn(t *testing.T) {
	records := store.New(t.TempDir())
	defer records.Close()
	h := New(records, nil, nil)
	ops := []store.Op{runTable.Put("own", RunInfo{ID: "own", Outcome: event.Done, Started: time.Unix(1, 0)})}
	for i := range keptSwarmRuns + 2 {
		ops = append(ops, runTable.Put(fmt.Sprint(i), RunInfo{
			ID: fmt.Sprint(i), Outcome: event.Done, Swarm: "s", Started: time.Unix(int64(2+i), 0),
		}))
	}
	if err := records.Batch(ops...); err != nil {
		t.Fatal(err)
	}
	if err := h.prune(); err != nil {
		t.Fatal(err)
	}
	all, _ := h.List()
	if last, err := h.Find("last"); len(all) != keptSwarmRuns+1 || last.ID != "own" {
		t.Errorf("%d runs are left, and the last is %q (%v)", len(all), last.ID, err)
	}
}
