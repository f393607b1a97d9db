package lexicon

// The calls of languages in which libraries are objects, and errors are exceptions.
var (
	// Console holds the variables and types that write to a terminal, or tag what is logged.
	Console = list("names the console", is("system-out system-err console stdout stderr output io output-interface io-interface"))
	// Plumbing holds the calls that every object, collection or transaction has, and that leave no mark.
	Plumbing = list("only computes", is("stream size length name get-class hash-code build builder"), starts("begin"))
	// Converting holds the calls that give an object in another form, and leave it as it is.
	Converting = list("only converts or compares", starts("to equals hash-code"))
	// Formatting holds the calls that make the text of a log line.
	Formatting = list("only makes text", is("format"))
	// WorkingFunction holds the functions of a standard library that leave a mark. Its others only compute.
	WorkingFunction = list("writes, sends or runs something",
		is("file-put-contents fwrite fputcsv mail curl-exec exec shell-exec system unlink rename copy mkdir fetch open"), starts("apcu pg mysqli"))
	// Cleaning holds what a finally block does for every message, handled or not.
	Cleaning = list("only cleans up",
		starts("clear clean cleanup remove reset restore release unlock end stop finish shutdown dispose disconnect detach decrement count-down"))
	// Noting holds the calls that take the key only to note it or pass it on, as a check for duplicates or a request's builder does.
	Noting = list("only notes the key", starts("exists save insert count persist setnx set put add append"),
		has("header* uri param* tag* body attribute* subject"))
	// Choosing holds the calls by which code, or a framework, may pick a handler.
	Choosing = list("may choose a handler", is("get-class is-instance publish-event dispatch invoke get-bean equals equals-ignore-case starts-with"))
	// Saving holds the calls that give back the object that they store.
	Saving = list("stores an object and gives it back", starts("save"))
	// Adding holds the calls that add to a collection.
	Adding = list("adds to a collection", is("put put-all put-if-absent compute-if-absent add add-all"))
	// Building holds the static calls that start to make an object of their class.
	Building = list("starts a builder", is("builder"))

	// Serializing holds the calls that write a value as JSON or the like.
	Serializing = list("encodes a value",
		is("write-value-as-string write-value-as-bytes value-to-tree to-json to-json-string serialize normalize json-encode encode"))
	// DeserializingPlainly holds the calls that read such data, and whose second argument is no class.
	DeserializingPlainly = list("decodes a value", is("json-decode decode"))
	// Deserializing holds all the calls that read such data.
	Deserializing = list("decodes a value",
		DeserializingPlainly.phrases, is("read-value read-tree from-json convert-value tree-to-value parse-object deserialize denormalize"))

	// Rejecting holds the calls that give a delivery up.
	Rejecting = list("gives the message up", is("nack reject basic-nack basic-reject nack-discard nack-requeue"))
	// Infallible holds the calls whose failure says nothing of the message.
	Infallible = list("only settles or waits", Settling.phrases, is("sleep close get-delivery-tag get-message-properties"))
	// BroadException holds the types that take whatever goes wrong.
	BroadException = list("takes any failure", is("throwable exception base-exception runtime-exception"))
	// ImplicitException holds what a look-up that misses leads to, with no throw in the source.
	ImplicitException = list("is thrown by a look-up that misses", is("null-pointer-exception class-cast-exception type-error key-error error"))
)

// The names of classes, constants and annotations.
var (
	// Wrapping holds the annotations that change how a method runs, and do not make a framework call it.
	Wrapping = list("wraps a method", Overriding.phrases, is("transactional async sneaky-throws"),
		is("staticmethod classmethod abstractmethod property cached-property setter wraps lru-cache cache contextmanager asynccontextmanager retry atomic"))
	// Overriding holds the annotations of a method that may be called through another type.
	Overriding = list("overrides a method", is("override"))

	// Trigger holds the annotations by which a request, a timer or an event runs a method.
	Trigger = list("makes a framework call a method", ends("mapping listener"), starts("after"),
		is("scheduled schedules subscribe post-construct xxl-job recurring get post put patch delete exception-handler around"))
	// DevelopmentProfile holds the profiles that no deployment has.
	DevelopmentProfile = list("is not deployed", is("test dev local it integration-test"))
	// HandlerClass holds the classes and namespaces that configuration may register as handlers.
	HandlerClass = list("may handle messages", has("handler*"))

	// LooseType holds what a converter may give for a message of any class.
	LooseType = list("takes any message", is("string array json-node"), ends("map list"))
	// Collection holds the types that are lists or maps.
	Collection = list("is a collection", is("array optional stream iterable collection page slice flux"), ends("list set map"))
	// Supertype holds the types without source that others are likely to extend.
	Supertype = list("is likely to have subtypes", starts("abstract-* base-* i-*"), ends("interface"),
		is("event message command serializable object"), is(joined("domain- integration- async-", "event message command")))
	// DataClass holds the classes that code makes for itself, and a container does not.
	DataClass = list("names data", ends("*event *message *envelope *dto *query *request *response *stamp *exception"))
	// DataNamespace holds the namespaces of such classes.
	DataNamespace = list("holds data", is("entity model value-object valueobject dto"))
	// Carrier holds the classes whose objects are made once and not changed, unlike an entity whose status is part of a key.
	Carrier = list("carries a message", Outbox.phrases, has("*event* *message* *envelope*"))

	// OwnKey holds the constants that are the key of the class that has them.
	OwnKey = list("is the key of its class",
		is("key name type topic"), is(joined("routing- event- message- routing event message", "key name type topic")))
	// KeyField holds the field of an enum that has each case's key.
	KeyField = list("holds a key", has("*key*"), is("value topic type"))
	// KeyHolder holds the constants, and the classes of constants, whose values are keys even if they are one word.
	KeyHolder = list("holds routing keys", has("*routing* *topic*"), ends("*key *keys *contracts"),
		ends("*event *events *message *messages"), ends(joined("*event *events *message *messages", "type types name names -type -types -name -names")))

	// KeyPrefix holds what stands before the first underscore of such a constant.
	KeyPrefix = list("marks a routing key", is("rk key event"))

	// BrokerSetting holds the settings that are likely to be the address of an AMQP broker.
	BrokerSetting = list("names the broker", has("*amqp* *rabbit*"))
	// Secret holds the headers and arguments whose values are never kept.
	Secret = list("may be a secret", has("*pass* *secret* *token* *auth* *credential* *api-key* *apikey* *signature*"))
)
