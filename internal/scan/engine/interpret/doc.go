// Package interpret evaluates the object language abstractly. It finds the values
// that reach a framework's calls, and the conditions under which a received message
// reaches work. It knows no language and no framework: a [Language] and a [Framework] do.
//
// # One consumer
//
// Take this listener, in any language:
//
//	on(key, body) {
//		if (key == "order.paid") { topic = "invoice.sent" } else { return }
//		invoices.save(body)
//		bus.send(topic, body)
//	}
//
// The framework calls [Machine.Consume], and within it [Machine.Run] with two [Received]
// values: the key and the body of a message of which nothing is known. The machine has a
// path, which is the condition under which the running code is reached. It starts as "always".
//
//  1. Comparing a Received with a [Text] gives a [Bool] that holds where the key is
//     "order.paid". The "if" tells the consumer's recorder of that test.
//  2. Both sides run, one after the other, each on its part of the path. The second returns,
//     so the path after the "if" is "the key is order.paid". Had it assigned another topic,
//     the variable would hold a [Choice] of the two texts, each with its condition.
//  3. The call of save has no source. The framework and the language's library are asked, and
//     neither knows it. The lexicon finds no word in it that only logs or reads, so it is
//     recorded as work on the current path, and gives an [Unknown].
//  4. The framework knows send, and calls [Machine.Publish] with the text "invoice.sent".
//
// The result is one publish, and a dispatch in which "order.paid" is handled and any other key
// is not. Calls that have source are inlined, so the same holds through any number of helpers.
//
// # The whole program
//
// A framework enters the consumers and declarations that it knows of. [Machine.EnterRest] then
// follows each method, function or top-level code that the [CallGraph] says may lead to the
// framework, with unknown arguments. [Machine.Repeat] does all this again while a key is found to
// come from a stored object, such as an outbox's row, whose making has yet to be seen.
//
// Steps, depth and the size of conditions are bounded. Every bound ends in an unknown
// value or a reported problem, and never in a gap.
//
// # Who sees what
//
// A framework has the exported methods of [Machine]. A language has those of [Core] as well.
package interpret
