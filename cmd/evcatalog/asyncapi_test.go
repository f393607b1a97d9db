package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const asyncAPIParser = "../../test/npm"

// oddSystem has every shape of event and of payload that the format has trouble with.
func oddSystem(t *testing.T) (args []string) {
	t.Helper()
	var bindings []map[string]string
	for _, name := range append([]string{"a/b", "a b", "a-b", "a_b", "{id}", "~1", "__proto__", "constructor", "$ref", "x-key", "0", "счёт", ""},
		hostileNames...) {
		for _, vhost := range []string{"/", "eu/west"} {
			bindings = append(bindings, map[string]string{
				"vhost": vhost, "source": "a", "destination": "q" + name, "destination_type": "queue", "routing_key": name,
			})
			if name != "" {
				bindings = append(bindings, map[string]string{
					"vhost": vhost, "source": name, "destination": name, "destination_type": "queue", "routing_key": "",
				})
			}
		}
	}
	definitions, _ := json.Marshal(map[string]any{"bindings": bindings, "exchanges": []map[string]string{
		{"vhost": "/", "name": "a", "type": "direct"}, {"vhost": "/", "name": "0", "type": "fanout"},
		{"vhost": "/", "name": "late", "type": "x-delayed-message"},
	}})
	dir := extract(t, "-- definitions.json --\n"+string(definitions)+strings.ReplaceAll(`
-- go.mod --
module m
-- contracts/keys.go --
package contracts

// Deprecated: use the next one.
const Nowhere = "no.exchange.v1"
-- sender/main.go --
package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/google/uuid"
	amqp "github.com/rabbitmq/amqp091-go"
)

type Узел struct {
	// Parent is nil at the top.
	Parent   *Узел
	Children []Узел
	Grid     map[string][][]time.Time
	ID       uuid.UUID ´json:"id"´
	Blob     []byte
	Count    int ´json:"count,string"´
}

type Odd struct {
	Ref   string ´json:"$ref"´
	ID    string ´json:"$id"´
	Proto int    ´json:"__proto__"´
	Type  bool   ´json:"type"´
	Maker string ´json:"constructor"´
}

type Envelope struct{ Data any }

func main() {
	conn, _ := amqp.Dial("amqp://localhost")
	ch, _ := conn.Channel()
	send := func(exchange, key string, v any) {
		body, _ := json.Marshal(v)
		ch.Publish(exchange, key, true, false, amqp.Publishing{Body: body, DeliveryMode: amqp.Persistent})
	}
	http.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		id, имя := r.FormValue("id"), r.FormValue("имя")
		send("a", fmt.Sprintf("device.%s.%s.%s", id, id, имя), Узел{})
		send("a", "a/b", Odd{})
		send("a", "a/b", struct{ N int }{})
		send("late", "wrapped", Envelope{Data: Узел{}})
		send("", "qa-b", nil)
	})
}
`, "´", "`"))
	return []string{dir, "--definitions", filepath.Join(dir, "definitions.json")}
}

func exportAsyncAPI(t *testing.T, args ...string) string {
	t.Helper()
	return evcatalog(t, exitClean, append([]string{"export", "--format", "asyncapi"}, args...)...)
}

func TestAsyncAPIKeepsEveryEventApart(t *testing.T) {
	args := oddSystem(t)
	text := exportAsyncAPI(t, args...)
	if text != exportAsyncAPI(t, args...) {
		t.Error("two exports differ")
	}
	var document struct{ Channels map[string]json.RawMessage }
	var catalogue struct{ Events []json.RawMessage }
	if err := json.Unmarshal([]byte(text), &document); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal([]byte(evcatalog(t, exitClean, append([]string{"export"}, args...)...)), &catalogue); err != nil ||
		len(document.Channels) != len(catalogue.Events) {
		t.Errorf("%d events have %d channels (%v)", len(catalogue.Events), len(document.Channels), err)
	}
	compact := strings.Join(strings.Fields(text), "")
	for _, want := range []string{
		`"address":"device.{id}.{id-2}.{value}"`, `"address":null,"x-routing-key":"{id}"`, `"address":"счёт"`, `"vhost":"eu/west"`, `"type":"default"`,
		`"deprecated":true`, `"x-wraps"`, `"deliveryMode":2,"mandatory":true`, `"id":{"type":"string","format":"uuid"}`, `"contentEncoding":"base64"`,
		`"additionalProperties":{"type":"array","items":{"type":"array","items":{"type":"string","format":"date-time"}}}`,
	} {
		if !strings.Contains(compact, want) {
			t.Errorf("the document lacks %s", want)
		}
	}
}

func TestOfficialParserAcceptsAsyncAPI(t *testing.T) {
	if _, err := os.Stat(asyncAPIParser + "/node_modules"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("there is no parser: run npm ci --ignore-scripts in test/npm")
	}
	files := []string{asyncAPIParser + "/parse-asyncapi.mjs"}
	for i, args := range [][]string{{shop}, {shop, "--service", "shipping"}, oddSystem(t), hostileSystem(t)} {
		file := filepath.Join(t.TempDir(), fmt.Sprint(i, ".json"))
		if err := os.WriteFile(file, []byte(exportAsyncAPI(t, args...)), 0o666); err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	if output, err := exec.CommandContext(t.Context(), "node", files...).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
