package clients

import "github.com/evcatalog/evcatalog/internal/scan/rows"

// Requeue describes a method that can put a message back on its queue.
type Requeue struct {
	// When is the flag that asks for it, or empty for always.
	When rows.Arg
	// OnError is set where a library makes the call if the handler has returned an error.
	OnError bool
}

// method leaves out the receiver, which is often a type that embeds the library's.
type method struct {
	importPath, name string
	arity            int
}

var requeues = map[method]Requeue{
	{AMQP, "Nack", 2}:   {When: "$2"},
	{AMQP, "Reject", 1}: {When: "$1"},
	// A channel takes the delivery's tag first.
	{AMQP, "Nack", 3}:   {When: "$3"},
	{AMQP, "Reject", 2}: {When: "$2"},

	{wagslane, "Nack", 2}:                      {When: "$2"},
	{wagslane, "Reject", 1}:                    {When: "$1"},
	{watermill + "/message", "Nack", 0}:        {When: "$0.Requeues"},
	{watermill + "/message", "nackOnError", 1}: {When: "$1", OnError: true},
	{amqp10, "Requeue", 1}:                     {},
	{amqp10, "RequeueWithAnnotations", 2}:      {},
}

// FindRequeue describes a call, if it is one that can requeue.
func FindRequeue(importPath, name string, arity int) (Requeue, bool) {
	r, ok := requeues[method{importPath, name, arity}]
	return r, ok
}

// RequeueResult names the constant that a library's handlers return to requeue, if it has one.
func RequeueResult(importPath string) string { return requeueResults[importPath] }

var requeueResults = map[string]string{wagslane: "NackRequeue"}
