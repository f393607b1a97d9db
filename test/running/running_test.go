// Package running_test holds what evcatalog says of a running system against a real one.
package running_test

import (
	"context"
	"html"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	amqp "github.com/rabbitmq/amqp091-go"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/pipeline"
	"github.com/evcatalog/evcatalog/internal/render/pages"
	"github.com/evcatalog/evcatalog/test/rabbittest"
)

func TestMain(m *testing.M) {
	code := m.Run()
	rabbittest.Stop()
	os.Exit(code)
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// connect gives a channel to a new vhost that has the definitions.
func connect(t *testing.T) (node *rabbittest.Node, vhost string, ch *amqp.Channel) {
	t.Helper()
	node = rabbittest.Shared(t)
	vhost = node.Vhost(t)
	node.Import(t, vhost, must(os.ReadFile("testdata/definitions.json")))
	conn := must(amqp.Dial(node.AMQP(vhost)))
	t.Cleanup(func() { _ = conn.Close() })
	ch = must(conn.Channel())
	check(t, ch.Confirm(false))
	return node, vhost, ch
}

func publish(t *testing.T, ch *amqp.Channel, key string, times int, m amqp.Publishing) {
	t.Helper()
	var last *amqp.DeferredConfirmation
	for range times {
		last = must(ch.PublishWithDeferredConfirm("shop", key, false, false, m))
	}
	last.Wait()
}

func run(t *testing.T, in pipeline.Input) *pipeline.Result {
	t.Helper()
	in.Progress = func(string) {}
	result, err := pipeline.Run(t.Context(), in)
	check(t, err)
	return result
}

// await repeats a check until it finds no fault, as a broker counts and logs with a delay.
func await(t *testing.T, fault func() string) {
	t.Helper()
	for deadline := time.Now().Add(90 * time.Second); ; time.Sleep(250 * time.Millisecond) {
		if found := fault(); found == "" {
			return
		} else if time.Now().After(deadline) {
			t.Fatal(found)
		}
	}
}

type site map[string]string

func render(t *testing.T, result *pipeline.Result) site {
	t.Helper()
	files := site{}
	check(t, pages.Write(context.Background(), result.Catalog, result, func(path string, content []byte) error {
		files[path] = string(content)
		return nil
	}, func(string) {}))
	return files
}

var (
	tag     = regexp.MustCompile(`(?s)<svg.*?</svg>|<[^>]*>`)
	forward = regexp.MustCompile(`href="(?:\.\./)+([^"]+)">Go to the page`)
)

// says takes a page's address in the default vhost, which forwards to that in the test's own.
func (s site) says(t *testing.T, page string, phrases ...string) {
	t.Helper()
	if moved := forward.FindStringSubmatch(s[page]); moved != nil {
		page = moved[1]
	}
	text := strings.Join(strings.Fields(html.UnescapeString(tag.ReplaceAllString(s[page], " "))), " ")
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%s lacks %q:\n%s", page, phrase, text)
		}
	}
}

func (s site) lacks(t *testing.T, secrets ...string) {
	t.Helper()
	for path, content := range s {
		for _, secret := range secrets {
			if strings.Contains(path+content, secret) {
				t.Errorf("%s has %q", path, secret)
			}
		}
	}
}

func event(t *testing.T, c *catalog.Catalog, key string) *catalog.Event {
	t.Helper()
	for _, e := range c.Events {
		if e.Key == key {
			return e
		}
	}
	t.Fatalf("there is no event %q", key)
	return nil
}
