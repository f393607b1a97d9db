package lexicon

// These lists judge a Go function without source by its name.
var (
	// GoComputing adds Go's own idioms, and AMQP 1.0's ways to settle, to Computing.
	GoComputing = list("only computes, waits or acknowledges", is("accept discard requeue done err context"))

	// Cancelling holds the names given to a context's cancel function.
	Cancelling = list("stops a job", starts("cancel*"))

	// Dying holds the calls of a logger that do not return.
	Dying = list("ends the program", is("fatal panic"), is(joined("fatal panic", "f ln w")))

	// Performing holds the end of a chain of calls that only built a request, as in "req.Do()".
	Performing = list("sends a request", starts("do exec* send* run save flush start post put delete write"))

	// Writing holds the calls of a StreamPackage that produce output.
	Writing = list("writes", starts("write copy fprint*"), is("encode"))

	// Retrying holds the functions that return what their callback does.
	Retrying = list("calls its argument until it succeeds", starts("do retry with-retry"), is("execute"))

	// CallsAtOnce holds the functions that call their callback before they return.
	CallsAtOnce = list("calls its argument at once",
		starts("do retry with-retry transact* run-in-t* with-t* exec-tx begin-func begin-tx each for-each range walk filter must"),
		is("execute update view map"))

	// PoolJob holds the calls that pass a job to the function that a pool was made with.
	PoolJob = list("runs a job in a pool", is("invoke process submit"))

	// Testing holds what may test a key that is passed to it.
	Testing = list("tests its argument", starts("match* has contains is equal* includes"))

	// Encoding holds the calls that turn a value into bytes.
	Encoding = list("encodes", is("marshal marshal-indent marshal-to-string marshal-string"))

	// Unmarshalling holds the calls that read bytes into a value.
	Unmarshalling = list("decodes", has("unmarshal* decode deserialize parse json body-parser"))
	// Packing holds the calls by which the packages for protobuf's Any put a message into one.
	Packing = list("packs a message", is("new marshal-any"))

	// ReadingRows holds the calls that fill their argument from a database.
	ReadingRows = list("reads rows", starts(rowReaders))

	// Filling holds the calls that write through a pointer argument.
	Filling = list("fills its argument", starts(fillers), starts(joined("must- should-", fillers)))

	// SavingRecord holds the calls by which an ORM stores a struct.
	SavingRecord = list("saves a record", starts("create insert save named-exec put upsert"), is("model"))

	// SettingLookup holds the calls of a SettingsPackage that give one value.
	SettingLookup = list("reads a setting", is(lookups), is(joined("must-", lookups)), is(joined(lookups, "-or -or-default -default -with-default")))

	// VariableLookup holds the helpers of any package that give an environment variable, or else their second argument.
	VariableLookup = list("reads a variable",
		starts("get-env getenv env-or env-string must-get-env lookup-env string-from-env")).except(ends("int bool duration"))
	// Resolving holds the calls by which a container or a context gives back what was put in.
	Resolving = list("gives a stored object", starts(resolvers), starts(joined("must-", resolvers)))

	// Registering holds the calls after which any method of an object may be called.
	Registering = list("registers an object",
		starts("register"), is("handler handler-from-mux handler-with-options"), around("new", "handler server schema"))

	// RegisteringServer holds the functions that gRPC and its gateway generate, such as RegisterOrdersServer.
	RegisteringServer = list("registers a generated server", around("register", "server handler handlers")).except(is("register-server register-handler*"))

	// EntryMethod holds the methods by which a framework runs an object.
	EntryMethod = list("is called by a framework", is("serve-http run start serve execute init on-start"), starts("handle* process* consume*"))

	// EarlyHook holds the callbacks that a command's framework runs before the others.
	EarlyHook = list("runs first", has("pre-run"), is("before on-initialize"))

	// CommandBody holds the fields in which a subcommand has what it runs.
	CommandBody = list("is what a command runs", is("run run-e action"))

	// Publishing and Consuming hold the calls of a client that nothing describes.
	Publishing = list("publishes", starts("publish* send* emit* produce*"))
	Consuming  = list("consumes", starts("consume* subscribe* listen* start run handle*"),
		starts(joined("add- set- register-", "consumer subscriber handler topic-message command-handler")))

	// ErrorValue and ErrorConstructor hold what certainly is, or makes, an error.
	ErrorValue       = list("is an error", starts("err"), is("eof canceled deadline-exceeded"))
	ErrorConstructor = list("makes an error", is("error errorf"), around("new", "error"))
)

const (
	rowReaders = "scan struct-scan find first take last select get all one"
	fillers    = rowReaders + " unmarshal* decode parse process read load bind body-parser populate copy"
	resolvers  = "get invoke resolve load value make"
	lookups    = "get getenv get-env string strings str string-slice get-string get-strings get-str get-string-slice get-env-string get-env-str"
)
