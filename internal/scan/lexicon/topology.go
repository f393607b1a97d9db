package lexicon

import "strings"

// The failure path is found by how queues and exchanges are wired. Names count only where that shows nothing.
var (
	// WaitingQueue is the only hint for a queue whose messages carry their own expiry.
	WaitingQueue = list("names a queue in which messages wait", has(numbered("retry retries delay delayed wait waiting backoff ttl")))

	// RetryQueue holds the waiting queues for second attempts, whose messages are events that are already known.
	RetryQueue = list("names a queue for second attempts", has("*retry* *retrie* *backoff* back-off"))

	deadLetters = list("names a place for dead letters",
		has(numbered("dlx dlq deadletter deadletters dead-letter dead-letters parkinglot parking-lot")))
)

// NamesDeadLetters is the only hint for a queue or an exchange to which a policy that was not read sends dead letters.
// "parking" counts only as a suffix that is set apart: orders.parking, but not CarParking.
func NamesDeadLetters(name string) bool {
	stem, parks := strings.CutSuffix(name, "parking")
	return deadLetters.Has(name) || parks && strings.TrimRight(stem, "._-") != stem
}

// numbered gives each word alone and run together with a number: retry, retry5s and 5retry.
func numbered(words string) string {
	const digit = "[0123456789]"
	return words + " " + joined(words, digit+"*") + " " + joined("*"+digit, words)
}
