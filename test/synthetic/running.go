package synthetic

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"strings"
)

const spanFormat = `{"traceId":"%032x","spanId":"%016x","name":"%s","kind":%d,"startTimeUnixNano":"%d","endTimeUnixNano":"%[5]d","attributes":[%s],"status":{}}`

func attributes(pairs ...string) string {
	var all []string
	for i := 0; i < len(pairs); i += 2 {
		all = append(all, fmt.Sprintf(`{"key":%q,"value":{"stringValue":%q}}`, pairs[i], pairs[i+1]))
	}
	return strings.Join(all, ",")
}

// WriteTraces writes at least size bytes of spans, all of RabbitMQ: 20 services send and receive 200 events, half of them with a UUID in the key.
func WriteTraces(path string, size int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	for n, written := 0, 0; written < size; {
		service := fmt.Sprint("remote-", string(rune('a'+n/500%20)))
		var spans []string
		for ; len(spans) < 500; n++ {
			key := fmt.Sprintf("%c.%c", 'a'+n%20, 'a'+n/20%10)
			if n%2 == 0 {
				key += fmt.Sprintf(".%08x-0000-4000-8000-%012x", n, n)
			}
			name, kind := "publish remote", 4
			if n%3 == 0 {
				name, kind = service+" process", 5
			}
			spans = append(spans, fmt.Sprintf(spanFormat, n+1, n+1, name, kind, 1_800_000_000_000_000_000+n, attributes(
				"messaging.system", "rabbitmq", "messaging.destination.name", "remote", "messaging.rabbitmq.destination.routing_key", key,
				"messaging.message.id", fmt.Sprint(n), "server.address", "rabbit")))
		}
		length, _ := fmt.Fprintf(out, `{"resourceSpans":[{"resource":{"attributes":[%s]},"scopeSpans":[{"spans":[%s]}]}]}`+"\n",
			attributes("service.name", service), strings.Join(spans, ","))
		if written += length; length == 0 { // Flush says why
			break
		}
	}
	return cmp.Or(out.Flush(), file.Close())
}

// WriteUserQueues writes definitions that have a queue for each user, bound to that user's keys and to one for all.
func WriteUserQueues(path string, users int) error {
	var queues, bindings []string
	for i := range users {
		queues = append(queues, fmt.Sprintf(`{"name":"inbox.%d","vhost":"/","durable":true,"auto_delete":false,"arguments":{}}`, i))
		for _, key := range []string{fmt.Sprintf("user.%d.#", i), "everyone.greeted"} {
			bindings = append(bindings,
				fmt.Sprintf(`{"source":"users","vhost":"/","destination":"inbox.%d","destination_type":"queue","routing_key":%q}`, i, key))
		}
	}
	return os.WriteFile(path, fmt.Appendf(nil, `{"exchanges":[{"name":"users","vhost":"/","type":"topic"}],"queues":[%s],"bindings":[%s]}`,
		strings.Join(queues, ",\n"), strings.Join(bindings, ",\n")), 0o666)
}
