package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const usesWrapper = `-- go.mod --
module example.com/shop

go 1.26

require (
	example.com/messaging v1.0.0
	example.com/colours v1.0.0
	github.com/rabbitmq/amqp091-go v1.10.0 // indirect
)
-- main.go --
package main

import (
	"os"

	"example.com/colours"
	"example.com/messaging"
)

func main() {
	messaging.Publish("order.paid")
	messaging.Publish("order.voided")
	messaging.Subscribe("billing", "order.*", func(key string, body []byte) {
		if key == "order.paid" {
			os.WriteFile(colours.Red, body, 0o600)
		}
	})
}
`

const wrapper = `package messaging

import amqp "github.com/rabbitmq/amqp091-go"

var ch *amqp.Channel

func Publish(key string) { ch.Publish("shop", key, false, false, amqp.Publishing{}) }

func Subscribe(queue, pattern string, handle func(string, []byte)) {
	ch.QueueBind(queue, pattern, "shop", false, nil)
	deliveries, _ := ch.Consume(queue, "", true, false, false, false, nil)
	for d := range deliveries {
		handle(d.RoutingKey, d.Body)
	}
}
`

// offer puts version 1.0.0 of a module into a folder that the go command takes for a proxy.
func offer(t *testing.T, proxy, module, requires, source string) {
	t.Helper()
	goMod := "module " + module + "\n" + requires
	var archive bytes.Buffer
	packed := zip.NewWriter(&archive)
	for name, text := range map[string]string{"go.mod": goMod, "source.go": source} {
		file, err := packed.Create(module + "@v1.0.0/" + name)
		if err == nil {
			_, err = file.Write([]byte(text))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	stem := filepath.Join(proxy, module, "@v", "v1.0.0")
	if err := errors.Join(packed.Close(), os.MkdirAll(filepath.Dir(stem), 0o777),
		os.WriteFile(stem+".info", []byte(`{"Version": "v1.0.0"}`), 0o666),
		os.WriteFile(stem+".mod", []byte(goMod), 0o666),
		os.WriteFile(stem+".zip", archive.Bytes(), 0o666)); err != nil {
		t.Fatal(err)
	}
}

func TestDownloadFetchesOnlyWhatLeadsToAClient(t *testing.T) {
	dir, proxy, cache := extract(t, usesWrapper), t.TempDir(), t.TempDir()
	t.Setenv("GOPROXY", "file://"+filepath.ToSlash(proxy))
	t.Setenv("GOSUMDB", "off")
	t.Setenv("GOMODCACHE", cache)
	before := readTree(t, dir)
	expect := func(code int, want string, flags ...string) {
		t.Helper()
		if out := evcatalog(t, code, append([]string{"check", dir}, flags...)...); !strings.Contains(out, want) {
			t.Errorf("check %s does not say %q:\n%s", flags, want, out)
		}
	}

	offer(t, proxy, "example.com/colours", "", "package colours\n\nconst Red = \"red\"\n")
	expect(2, "pass --download")
	expect(2, "example.com/messaging", "--download")

	offer(t, proxy, "example.com/messaging", "require github.com/rabbitmq/amqp091-go v1.10.0\n", wrapper)
	expect(2, "pass --download")
	expect(1, `shop receives "order.voided" but has no handler`, "--download")
	expect(1, `shop receives "order.voided" but has no handler`)

	if _, err := os.Stat(filepath.Join(cache, "example.com", "colours@v1.0.0")); err == nil {
		t.Error("a module that leads to no client was downloaded")
	}
	if after := readTree(t, dir); len(after) != len(before) || after["go.mod"] != before["go.mod"] {
		t.Error("the scanned folder has changed")
	}
}
