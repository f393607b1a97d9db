//go:build unix && cgo

package topology_test

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/evcatalog/evcatalog/internal/broker"
	"github.com/evcatalog/evcatalog/internal/config"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topology"
	"github.com/evcatalog/evcatalog/internal/pipeline"
	"github.com/evcatalog/evcatalog/test/rabbittest"
)

var transports = map[string]string{
	"defaults":                `{a: 'DSN'}`,
	"a name in the path":      `{a: 'DSN/orders'}`,
	"queue named by the path": `{a: {dsn: 'DSN/path', options: {exchange: {name: events, type: topic}}}}`,
	"null queues":             `{a: {dsn: 'DSN', options: {exchange: {name: events}, queues: ~}}}`,
	"no queues":               `{a: {dsn: 'DSN', options: {exchange: {name: events, type: direct}, queues: []}}}`,
	"binding keys": `{a: {dsn: 'DSN', options: {exchange: {name: e, ` +
		`type: topic}, queues: {some: {binding_keys: [a.*, '#', 5]}, none: {binding_keys: []}, empty: ~}}}}`,
	"the query beats options": `{a: {dsn: 'DSN/x?exchange[type]=direct&queues[q][binding_keys][0]=new&queues[r][binding_keys][]=added', ` +
		`options: {exchange: {type: topic}, queues: {q: {binding_keys: [old, kept]}}}}}`,
	"flags and arguments": `{a: {dsn: 'DSN', options: {exchange: {flags: !php/const AMQP_NOPARAM, arguments: ` +
		`{alternate-exchange: rest}}, queues: {q: {arguments: {x-message-ttl: '500', x-dead-letter-exchange: dlx}}}}}}`,
	"headers": `{a: {dsn: 'DSN', options: {exchange: {name: h, type: ` +
		`!php/const AMQP_EX_TYPE_HEADERS}, queues: {q: {binding_arguments: {x-match: any, kind: paid}}}}}}`,
	"two that share one queue": `{a: {dsn: 'DSN', options: {exchange: {name: e, type: topic}}}, b: ` +
		`{dsn: 'DSN', options: {exchange: {name: e, type: topic}, queues: {messages: {binding_keys: [k]}}}}}`,
}

func TestMessengerSetsUpWhatIsRead(t *testing.T) {
	const probe = `require 'Symfony/Component/Messenger/Bridge/Amqp/autoload.php'; require 'Symfony/Component/Yaml/autoload.php'; new AMQPConnection();`
	if err := exec.Command("php", "-r", probe).Run(); err != nil {
		stop := t.Skip
		if os.Getenv("CI") == "true" {
			stop = t.Fatal
		}
		stop("install Debian's php-cli, php-amqp, php-symfony-amqp-messenger and php-symfony-yaml:", err)
	}
	node := rabbittest.Shared(t)
	for name, configured := range transports {
		t.Run(name, func(t *testing.T) {
			dir, vhost := t.TempDir(), node.Vhost(t)
			path := filepath.Join(dir, "config", "packages", "messenger.yaml")
			text := "framework: {messenger: {transports: " + strings.ReplaceAll(configured, "DSN", node.AMQP(vhost)) + "}}"
			if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
				t.Fatal(err)
			}
			if output, err := exec.Command("php", "testdata/setup_transports.php", path).CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, output)
			}
			read, err := pipeline.Definitions(t.Context(), pipeline.Input{Dirs: []string{dir}, Progress: func(string) {}})
			live, liveErr := pipeline.Topology(t.Context(), pipeline.Input{
				Broker: broker.Connection{URL: node.AdminURL(), Timeout: time.Minute}, Config: config.Config{Vhost: vhost}, Progress: func(string) {},
			})
			if err = cmp.Or(err, liveErr); err != nil {
				t.Fatal(err)
			}
			if got, want := declarations(read), declarations(live); len(want) == 0 || !slices.Equal(got, want) {
				t.Errorf("read:\n%s\nset up:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
			}
		})
	}
}

// declarations leaves out what every vhost has, and the exchange for delays.
func declarations(t topology.Topology) (lines []string) {
	for _, e := range t.Exchanges {
		if e.Name != "" && e.Name != "delays" && !strings.HasPrefix(e.Name, "amq.") {
			lines = append(lines, fmt.Sprint("exchange ", e.Name, " ", e.Type, " ", facts.IsTrue(e.Durable), e.AutoDelete, e.Arguments))
		}
	}
	for _, q := range t.Queues {
		delete(q.Arguments, "x-queue-type") // RabbitMQ 4 adds the default
		lines = append(lines, fmt.Sprint("queue ", q.Name, " ", facts.IsTrue(q.Durable), q.AutoDelete, q.Arguments))
	}
	for _, b := range t.Bindings {
		if b.Exchange != "" {
			lines = append(lines, fmt.Sprintf("binding %s %s %q %v", b.Exchange, b.Destination, b.Key.Text, b.Arguments))
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}
