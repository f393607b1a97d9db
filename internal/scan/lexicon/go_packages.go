package lexicon

// These lists judge a Go package without source by its import path.
var (
	// ComputingStandardPackage holds the parts of Go's standard library that touch nothing outside the process.
	ComputingStandardPackage = list("is a package that only computes",
		is("bufio bytes cmp context errors fmt io iter maps net-url reflect regexp slices sort strconv strings time unsafe"),
		starts("compress crypto encoding hash math path runtime sync unicode"))

	// ComputingPackage holds the libraries that encode, validate, wrap errors or wait.
	ComputingPackage = list("is a package that only computes",
		has("x-exp x-sync x-text x-time *protobuf* *error *errors errorx eris *uuid *ulid *json* sonic *msgpack *avro *cbor *yaml *valid*"),
		has("strcase backoff retry mapstructure copier"), ends("lo cast"))

	// ObservingPackage holds loggers, tracers and counters, but no client that also traces, such as otelsql, and no generated one.
	ObservingPackage = list("is a package that logs, traces or counts",
		has("log logs logger logging logrus logr logx slog glog klog zerolog hclog zap* fatih-color spew"),
		has("otel* opentracing opencensus *telemetry* trace tracer tracing dd-trace apm sentry* newrelic datadog"),
		has("*metric* prometheus* *statsd expvar"), ends("obs observ* stats monitor*"),
	).except(has("*ometric* *sql *sqlx *gorm *pgx *pq *mongo *redis *http *grpc *pb proto"))

	// OwnLoggingPackage holds the names that a project gives to its wrapper of a logger.
	OwnLoggingPackage = list("is a package that logs, traces or counts", is("log logs logger logging metrics tracing telemetry"))

	// StreamPackage holds the packages that write to whatever they are given: a buffer, or a file or connection.
	StreamPackage = list("writes to a stream",
		is("io bufio fmt encoding-json encoding-csv encoding-gob encoding-xml encoding-binary"), starts("compress"))

	// TextPackage holds the packages whose results follow from the key that went in.
	TextPackage = list("works on text",
		is("strings bytes regexp path path-filepath slices maps strconv sort fmt"), ends("lo"), has("strcase *glob wildcard"))

	// SettingsPackage holds the readers of flags, the environment and configuration files.
	SettingsPackage = list("reads settings",
		is("flag"), has("pflag viper koanf urfave-cli cobra kingpin kong go-flags ini"),
		ends("*env* *conf *config configor confita"), ends(joined("*env* *conf *config", "-v#*")))

	// KeyedSettingsPackage holds those among them that keep settings by key, and VariablesPackage those that read only the environment.
	KeyedSettingsPackage = list("keeps settings by key", has("viper koanf ini"))
	VariablesPackage     = list("reads the environment", has("envconfig caarlos0-env go-env envdecode go-envconfig"))
	// TaggedSettingsPackage holds those that read only the variables that tags name.
	TaggedSettingsPackage = list("reads tagged variables", has("cleanenv caarlos0-env go-env envdecode go-envconfig go-flags kong"))
	// SettingsFormat holds the parsers of files of settings.
	SettingsFormat = list("parses settings", has("*yaml* toml"))
	// RandomPackage holds the makers of values that are new each time.
	RandomPackage = list("makes a new value each time", has("*uuid *ulid xid ksuid *nanoid shortid cuid rand"))
	// AnyPackage holds those for protobuf's Any.
	AnyPackage = list("wraps a protobuf message", has("anypb ptypes"))
	// JSONPackage holds the codecs that find a field by its name in JSON.
	JSONPackage = list("reads JSON", has("*json* sonic")).except(has("*protobuf* protojson jsonpb"))

	// ErrorPackage holds the packages that make errors.
	ErrorPackage = list("makes errors", ends("*err *errs *error *errors"))

	// OtherProtocolPackage holds the clients of whatever else carries named messages.
	OtherProtocolPackage = list("speaks another protocol",
		has("*websocket* socketio socket-io melody centrifuge *kafka* sarama franz-go nats *redis* *mqtt* sse pubsub sns sqs"), ends("ws"))
)
