package scanner_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

// tangle declares walk0, which makes 2⁴⁰ calls that all differ, and ends in the statement.
func tangle(last string) string {
	return repeat(40, `func walk$i(path string, visit func()) {
		if len(os.Args) > 1 { walk$next(path+"l", visit) }
		if len(os.Args) > 2 { walk$next(path+"r", visit) }
	}`) + "func walk40(path string, visit func()) { " + last + " }"
}

func keysOf(c *catalog.Catalog) (keys []string) {
	for _, e := range c.Events {
		keys = append(keys, e.Key)
	}
	return keys
}

func TestATangleThatLeadsToNoClientIsLeft(t *testing.T) {
	t.Parallel()
	found := scan(t, write(t, program(tangle(`if path == "" { visit() }`), `walk0("", func() { mq.Publish("visited") }); mq.Publish("after")`)))
	if !slices.Equal(keysOf(found), []string{"after", "visited"}) || len(found.Findings) > 0 {
		t.Errorf("the events are %v, and the findings %v", keysOf(found), found.Findings)
	}
}

func TestTangledEntryPointsLeaveStepsForTheOthers(t *testing.T) {
	t.Parallel()
	found := scan(t, write(t, program(tangle(`if path == "" { mq.Publish("never") }`), repeat(12, `go walk0("$i", nil)`)+`go mq.Publish("late")`)))
	if !slices.Equal(keysOf(found), []string{"late"}) || len(found.Problems) == 0 || !found.Problems[0].Stopped {
		t.Errorf("the events are %v, and the problems %v", keysOf(found), found.Problems)
	}
}

func TestAnOutboxIsFilledHoweverLongTheWayToIt(t *testing.T) {
	t.Parallel()
	found := scan(t, write(t, program(`import "database/sql"
		var db *sql.DB
		func keep(key string) { db.Exec("INSERT INTO outbox (key) VALUES ($1)", key) }
		func sell() {`+repeat(9000, `println()`)+`keep("item.sold") }`,
		`sell()
		var key string
		db.QueryRow("SELECT key FROM outbox").Scan(&key)
		mq.Publish(key)`)))
	if !slices.Equal(keysOf(found), []string{"item.sold"}) {
		t.Errorf("the events are %v", keysOf(found))
	}
}

func TestCallsTooDeepToFollowAreReported(t *testing.T) {
	t.Parallel()
	found := scan(t, write(t, program(repeat(1100, "func f$i() { f$next() }")+`func f1100() { mq.Publish("deep") }`, `mq.Publish("near"); f0()`)))
	if len(found.Problems) != 1 || !strings.Contains(found.Problems[0].Message, "limit of nested calls") {
		t.Errorf("the events are %v, and the problems %v", keysOf(found), found.Problems)
	}
}
