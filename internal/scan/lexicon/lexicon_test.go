package lexicon_test

import (
	"strings"
	"testing"

	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

func TestWords(t *testing.T) {
	for name, want := range map[string]string{
		"issueRefund": "issue refund", "SetNX": "set nx", "set_nx": "set nx", "parseHTTPHeaderV2": "parse http header v2",
		"__TypeId__": "type id", "userIDs": "user ids", "IDsByName": "ids by name", "ORDER_PAID": "order paid",
		"go.uber.org/zap": "go uber org zap", "cloudEvents:type": "cloud events type", "größeÄndern": "größe ändern", "": "",
	} {
		if got := strings.Join(lexicon.Words(name), " "); got != want {
			t.Errorf("%q is %q, not %q", name, got, want)
		}
	}
}

func TestLists(t *testing.T) {
	for _, c := range []struct {
		list    *lexicon.List
		in, out string
	}{
		{
			lexicon.Instrument,
			"log LOG logger dbLogger mylogger LoggerInterface span tracer metrics metricsClient MeterRegistry CounterVec ackCounter REQUEST_COUNTER Timer",
			"catalog blogger encounterClient counterparty ParameterBag biometrics meterRepository MetricRepositoryInterface metricsDB timerStore spanner",
		},
		{lexicon.Reading, "isValid has_role GetByID SetNX findAll", "issueRefund hashAndStore checkout loader gettext"},
		{lexicon.Observing, "Printf warn InfoContext error_log", "printInvoice logIn inform"},
		{
			lexicon.Discriminator,
			"type ce-type ce_type cloudEvents:type x-event-name eventtype __TypeId__ meta.type routing_key",
			"status order.type contentType prototype",
		},
	} {
		for name := range strings.FieldsSeq(c.in) {
			if !c.list.Has(name) {
				t.Errorf("%s is not in its list", name)
			}
		}
		for name := range strings.FieldsSeq(c.out) {
			if match := c.list.Find(name); match.Found() {
				t.Errorf("%s: %q %s", name, match.Word, match.Meaning)
			}
		}
	}
}

func TestACallNamesTheWordThatDecided(t *testing.T) {
	for call, want := range map[lexicon.Call]struct {
		purpose lexicon.Purpose
		word    string
	}{
		{Receiver: "orderMetrics", Name: "Add"}:    {lexicon.Observe, "metrics"},
		{Receiver: "redis", Name: "SetNX"}:         {lexicon.Read, "set nx"},
		{Receiver: "channel", Name: "basicAck"}:    {lexicon.Quiet, "basic ack"},
		{Receiver: "gateway", Name: "issueRefund"}: {lexicon.Work, ""},
	} {
		if purpose, match := call.Purpose(); purpose != want.purpose || match.Word != want.word {
			t.Errorf("%v: %v by %q, want %v", call, purpose, match.Word, want)
		}
	}
}
