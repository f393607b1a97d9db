package eval

import (
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/golang/clients"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// purpose is what a call without source is for, as far as its names tell.
// A wrong guess toward purposeWork can hide a gap but never invent one, so that
// is the default.
type purpose int

const (
	purposeWork purpose = iota
	// purposeQuiet computes, decodes, waits or acknowledges.
	purposeQuiet
	// purposeObserve logs, traces or counts.
	purposeObserve
	// purposeRead looks something up, as validation does.
	purposeRead
)

var (
	quietPackage = lexicon.Compile(`^(bufio|bytes|cmp|compress/.*|context|crypto/.*|encoding(/.*)?|errors|fmt|hash(/.*)?|io|iter|maps|math(/.*)?` +
		`|net/url|path(/.*)?|reflect|regexp|runtime(/.*)?|slices|sort|strconv|strings|sync(/.*)?|time|unicode(/.*)?|unsafe)$` +
		`|golang\.org/x/(exp|sync|text|time)|protobuf|(?i:errors?|eris|uuid|ulid|json|sonic|msgpack|avro|cbor|yaml|valid|jsonschema|strcase|backoff|retry|/lo$|/cast$|mapstructure|copier)`)
	observingPackage = lexicon.Compile(`(?i)(^|[/-])(s|g|k|zero|hc)?log(rus|ger|ging|s|r|x)?($|[/.-])|/zap|opentelemetry|(^|[^hm])otel|opentracing|opencensus` +
		`|prometheus|statsd|(^|[^o])metric|sentry|newrelic|datadog|dd-trace|/(apm|obs|observ\w+|stats|monitor\w*)$|/apm/|^expvar|trac(e($|[^a])|ing)|telemetry|fatih/color|spew`)
	// instrumentedPackage matches a client that also traces, such as otelsql, and generated clients.
	instrumentedPackage = lexicon.Compile(`(sqlx?|gorm|pgx|pq|mongo|redis|http|grpc)($|[/.])|(pb|/proto)($|/)`)
	observingName       = lexicon.Compile(`^(Debug|Info|Warn|Warning|Error|Fatal|Panic|Print|Fprint|Log|Trace|Msg)(f|ln|w|Context|Ctx)?$` +
		`|^(With(Fields?|Error|LabelValues)|Inc|Observe|RecordError|SetAttributes|AddEvent)$`)
	quietName = lexicon.Compile(`^(Ack|Nack|Reject|Accept|Discard|Requeue|Close|Done|Err|Commit|Rollback|Lock|Unlock|RLock|RUnlock|Wait|Acquire|Release` +
		`|String|Context|Unmarshal\w*|Marshal\w*|Decode\w*|Encode\w*|Valid\w*|cancel\w*|New[A-Z]?\w*|With[A-Z]\w*)$`)
	readingName = lexicon.Compile(`^(Get|Find|First|Exists|Check|Query|Select|Load|Is|Has|Read|Begin|SetNX|Verify|Lookup|Count|Scan|Next|Result|Where|Model|Table|Ping|Seen|Allow)([A-Z]\w*)?$`)
	// performingName matches the end of a chain of calls that only built a request.
	performingName = lexicon.Compile(`^(Do|Exec|Send|Run|Save|Flush|Start|Post|Put|Delete|Write)`)
	writingPackage = lexicon.Compile(`^(io|bufio|fmt|encoding/(json|csv|gob|xml|binary)|compress/.*)$`)
	writingName    = lexicon.Compile(`^(Write|Copy|Fprint|Encode$)`)
	// retries matches the functions that return what their callback does.
	retries = lexicon.Compile(`^(Do|Retry|WithRetry|Execute$)`)
	// poolMethod matches the calls that pass a job to the function that a pool was made with.
	poolMethod = lexicon.Compile(`^(Invoke|Process|Submit)$`)
	dyingName  = lexicon.Compile(`^(Fatal|Panic)(f|ln|w)?$`)
	// testingName matches what may test a key that is passed to it.
	testingName = lexicon.Compile(`^(Match|Has|Contains|Is|Equal|Includes)`)
	// deciphering packages give results that follow from the key that went in.
	decipheringPackage = lexicon.Compile(`^(strings|bytes|regexp|path(/filepath)?|slices|maps|strconv|sort|fmt)$|/lo$|strcase|glob|wildcard`)
	// runsAtOnce matches the functions that call their callback before they return.
	runsAtOnce = lexicon.Compile(`^(Do|Retry|Transaction|Transact|RunInT|WithT|WithRetry|Execute$|ExecTx|BeginFunc|BeginTx|Update$|View$|Each|ForEach|Range|Walk|Map$|Filter|Must)`)
	// entryMethod matches the methods by which a framework runs an object.
	entryMethod = lexicon.Compile(`^(ServeHTTP|Run|Start|Serve|Execute|Init|OnStart)$|^(Handle|Process|Consume)`)
	// registersObject matches the calls after which any method of an object may be called.
	registersObject = lexicon.Compile(`^Register|^New\w*(Handler|Server|Schema)|^Handler(FromMux|WithOptions)?$`)
	generatedServer = lexicon.Compile(`^Register\w+(Server|Handlers?)$`)
)

// target is the callee of a call without source.
type target struct {
	pkg, name string
	// receiver is nil for a function, and receiverType "?" where it is not known.
	receiver     value
	receiverType string
	receiverName string
	holds        value
}

func (t target) String() string {
	if t.pkg == "" {
		return t.name
	}
	return t.pkg[strings.LastIndex(t.pkg, "/")+1:] + "." + t.name
}

type purposeKey struct{ pkg, name, receiverType, receiverName string }

func (m *machine) purposeOf(t target) purpose {
	key := purposeKey{t.pkg, t.name, t.receiverType, t.receiverName}
	p, cached := m.purposes[key]
	if !cached {
		p = t.purpose(withoutOwner(t.pkg, m.entry.Path+"/"))
		m.purposes[key] = p
	}
	return p
}

// withoutOwner drops the start that a package's path shares with the program's: a company that is
// called "metrics" says nothing of what its packages do.
func withoutOwner(pkg, program string) string {
	shared := 0
	for i := 0; i < len(pkg) && i < len(program) && pkg[i] == program[i]; i++ {
		if pkg[i] == '/' {
			shared = i
		}
	}
	return pkg[shared:]
}

func (t target) purpose(pkg string) purpose {
	_, _, modelled := clients.Model(t.pkg)
	switch {
	case observingPackage.MatchString(pkg) && !instrumentedPackage.MatchString(pkg), observingName.MatchString(t.name) && t.name != "Errorf" || t.name == "Errorf" && t.receiver != nil,
		lexicon.Instrument.Has(t.receiverName), lexicon.Instrument.Has(t.receiverType):
		return purposeObserve
	case modelled, quietPackage.MatchString(pkg), quietName.MatchString(t.name):
		return purposeQuiet
	case readingName.MatchString(t.name):
		return purposeRead
	}
	return purposeWork
}
