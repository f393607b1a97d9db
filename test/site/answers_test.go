package site_test

import (
	"os"
	"strings"
	"testing"
)

func answers(t *testing.T) site {
	t.Helper()
	return buildArchive(t, string(must(os.ReadFile("testdata/answers.txtar"))))
}

func (s site) omits(t *testing.T, page string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if strings.Contains(s.text(page), phrase) {
			t.Errorf("%s has %q", page, phrase)
		}
	}
}

const placedPage, refundedPage = "events/shop/order.placed.html", "events/shop/order.refunded.html"

func TestAnEventsPageFollowsItsChain(t *testing.T) {
	b := newTab(t, answers(t).onDisk(), desktop)
	b.open(placedPage)
	b.shows(".chain a.key", "invoice.issued|order.placed")
	b.shows(".chain .tag", "back to the start")
	b.shows(".causes a.key", "invoice.issued")
	b.shows(".symbols:has(.event) li", "event|service that gets one and publishes the next|back to the start")
	b.click(".canvas .event:not(.focus) a")
	b.shows("h1", "invoice.issued")
	b.open("services/billing.html")
	b.shows("#down ~ table:nth-of-type(3) td:first-child", "invoice.issued")
}

func TestPagesSayWhoReadsWhat(t *testing.T) {
	s := answers(t)
	b := newTab(t, s.onDisk(), desktop)
	b.open(placedPage)
	b.shows("#payload + table td > .key", "main.Charge|imsi")
	s.says(t, placedPage, "contracts.OrderPlacedV1", "[]struct")
	s.omits(t, placedPage, "struct{", "Order events")
	b.open("queues.html")
	b.fill(".filter input", "work")
	b.shows("tbody td:nth-child(3)", "billing, mail")
}

func TestCountsCellsAndArrowsOpen(t *testing.T) {
	b := newTab(t, answers(t).onDisk(), desktop)
	b.open("index.html")
	b.click(".legend a.unhandled")
	b.shows("tbody td:first-child a", "order.placed|order.refunded")
	b.open("matrix.html")
	b.click("tbody tr:last-child a.unhandled")
	b.shows("h1, :target", "order.refunded|Received by")
	b.open("services/billing.html")
	b.eval(`document.querySelector('.edge a[href*="to=mail"]').dispatchEvent(new MouseEvent("click", {bubbles: true})); ""`)
	b.shows(".filter button, tbody td:first-child a", "from billing to mail ✕|invoice.issued")
	b.click(".filter button")
	b.shows(".filter output", "")
}

func TestAFilterGoesByOneReceiversVerdictAndSurvivesAReload(t *testing.T) {
	b := newTab(t, answers(t).onDisk(), desktop)
	for page, names := range map[string]string{"events.html": "tbody td:first-child a", "matrix.html": "tbody th a"} {
		b.open(page)
		b.fill(".filter input", "billing")
		b.choose(".filter select", "unhandled")
		b.shows(names, "order.refunded")
		b.open(page + b.eval(`location.search`))
		b.shows(names, "order.refunded")
		b.open(page + "?filter=mail+unhandled")
		b.shows(names, "order.placed")
	}
}

func TestSearchKnowsWhatCodeAndDocumentsCallThings(t *testing.T) {
	b := newTab(t, answers(t).onDisk(), desktop)
	b.open("index.html")
	for query, want := range map[string]string{
		"IssuedRoute":             "invoice.issued",
		"contracts.OrderRefunded": "order.refunded",
		"contracts.OrderPlacedV1": "order.placed",
		"imsi":                    "order.placed",
		"how they work":           "Refunds: how they work",
		"chargeback":              "Escalation",
		`exchange=shop queue=billing routing_key="order.refunded"`: "order.refunded",
	} {
		b.fill(".search input", query)
		b.shows("#result-0 strong", want)
	}
	b.fill(".search input", "chargeback")
	b.shows("#result-0 strong", "Escalation")
	b.press("\r")
	b.shows(":target, :target + p", "Escalation|Tell finance of the chargeback for <order-id>.")
}

func TestDocumentsOnOnePageKeepTheirOwnHeadings(t *testing.T) {
	s := answers(t)
	b := newTab(t, s.onDisk(), desktop)
	b.open(refundedPage)
	b.click("#doc2 p a")
	b.shows(":target + p", "Call the bank.")
	b.click("#doc p a")
	b.shows(":target + p", "Tell finance of the chargeback for <order-id>.")
	s.says(t, "findings.html", "the value of title is not valid YAML")
}

// A word is split if its letters lie on two lines.
const splitWords = `{
	const split = [], walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
	while (walker.nextNode()) {
		if (walker.currentNode.parentElement.closest(".unseen")) continue;
		for (const word of walker.currentNode.data.matchAll(/[A-Za-z]{2,16}|:\d+/g)) {
			const range = new Range();
			range.setStart(walker.currentNode, word.index);
			range.setEnd(walker.currentNode, word.index + word[0].length);
			if (new Set([...range.getClientRects()].map(box => Math.round(box.top))).size > 1) split.push(word[0]);
		}
	}
	split.join() + (document.documentElement.scrollWidth > innerWidth ? " too wide" : "");
}`

func TestNoWordOrLineNumberIsSplit(t *testing.T) {
	s := buildArchive(t, strings.NewReplacer(
		"-- billing/", "-- services/accounting/receivables/reconciliation/billing/", `"billing"`, `"accounting.receivables.reconciliation.billing"`,
	).Replace(string(must(os.ReadFile("testdata/answers.txtar")))))
	for _, width := range []int64{phone, 900, desktop} {
		b := newTab(t, s.onDisk(), width)
		for _, page := range []string{placedPage, "services/billing.html", "queues.html", "findings.html"} {
			if b.open(page); b.eval(splitWords) != "" {
				t.Errorf("%s at %d pixels splits %s", page, width, b.eval(splitWords))
			}
		}
	}
}
