package lexicon

// Purpose is what a call without source is for, as far as its names tell.
type Purpose int

// A wrong guess of Work can hide a gap but never invent one, so that is the default.
const (
	Work Purpose = iota
	// Quiet computes, decodes, waits or acknowledges.
	Quiet
	// Observe logs, traces or counts.
	Observe
	// Read looks something up, as validation does.
	Read
)

// Call is the names in a call such as "s.metrics.Inc()". Any of them may be empty.
type Call struct {
	// Receiver is the variable or field that the call is made on, and Type is its type's short name.
	Receiver, Type string
	Name           string
}

// Purpose judges a call, and gives the word that decided. Work needs no word.
func (c Call) Purpose() (Purpose, Match) {
	if match := Observing.Find(c.Name); match.Found() {
		return Observe, match
	}
	if match := Instrument.FindIn(c.Receiver, c.Type); match.Found() {
		return Observe, match
	}
	if match := Computing.Find(c.Name); match.Found() {
		return Quiet, match
	}
	if match := Reading.Find(c.Name); match.Found() {
		return Read, match
	}
	return Work, Match{}
}

// IsWork reports whether nothing in its names says that it is less.
func (c Call) IsWork() bool {
	purpose, _ := c.Purpose()
	return purpose == Work
}

const logLevels = "debug info notice warn warning error exception verbose critical alert emergency fatal panic trace log msg print fprint"

var (
	// Observing holds the calls of loggers, tracers and counters.
	Observing = list("only logs, traces or counts",
		is(logLevels), is(joined(logLevels, "f ln w -context -ctx")),
		is("dump var-dump error-log syslog writeln print-r print-stack-trace"),
		is("with-field with-fields with-error with-label-values inc observe record-error set-attributes add-event"))

	// Instrument holds the variables and types that log, trace or count. A service whose business
	// is metrics keeps them in a repository, which is no instrument.
	Instrument = list("names a logger, a tracer or a counter",
		is("log span mdc"), has("*logger* *tracer* *histogram* *stopwatch* *statsd* sentry"),
		has("metric metrics meter meters counter counters gauge gauges timer timers"),
	).except(has("*blogger*"), ends(dataStores), ends(joined(dataStores, "-interface -impl")))

	// Settling holds the calls that tell the broker what became of a delivery.
	Settling = list("answers the broker", is("ack nack reject basic-ack basic-nack basic-reject"))

	// Computing holds the calls that leave no mark: they convert, check, build, wait or settle.
	Computing = list("only computes, waits or acknowledges",
		Settling.phrases,
		is("close lock unlock r-lock r-unlock acquire release wait sleep commit rollback roll-back"),
		starts("marshal* unmarshal* encode* decode* valid* assert* require* new with to as of from parse random*"),
		is("serialize deserialize normalize denormalize string format equals now value-of"))

	// Reading holds the calls that ask a database or a service, and change nothing there.
	Reading = list("only looks something up",
		starts("get find first exists check query select load fetch is has contains read verify lookup count"),
		starts("scan next result where model table ping seen allow begin set-nx"))
)

const dataStores = "*repo *repository *dao *store *storage *db collection table mapper"
