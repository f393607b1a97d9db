package main

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	amqp "github.com/rabbitmq/amqp091-go"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/test/rabbittest"
)

// runningShop is the example's services, connected to a real broker.
type runningShop struct {
	*testing.T
	bin, amqpURL string
	// lines gets each line of each service's log, as the service's name and the line's words.
	lines chan []string
}

func (s runningShop) command(service string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.Context(), filepath.Join(s.bin, service), args...)
	cmd.Env = append(os.Environ(), "AMQP_URL="+s.amqpURL)
	return cmd
}

func (s runningShop) start(service string) {
	cmd := s.command(service)
	log, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		s.Fatal(err)
	}
	s.Cleanup(func() { _ = cmd.Wait() })
	go s.read(service, log)
}

func (s runningShop) read(service string, log io.Reader) {
	for lines := bufio.NewScanner(log); lines.Scan(); {
		s.lines <- append([]string{service}, strings.Fields(lines.Text())[2:]...)
	}
}

func (s runningShop) next() []string {
	select {
	case line := <-s.lines:
		return line
	case <-time.After(time.Minute):
		s.Fatal("the services have gone quiet")
		return nil
	}
}

// drain gives what happened to the messages so far. It sends each queue a last
// message and waits for it; the queues come in the order that events flow in.
func (s runningShop) drain(queues []string) (observed []string) {
	conn, err := amqp.Dial(s.amqpURL)
	if err != nil {
		s.Fatal(err)
	}
	defer conn.Close()
	channel, err := conn.Channel()
	for _, queue := range queues {
		if err == nil {
			err = channel.PublishWithContext(s.Context(), "", queue, false, false, amqp.Publishing{Body: []byte("{}")})
		}
		if err != nil {
			s.Fatal(err)
		}
		for line := s.next(); line[1] != "received" || line[2] != queue; line = s.next() {
			if (line[1] == "received" || line[1] == "dropped" || line[1] == "published") && line[2] != queue {
				observed = append(observed, strings.Join(line, " "))
			}
		}
	}
	return observed
}

func TestCatalogueEqualsTheRunningShop(t *testing.T) {
	node := rabbittest.Shared(t)
	vhost := node.Vhost(t)
	s := runningShop{t, t.TempDir(), node.AMQP(vhost), make(chan []string, 1000)}
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-C", shop, "-o", s.bin, "./...").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	var queues []string
	for _, service := range []string{"stock", "shipping", "billing"} {
		s.start(service)
		line := s.next()
		if line[1] != "listening" {
			t.Fatal(line)
		}
		queues = append(queues, line[2])
	}
	for _, action := range []string{"place", "cancel", "refund"} {
		log, err := s.command("order", action, "1").CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, log)
		}
		s.read("order", strings.NewReader(string(log)))
	}
	observed := s.drain(queues)

	var c catalog.Catalog
	_, site := build(t, shop, "--broker", node.AdminURL(), "--vhost", vhost)
	if err := json.Unmarshal([]byte(site["catalog.json"]), &c); err != nil {
		t.Fatal(err)
	}
	var predicted []string
	for _, e := range c.Events {
		for _, p := range e.Publishers {
			predicted = append(predicted, p.Service+" published "+e.Key)
		}
		for _, d := range e.Deliveries {
			if predicted = append(predicted, d.Service+" received "+e.Key+" from "+d.Queue); d.Verdict == facts.Unhandled {
				predicted = append(predicted, d.Service+" dropped "+e.Key)
			}
			if d.State != catalog.Live {
				t.Errorf("%s reaches %s by a binding that is %s", e.Key, d.Queue, d.State)
			}
		}
	}
	slices.Sort(observed)
	if slices.Sort(predicted); !slices.Equal(observed, predicted) || !slices.Contains(observed, "shipping dropped order.order.refunded.v1") {
		t.Errorf("the services did:\n%s\nthe catalogue says:\n%s", strings.Join(observed, "\n"), strings.Join(predicted, "\n"))
	}
	if page := parse(t, site["index.html"]).text; !strings.Contains(page, "Broker read 20") {
		t.Errorf("the overview does not say when the broker was read:\n%s", page)
	}
	for name, content := range site {
		if strings.HasPrefix(name, "queues/") && strings.HasSuffix(name, ".html") && !isForward(content) &&
			(!strings.Contains(content, ">live<") || !strings.Contains(content, "/#/queues/")) {
			t.Errorf("%s lacks its bindings' state or its link to the management UI", name)
		}
		if strings.Contains(content, "guest") {
			t.Errorf("%s holds the broker's credentials", name)
		}
	}
}
