package lexicon

import (
	"slices"
	"strings"
)

// These lists judge the code of languages in which functions are values, and little has a declared type.
var (
	// Growing holds the calls that add to a collection, and Entering those that give the collection within another.
	Growing  = list("adds to a collection", is("push unshift append extend insert add set setdefault update put"))
	Entering = list("gives an entry", is("get setdefault"))

	// Registry holds the tables of functions, and the functions that are put into one.
	Registry = list("holds handlers", has("*handler* *listener* *callback* subscri* consumer* route routes registry processor* dispatch*"), is("fn func cb"))

	// Scheduling holds the calls that keep a function for a request, a timer or an event.
	Scheduling = list("keeps a function for later", Request.phrases, is("use on once listen schedule cron command action path re-path url"),
		starts("add register"))

	// Request holds the calls and decorators that make a function answer a request.
	Request = list("answers requests", is("get post put patch delete all route api-route websocket query mutation"))

	// Starting holds the hooks that run as a program starts.
	Starting = list("is a part of start-up", has("start* lifespan listen ready init* setup bootstrap main connect* open*"))

	// Globals holds the libraries' objects on which a program keeps what all its parts use.
	Globals = list("is shared by a whole program", is("global global-this g state current-app"))

	// Hook holds the fields whose function a library calls.
	Hook = list("holds a callback", starts("on*"))

	// Conventional holds the functions and methods that frameworks call by their names.
	Conventional = list("is called by its name", Request.phrases,
		is("handler lambda-handler main cli create-app loader action handle run ready process execute create update destroy save"), starts("perform on"))

	// Spawning holds the calls that run a function with the arguments that follow it.
	Spawning = list("runs a function", is("submit add-task to-thread run-in-executor run-in-threadpool run-sync start-soon spawn"),
		is("call-soon call-soon-threadsafe call-later"),
		is("add-callback-threadsafe on-commit set-immediate next-tick queue-microtask run-until-complete run-coroutine-threadsafe"))

	// EmptyBase holds the libraries' classes that add no field, and call no method of their own accord.
	EmptyBase = list("adds nothing", is("object abc protocol generic base-model base-settings typed-dict named-tuple struct event-emitter enum"))

	// OutboxRow holds the classes of an outbox's rows, as against the code that writes and relays them.
	OutboxRow = list("is a row of an outbox", ends("outbox outbox-row outbox-entry outbox-record outbox-entity outbox-model outbox-item"))

	// Subscribing holds the calls by which a client that nothing describes starts to receive.
	Subscribing = list("consumes", starts("consume* subscribe* create-consumer create-subscriber"))

	// ChannelName holds the variables and fields that hold a channel.
	ChannelName = list("names a channel", has("*channel* chan ch"))

	// Emitter holds the libraries' classes that pass events on within a process.
	Emitter = list("emits events", ends("event-emitter event-emitter#"))

	// PureMethod holds the methods of texts, numbers, dates and lists, which compute whatever they are called on.
	PureMethod = list("only computes", is("trim strip lstrip rstrip split rsplit lower upper title capitalize slice substring substr join concat"),
		is("includes index-of startswith endswith starts-with ends-with replace-all pad-start pad-end match test keys values items entries"),
		is("isoformat strftime timestamp total-seconds hexdigest digest sort reverse flat copy"))

	// Queueing holds the calls by which a module that only computes passes something on all the same.
	Queueing = list("passes something on", is("put put-nowait next set-result"))

	// Batch holds the lists in which messages wait to be worked on together.
	Batch = list("gathers messages", has("batch* buffer* pending"))

	// Index holds the modules that pass on what those beside them export.
	Index = list("passes names on", is("index init"))

	// Naming holds the functions that may give a name, or what has one.
	Naming = list("may give a name", has("*key* *name* topic* queue* exchange* rout* channel* event* message* envelope* instance publisher broker bus"))

	// ToolsFolder holds the folders of scripts that people run by hand, and Provisioning those scripts that are a part of the system all the same.
	ToolsFolder  = list("holds tools", is("scripts script tools"))
	Provisioning = list("sets the broker up, or serves it", has("setup init* topology declare* provision* bootstrap consum* worker* listen*"))

	// Entered holds the methods that a language calls on an object which is made for one block.
	Entered = list("starts a block", is("enter aenter"))

	// SavingRow holds the calls by which an ORM stores the fields that it is given.
	SavingRow = list("saves a row", starts("create insert save values add put"))

	// Outgoing holds the columns of an outbox that make the message. The others say how far its sending has got.
	Outgoing = list("is a part of the message", Discriminator.phrases, Payload.phrases,
		has("exchange* routing* topic* queue* header* subject"), ends("type name key"))

	// ComputingModule holds the modules, by the first word of their name, that touch nothing outside the process.
	ComputingModule = list("is a module that only computes",
		is("builtins math random time datetime uuid re string collections itertools functools operator copy decimal hashlib hmac base64 typing enum"),
		is("dataclasses asyncio threading contextlib traceback inspect secrets sys signal pathlib urllib-parse contextvars types zoneinfo dateutil pytz"),
		is("crypto util path url events assert buffer timers perf-hooks async-hooks lodash underscore ramda dayjs moment luxon date-fns nanoid ulid"),
		is("zod joi yup ajv class-validator class-transformer jsonschema marshmallow pydantic rxjs"))

	// ObservingModule holds the loggers, tracers and counters.
	ObservingModule = list("is a module that logs, traces or counts", ObservingPackage.phrases,
		has("winston pino bunyan loguru structlog debug log4js consola prom-client ddtrace logfire warnings")).except(ObservingPackage.exceptions)

	// CommonLibrary holds the libraries after which a project is likely to name a module of its own.
	CommonLibrary = list("is the name of a common library", ComputingModule.phrases,
		is("os json logging queue email http socket platform token"),
		is("redis celery pika aio-pika kombu faststream requests httpx jwt stripe kafka sqlalchemy fastapi"))

	// BuildFolder holds the folders that a build or an installer fills.
	BuildFolder = list("holds what was built", is("dist out coverage venv virtualenv dist-packages"))

	// NoProgramFolder holds the folders below a project whose code does not run with it, unless it is imported.
	NoProgramFolder = list("holds no running code", BuildFolder.phrases,
		is("build env public static assets examples example samples docs doc benchmarks migrations alembic generated"))

	// Trial holds the names of the scripts by which people try things out.
	Trial = list("only tries something out", starts("test tests example demo"))

	// ProgramsFolder holds the folders that have one below them for each program of a repository.
	ProgramsFolder = list("holds programs", is("apps services microservices workers"))

	// SharedFolder holds the folders whose modules a deployment may put beside any program's.
	SharedFolder = list("holds shared code", has("shared common lib libs packages"))
)

// IsSideline reports whether a script, by its path within a project, is no part of what runs unless something imports it.
func IsSideline(path string) bool {
	words := strings.Split(path, "/")
	folders, name := words[:len(words)-1], words[len(words)-1]
	return slices.ContainsFunc(folders, NoProgramFolder.Has) || Trial.Has(name) || strings.HasSuffix(name, ".d.ts") ||
		slices.ContainsFunc(folders, ToolsFolder.Has) && !Provisioning.Has(name)
}
