//go:build unix

package topology_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/evcatalog/evcatalog/internal/broker"
	"github.com/evcatalog/evcatalog/internal/model/topology"
	"github.com/evcatalog/evcatalog/internal/routing"
	"github.com/evcatalog/evcatalog/test/rabbittest"
)

func readText(t *testing.T, name, text string) topology.Topology {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	read, err := broker.ReadFiles([]string{path}, broker.FileOptions{Root: filepath.Dir(path)})
	if err != nil {
		t.Fatal(err)
	}
	return read
}

func TestASavedTopologyKeepsTheVersionAndTheDefaultQueueType(t *testing.T) {
	node := rabbittest.Shared(t)
	vhost, version, want := node.Vhost(t), node.Version(t), ""
	if routing.ReleaseOf(version) >= routing.ReleaseOf("4.0") { // 3.10 has no such setting
		want = "quorum"
		node.Ctl(t, "update_vhost_metadata", vhost, "--default-queue-type", want)
	}
	live, err := broker.ReadLive(t.Context(), broker.Connection{URL: node.AdminURL(), Vhost: vhost, Timeout: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	text, _ := json.Marshal(broker.Export(live))
	if saved := readText(t, "saved.json", string(text)); saved.Version != version || saved.DefaultQueueTypes()[vhost] != want {
		t.Errorf("want %s and the type %q in %s", version, want, text)
	}
}

func TestOnlyOnAQuorumQueueAPolicysOverflowBeatsTheArgument(t *testing.T) {
	n := routing.New(readText(t, "definitions.json", `{
		"queues": [{"name": "classic", "arguments": {"x-overflow": "drop-head"}},
			{"name": "quorum", "arguments": {"x-overflow": "drop-head", "x-queue-type": "quorum"}}],
		"policies": [{"name": "full", "pattern": "", "definition": {"overflow": "reject-publish"}}]}`))
	for name, want := range map[string]string{"classic": "drop-head", "quorum": "reject-publish"} {
		if got, _ := n.Queue(topology.Ref{Vhost: "/", Name: name}).Settings.Text("overflow"); got != want {
			t.Errorf("%s has %q, want %q", name, got, want)
		}
	}
}

func TestATerraformResourceThatIsNotReadIsNamed(t *testing.T) {
	read := readText(t, "main.tf", "resource \"rabbitmq_exchange_topic\" \"events\" {\n  name = \"events\"\n}\n"+
		"resource \"rabbitmq_user\" \"app\" {\n  name = \"app\"\n}\n")
	if len(read.Unseen) != 1 || !strings.Contains(read.Unseen[0].Message, "rabbitmq_exchange_topic") || read.Unseen[0].At.Line != 1 {
		t.Errorf("want the exchange alone, got %+v", read.Unseen)
	}
}
