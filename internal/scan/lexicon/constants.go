package lexicon

// These lists tell the contracts' events from their other constants.
var (
	// Contracts holds the packages and folders that define a system's events.
	Contracts = list("holds the contracts", has("contracts"))

	// KeyName holds the constants and types that are named for a routing key.
	KeyName = list("names a routing key", has("*key* *event* *topic* rout* subject* command* message*"))

	// ExchangeName and NoEventName count at either end of a name: "ExchangeRateUpdated" is an event all the same, by EventEnding.
	ExchangeName = list("names an exchange", starts("exchange"), ends("exchange exchange-name"))
	NoEventName  = list("names neither a key nor an exchange",
		starts("queue header content-type prefix suffix mime dlq dlx vhost env err"),
		ends("*queue queue-name header content-type encoding prefix suffix pattern separator format layout version"),
		ends("dlq dlx vhost url kind exchange-type consumer-tag"))

	// EventEnding holds the names that say what has happened. In LoggedInQueue the "In" belongs to the verb, so it names a queue.
	EventEnding = list("says what has happened",
		ends(participles), ends(joined(participles, "-v#* -event -key")), ends(joined(joined("*ed-", "to from in into on"), "-queue -exchange")),
	).except(ends(joined(joined("logged- signed- checked- opted- clocked- turned- switched-", "in on"), "-queue -exchange")))

	// Enumeration holds the words that part an enumeration's name from its member's, as in SearchTypeUser.
	Enumeration = list("names an enumeration", is("type status state kind role mode level priority category"))

	// LoggedArgument holds the calls whose arguments end in a log, and so say nothing of a constant's use.
	LoggedArgument = list("logs its argument", starts("print* fprint* debug* info* warn* error* fatal* panic* log* trace* msg*"), is("str string"))

	// OtherProtocol and Broker hold the names that say which protocol the code near a constant speaks.
	OtherProtocol = list("speaks another protocol", starts("ws"), has("*socket* frame* kafka* redis* nats mqtt* sse"))
	Broker        = list("speaks to the broker", has("*amqp* *rabbit* routing-key* routingkey* bind*"), starts("publish*"))
)

const participles = "*ed *sent *paid *built done *set"

// Identity holds the run-time parts of a name that say whose message it is, or in which deployment, and not what has happened.
var Identity = list("tells users or deployments apart",
	has("id ids uuid guid user* tenant* org* account* customer* device* session* client email serial imsi iccid host* node instance env* namespace"))
