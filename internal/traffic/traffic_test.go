package traffic_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/ids"
	"github.com/evcatalog/evcatalog/internal/model/recording"
	"github.com/evcatalog/evcatalog/internal/traffic"
)

const producer, consumer, client = 4, 5, 3

// line gives a batch of one span. An attribute is NAME=VALUE, and one that starts with a dot is below "messaging".
func line(scope, name string, kind int, attributes ...string) string {
	var all []string
	for _, a := range attributes {
		if strings.HasPrefix(a, ".") {
			a = "messaging" + a
		}
		key, value, _ := strings.Cut(a, "=")
		all = append(all, fmt.Sprintf(`{"key":%q,"value":{"stringValue":%q}}`, key, value))
	}
	return fmt.Sprintf(`{"resourceSpans":[{"resource":{"attributes":[{"key":"service.name","value":{"stringValue":"crm"}}]},`+
		`"scopeSpans":[{"scope":{"name":%q},"spans":[{"name":%q,"kind":%d,"startTimeUnixNano":"1800000000000000000","attributes":[%s]}]}]}]}`+"\n",
		scope, name, kind, strings.Join(all, ","))
}

const (
	rabbit = ".system=rabbitmq"
	key    = ".rabbitmq.destination.routing_key="
	to     = ".destination.name="
)

func sent(routingKey string) string { return line("", "", producer, rabbit, to+"shop", key+routingKey) }

func read(t testing.TB, text string) (recording.Recording, error) {
	var names recording.Names
	names.Queues.Add(facts.Literal("jobs"), nil)
	names.Exchanges.Add(facts.Literal("acme:orders"), nil)
	return traffic.Read(t.Context(), []string{"-"}, traffic.Options{Names: &names, Stdin: strings.NewReader(text)})
}

// describe gives each sighting as STEP EXCHANGE KEY QUEUE COUNT, with ? for a key that was not recorded, and then the problems.
func describe(t *testing.T, text string) string {
	t.Helper()
	r, err := read(t, text)
	if err != nil {
		return "error: " + err.Error()
	}
	var all []string
	for _, s := range r.Sightings {
		if s.Keyless {
			s.Key = "?"
		}
		step := []string{"sent", "routed", "got"}[s.Step]
		all = append(all, fmt.Sprintf("%s %s|%s|%s %d", step, ids.Name(s.Exchange), ids.Name(s.Key), ids.Name(s.Queue), s.Count))
	}
	for _, p := range r.Problems {
		all = append(all, fmt.Sprintf("%d: %.36s", p.At.Line, p.Message))
	}
	return strings.Join(all, "; ")
}

func TestEachInstrumentationIsUnderstood(t *testing.T) {
	const nothing = "0: this traffic has no RabbitMQ message"
	for name, c := range map[string][2]string{
		"Node sends":      {line("", "publish shop", producer, rabbit, ".destination=shop", ".rabbitmq.routing_key=a.b"), "sent shop|a.b| 1"},
		"Node to a queue": {line("", "publish <default>", producer, rabbit, ".destination=", ".rabbitmq.routing_key=q"), "sent |q| 1"},
		"Node receives": {line("", "q process", consumer, rabbit, ".destination=shop", ".rabbitmq.routing_key=a.b", ".operation=process"),
			"got shop|a.b|q 1"},
		"Java to a queue":     {line("", "<default> publish", producer, rabbit, to+"<default>", key+"q", ".operation=publish"), "sent |q| 1"},
		"Java, anonymous":     {line("", "<generated> process", consumer, rabbit, to+"shop", key+"a.b", ".operation=process"), "got shop|a.b| 1"},
		"Java, named as 1.20": {line("", "shop process", consumer, rabbit, ".source.name=shop", key+"a.b"), "got shop|a.b| 1"},
		"Java declares":       {line("", "exchange.declare", client, rabbit), nothing},
		"1.21":                {line("", "", consumer, rabbit, to+"q", ".destination_publish.name=shop", key+"a.b"), "got shop|a.b|q 1"},
		"1.29 sends":          {line("", "", producer, rabbit, to+"shop:a:b", key+"a:b", ".operation.type=send"), "sent shop|a:b| 1"},
		"1.29 to a queue":     {line("", "", producer, rabbit, to+"q", key+"q", ".operation.type=send"), "sent |q| 1"},
		"1.29 receives":       {line("", "", consumer, rabbit, to+"shop:a.b:q", key+"a.b", ".operation.type=process"), "got shop|a.b|q 1"},
		"1.29, queue as key":  {line("", "", consumer, rabbit, to+"shop:jobs", key+"jobs", ".operation.type=process"), "got shop|jobs|jobs 1"},
		"1.29, empty key":     {line("", "", consumer, rabbit, to+"all:jobs", ".operation.type=process"), "got all|?|jobs 1"},
		"1.29, no attribute":  {line("", "", consumer, rabbit, to+"shop:a.b:q"), "got shop|a.b|q 1"},
		"1.29 settles":        {line("", "", client, rabbit, to+"shop:a.b:q", key+"a.b", ".operation.type=settle"), nothing},
		"a colon in the name": {line("", "", producer, rabbit, to+"acme:orders", key+"orders"), "sent acme:orders|orders| 1"},
		".NET to a queue":     {line("", "publish q", producer, rabbit, to+"amq.default", key+"q", ".operation.type=send"), "sent |q| 1"},
		".NET receives":       {line("", "deliver a.b", consumer, rabbit, to+"shop", key+"a.b", ".operation.type=process"), "got shop|a.b| 1"},
		".NET finds none":     {line("", "fetch (empty) q", consumer, rabbit, to+"amq.default", ".operation.type=receive"), nothing},
		"MassTransit":         {line("MassTransit", "", producer, rabbit, to+"Acme:Paid", ".operation=send"), "sent Acme:Paid|?| 1"},
		"pika":                {line("", "shop send", producer, rabbit, ".destination=shop"), "sent shop|?| 1"},
		"pika to a queue":     {line("", "jobs send", producer, rabbit, ".destination=jobs"), "sent |jobs| 1"},
		"aio-pika":            {line("", "shop,a.b send", producer, rabbit, ".destination=shop,a.b"), "sent shop|a.b| 1"},
		"Spring's template":   {line("", "", producer, "spring.rabbit.template.name=t", to+"shop", key+"a.b"), "sent shop|a.b| 1"},
		"Spring's listener":   {line("", "", consumer, "spring.rabbit.listener.id=l", to+"q"), "got |?|q 1"},
		"Kafka":               {line("", "", producer, ".system=kafka", to+"shop"), nothing},
		"a reply":             {sent("a") + line("", "", producer, rabbit, to+"", key+"amq.rabbitmq.reply-to.g1h2"), "sent shop|a| 1"},
	} {
		if got := describe(t, c[0]); got != c[1] {
			t.Errorf("%s gives %q, not %q", name, got, c[1])
		}
	}
}

