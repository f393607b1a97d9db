package ids_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/ids"
)

func TestShapes(t *testing.T) {
	var known ids.Vocabulary
	for _, name := range []string{"retry.5000", "sensor.10.*", "user.{userID}.{action}", "order.{verb}", "{anything}"} {
		known.Add(facts.Written(name), func(part string) bool { return part == "userID" || part == "anything" })
	}
	for name, want := range map[string]string{
		"order.3f2a9c1e-77d0-4b6f-9a51-0c8e1d2b3a4f.paid": "order.{id}.paid", "cart.65f1c2ab9d3e4f0012ab34cd": "cart.{id}",
		"job.01ARZ3NDEKTSV4RRFFQ69G5FAV.done": "job.{id}.done", "device.ORD-2026-0042.seen": "device.ORD-{id}.seen", "inbox-user12345": "inbox-user{id}",
		"mail.ann@example.org.sent": "mail.{id}.sent", "amq.gen-Xa2_kq": "{id}", "a.17.b.42": "a.{id}.b.{id}",
		"user.alice.login": "user.{id}.login", "dev-00:1b:44:aa:3a:b7": "dev-{id}",
		"retry.6000": "retry.{id}", "sensor.11.heat": "sensor.{id}.heat",
	} {
		if got := ids.Name(known.Shape(name)).Text; got != want {
			t.Errorf("%s gives %s, not %s", name, got, want)
		}
	}
	for _, name := range []string{
		"order.paid.v12", "s3.object.created", "file.sha256.checked", "oauth2TokenRefreshedForApiV2", "priority.1", "cafe.added", "order.refunded",
		"retry.5000", "sensor.10.heat", "", "größe.geändert",
	} {
		if got := known.Shape(name); got != name {
			t.Errorf("%s gives %s", name, ids.Name(got))
		}
	}
}

func TestFamilies(t *testing.T) {
	words := func(format string, n int) (all []string) {
		for i := range n {
			all = append(all, fmt.Sprintf(format, string(rune('a'+i/26))+string(rune('a'+i%26))))
		}
		return all
	}
	var known ids.Vocabulary
	known.Add(facts.Literal("user.aa.login"), nil)
	for _, c := range []struct {
		shapes []string
		want   string
		joined int
	}{
		{strings.Fields("user.u7.left user.u8.left user.u42.left"), "user.u{id}.left", 3},
		{[]string{"user.7.left", "user." + facts.Hole + ".left"}, "user.{id}.left", 1},
		{words("user.%s.login", 101), "user.{id}.login", 100},
		{words("inbox-%s", 100), "inbox-{id}", 100},
		{words("order.%s", 99), "", 0},
		{words("%s", 200), "", 0},
		{strings.Fields("paid.v1 paid.v2 paid.v3 PaidV1 PaidV2 PaidV3 step.1 step.2"), "", 0},
	} {
		families := known.Families(c.shapes)
		for shape, family := range families {
			if ids.Name(family).Text != c.want {
				t.Errorf("%s is of the family %s", shape, ids.Name(family))
			}
		}
		if len(families) != c.joined {
			t.Errorf("%d of those like %q are in a family, not %d", len(families), c.shapes[0], c.joined)
		}
	}
}

func TestTheIDsOfOneNameAreFoundInAnother(t *testing.T) {
	found := ids.In("inbox.1.from.ann", "inbox."+facts.Hole+".from."+facts.Hole)
	if !slices.Equal(found, []string{"1", "ann"}) {
		t.Fatalf("got %q", found)
	}
	if got := ids.Name(ids.Without("u1.ann.announced.11.v1", found)).Text; got != "u{id}.{id}.announced.11.v1" {
		t.Errorf("got %s", got)
	}
}
