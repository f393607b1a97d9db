package lexicon

// These lists judge the project's own functions, types and variables.
var (
	// Decoder and Validator hold the functions whose calls only lead up to a handler. "ValidateAndSave" promises more.
	Decoder   = list("only decodes", starts("decode* unmarshal* parse*")).except(has("and"))
	Validator = list("only validates", starts("validate verify is-valid")).except(has("and"))

	// OwnObserving holds the methods of a project's own logger or counter. "Log" and "Trace" alone may be an audit service's work, or middleware.
	OwnObserving = list(Observing.meaning, Observing.phrases, Counting.phrases, is("count")).except(is("log trace"))

	// HandlerType holds the interfaces that take messages.
	HandlerType = list("handles messages", ends("handler processor listener consumer subscriber"))

	// TestDouble holds the implementations that no deployed program uses.
	TestDouble = list("is a test double", has("*mock* fake* stub*"), starts("noop* nop* no-op"))

	// Outbox holds the tables and types in which events wait to be published.
	Outbox = list("keeps events for later", has("*outbox*"))

	// EverydayMethod holds the names that say nothing of which object is called.
	EverydayMethod = list("is a name that many types have", is("get set add put update delete remove find list close open read write do wait"),
		is("from where select join exec query string error name value info debug warn with next scan encode decode parse validate tx confirm"))

	// IndirectSender holds what reaches a broker by way of a value or a table, where no chain of calls shows it.
	IndirectSender = list("may lead to the broker", has("*outbox* *publish* *subscribe*"), starts("emit*"))

	// KeyList holds the fields in which a service sends a relay the keys to bind.
	KeyList = list("lists routing keys", is("routes routing-keys binding-keys bindings"))

	// SettingsType holds the structs that a configuration is read into.
	SettingsType = list("holds settings", has("*conf* setting* option*"), starts("env* cfg"), ends("spec"))

	// ErrorVariable holds the names of errors, for where types are missing.
	ErrorVariable = list("is an error", is("e"), starts("err*"), ends("err error"))

	// AttemptCounter holds what counts how often a message has come, but not what only sorts errors.
	AttemptCounter = list("counts attempts",
		has("*attempt* *retry* *retries retried redeliver* *death* requeue-count acquired-count"),
		has(joined("delivery deliveries delivered fail failure failed", "-count count")), ends("tries fails failures"),
	).except(has("*retryable *retriable"), starts("err*"))

	// Shutdown holds what a program watches to know that it is ending.
	Shutdown = list("signals shutdown", starts("done quit exit* sig*"), is("canceled"), has("shutdown* shutting-down stop* closed closing drain*"))

	// UntellingFolder holds the folders whose name says nothing of which service is in them.
	UntellingFolder = list("says nothing of the service", is("cmd cmds main app apps server service services src internal pkg bin go golang v# v##"))
)