func TestFilesAsTheyCome(t *testing.T) {
	clean := sent("a") + sent("a")
	var packed, indented bytes.Buffer
	zip := gzip.NewWriter(&packed)
	_, _ = zip.Write([]byte(clean))
	_ = zip.Close()
	_ = json.Indent(&indented, []byte(sent("a")), "", "  ")
	const both, cut = "sent shop|a| 2", "the last line is cut short, and is p"
	for name, c := range map[string][2]string{
		"gzipped":          {packed.String(), both},
		"Windows":          {"\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n\r\n"), both},
		"a banner":         {"Defaulted container collector\n" + clean, both},
		"indented":         {indented.String() + indented.String(), both},
		"a list":           {"[" + strings.TrimSpace(sent("a")) + ", " + strings.TrimSpace(sent("a")) + "]", both},
		"old Mac":          {strings.ReplaceAll(clean, "\n", "\r"), both},
		"braces in a text": {strings.ReplaceAll(clean, `"crm"`, `"}\\\"{\\"`), both},
		"with metrics":     {`{"resourceMetrics":[]}` + "\n" + clean, both},
		"cut":              {clean + sent("a")[:200], both + "; 3: " + cut},
		"cut in its head":  {clean + `{"resou`, both + "; 3: " + cut},
		"cut when gzipped": {packed.String()[:packed.Len()-4], both + "; 2: " + cut},
		"cut and resumed":  {sent("a")[:200] + sent("b") + clean, both + "; 1: passed over 1 damaged record, of whi"},
		"empty":            {"", "0: this traffic has no RabbitMQ message"},
	} {
		if got := describe(t, c[0]); got != c[1] {
			t.Errorf("%s gives %q, not %q", name, got, c[1])
		}
	}
	for text, want := range map[string]string{
		"s3cret\n": "holds no traces", `{"s3cret": 1}`: "holds no traces", "\x28\xb5\x2f\xfds3cret": "zstd",
		strings.Repeat(`{"s3cret":`, 2000):                 "standard input:1: this record is nested more than 1000 deep",
		sent("a") + "{" + strings.Repeat("s3cret", 12<<20): "standard input:2: this record is larger than 64 MiB",
	} {
		if got := describe(t, text); !strings.HasPrefix(got, "error: ") || !strings.Contains(got, want) || strings.Contains(got, "s3cret") {
			t.Errorf("%.20q gives %q", text, got)
		}
	}
}

func logged(format string, n int) string {
	var log strings.Builder
	for i := range n {
		name := strings.Map(func(digit rune) rune { return digit - '0' + 'a' }, fmt.Sprint(i))
		fmt.Fprintf(&log, `{"type":"published","vhost":"/","exchange":"shop","routing_keys":["`+format+`"]}`+"\n", name)
	}
	return log.String()
}

func TestMemoryFollowsTheEvents(t *testing.T) {
	if got := describe(t, logged("user.%s.left", 60_000)); got != "sent shop|user.{id}.left| 60000" {
		t.Errorf("got %.200s", got)
	}
	if got := describe(t, logged("%[1]s.%[1]s", 60_000)); !strings.Contains(got, "more than 50,000 different keys") {
		t.Errorf("got %.200s", got)
	}
}

func FuzzTraffic(f *testing.F) {
	f.Add(sent("order.17.paid") + logged("a.%s", 3))
	f.Add("{\n\"resourceSpans\": [null]\n}")
	f.Fuzz(func(t *testing.T, text string) {
		first, firstErr := read(t, text)
		if second, err := read(t, text); fmt.Sprint(first, firstErr) != fmt.Sprint(second, err) {
			t.Errorf("two readings give %v and %v", first, second)
		}
	})
}
