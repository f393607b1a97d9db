// Package eval runs a Go program in the abstract, from its main function, to learn which names
// reach each call of a RabbitMQ client, and under which conditions a delivery reaches work.
//
// # One program
//
//	func main() {
//		queue := cmp.Or(os.Getenv("QUEUE"), "billing")
//		ch.QueueBind(queue, "order.*", "shop", false, nil)
//		deliveries, _ := ch.Consume(queue, "", false, false, false, false, nil)
//		for d := range deliveries {
//			switch d.RoutingKey {
//			case "order.paid":
//				ledger.Charge(d.Body)
//			default:
//				log.Printf("unknown event %s", d.RoutingKey)
//			}
//		}
//	}
//
// The machine runs main statement by statement (stmt.go, expr.go). os.Getenv gives an unknown
// of the kind "setting", and cmp.Or makes it the text "billing", marked as a default (settings.go).
//
// QueueBind has no source, so the table of clients is asked (unseen.go). Its row says which
// argument is the key, and the binding becomes a fact (client.go). Consume gives a channel that
// belongs to a new consumer. The loop finds nothing on it yet, and stays as its listener (channel.go).
//
// Once main, its goroutines and its callbacks have run (task.go), the consumer gets one message of
// which nothing is known (message.go), and the loop's body runs with it. d.RoutingKey is an
// unknown that stands for the key (subject.go), so the case is the condition key = "order.paid".
// Each clause runs under its own condition, which is called the path (branch.go).
//
// The machine tells a dispatch.Recorder what happens on which path: a test of the key, work for
// "order.paid", a complaint for the rest. Only the names of Charge and Printf say which is which
// (package lexicon). The recorder turns that into conditions with verdicts.
//
// # What it assumes
//
// Both sides of a branch run on one heap, and values remember the conditions that chose them
// (heap.go, choice.go). Calls are inlined, so two uses of one wrapper never mix.
//
// Errors are taken not to happen, though the code that handles them is visited, and a look-up may
// find nothing. The body of a loop runs once unless its items are known. Whatever cannot be followed
// becomes an unknown, which remembers where it was lost. budget.go holds the bounds.
package eval
