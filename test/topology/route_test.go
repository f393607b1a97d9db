//go:build unix

package topology_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// TestTheManualsExamples reruns each command in the manual that is followed by its output.
func TestTheManualsExamples(t *testing.T) {
	manual, err := os.ReadFile("../../docs/topology.md")
	examples := regexp.MustCompile("(?s)```console\n\\$ evcatalog ([^\n]*)\n(.*?)```").FindAllStringSubmatch(string(manual), -1)
	if len(examples) == 0 {
		t.Fatal("found no example: ", err)
	}
	for _, example := range examples {
		r := run(t, "", strings.Fields(example[1])...)
		expectText(t, r.stdout+r.stderr, example[2])
	}
}

func TestRouteSaysWhy(t *testing.T) {
	const twoVhosts = `{"exchanges": [{"vhost": "a", "name": "x", "type": "topic"}, {"vhost": "b", "name": "x", "type": "topic", "internal": true}]}`
	const plugins = `{
		"exchanges": [{"name": "later", "type": "x-delayed-message", "arguments": {"x-delayed-type": "direct"}}, {"name": "hash", "type": "x-consistent-hash"}],
		"bindings": [{"source": "later", "destination": "q\u001b[2J", "routing_key": "k"}, {"source": "hash", "destination": "shard", "routing_key": "1"}],
		"parameters": [{"component": "shovel", "name": "out",
		"value": {"src-uri": "amqp://", "src-exchange": "later", "src-exchange-key": "far", "dest-uri": "amqp://u:p@dc2"}}]}`
	for _, c := range []struct {
		stdin, args string
		code        int
		want        string
	}{
		{"", "k --exchange evnts", 0, `is refused: there is no such exchange; the nearest is "events"`},
		{"", `k --exchange reports --header format=pdf --header version="2"`, 0, `header version is "2", not 2`},
		{"", "k --exchange events --header CC=user.created", 0, `mail.events is bound to events with "user.created"`},
		{"", "printer --exchange=", 0, "the default exchange routes by name to printer"},
		{"", "printer --exchange amq.default", 0, "reaches 1 queue"},
		{"", "nobody --exchange=", 0, `no queue is named "nobody"`},
		{"", "k", 2, "route needs the exchange"},
		{"", "--exchange events", 2, "route needs a routing key"},
		{"", "k --exchange events --header oops", 2, "--header takes NAME=VALUE"},
		{twoVhosts, "k --exchange x", 2, `x is in several vhosts: pass --vhost one of ["a" "b"]`},
		{twoVhosts, "k --exchange x --vhost a", 0, "x has no bindings"},
		{twoVhosts, "k --exchange x --vhost b", 0, "is refused: the exchange is internal"},
		{plugins, "k --exchange later", 0, "reaches 1 queue\n\n" + `q\x1b[2J`},
		{plugins, "k --exchange hash", 0, "shard (conditional)"},
		{plugins, "far --exchange later", 0, "shovel out moves it from later to dc2, outside this broker"},
	} {
		source := "definitions.json"
		if c.stdin != "" {
			source = "-"
		}
		if r := run(t, c.stdin, strings.Fields("route --definitions "+source+" "+c.args)...); r.code != c.code || !strings.Contains(r.stdout+r.stderr, c.want) {
			t.Errorf("route %s: exit %d, want %d and %q:\n%s%s", c.args, r.code, c.code, c.want, r.stdout, r.stderr)
		}
	}
}
