package lexicon

import "regexp"

// These lists judge what a message meets that no branch selects. They are asked of names, and of the text in logs, errors and SQL.
var (
	// Complaining holds what is said of a message that nobody expected.
	Complaining = list("complains of the message", Unfinished.phrases,
		has("unknown unexpected* unhandled unrecogni* unroutable unrouted unmatched unregistered unmapped"),
		has("no-handler* no-route no-processor no-consumer no-listener no-case no-mapping no-matching no-such missing-handler handler-not-found"),
		has("not-handled not-recogni* not-registered cannot-handle can-t-handle how-to-handle"),
		has(joined("invalid- illegal- wrong- bad-", "event* message-type type routing-key key action command topic kind")),
	).except(FallingBack.phrases)
	// Unfinished holds what a stub says, also in a branch that names the message.
	Unfinished = list("marks a stub", has("not-implemented unimplemented not-yet-implemented unsupported not-supported"))
	// FallingBack holds what shows that an unexpected message is dealt with all the same.
	FallingBack = list("deals with the rest",
		has("fallback* fall-back falling-back falls-back generic* defaulting treating treated as-is anyway using-default using-the-default"))
	// Declining holds the errors by which a branch lets a message pass on purpose.
	Declining = list("lets the message pass", has("skip* ignor* noop no-op not-interested irrelevant"))
	// Debugging holds the levels of logging that nobody is meant to see.
	Debugging = list("is a debug line", starts("debug* trace* fine finer finest verbose"), is("v"), ends("debug debugf"))
	// Alerting holds what wakes a person. Given none of the message's content, it is about the message and not for it.
	Alerting = list("raises an alarm", has("alert* alarm* pager* pagerduty opsgenie oncall on-call"))
	// Parking holds the places where a message goes that has failed.
	Parking = list("sets the message aside", deadLetters.phrases,
		has("quarantine* poison* graveyard requeue* retry-queue retry-exchange"),
		has(joined("failed- rejected- unprocessable- invalid-", "message messages events")))

	// MaybeParking holds the words for such a place that have everyday meanings too.
	MaybeParking = list(Parking.meaning, has("parked"), starts("park"), ends("delay delay-#*"), ends("parking retry dead rejected"))
	// Bookkeeping holds what surrounds any dispatch, even when it is given a field of the message.
	Bookkeeping = list("is book-keeping",
		has("idempot* dedup* de-dup* duplicate* processed lock locks unlock locker advisory mutex* redsync redlock semaphore lease for-update"),
		has("heartbeat* liveness inflight in-flight rate-limit* ratelimit* limiter throttle* breaker"),
		starts("begin commit rollback savepoint release-savepoint set-local set-transaction set-search-path select-set-config"))
	// Remembering holds what is book-keeping as long as it is given only identifiers.
	Remembering = list("only notes that the message came",
		has("inbox* seen handled consumed received claim* once set-nx setnx if-absent do-nothing insert-ignore or-ignore"),
		has("offset* checkpoint* cursor watermark sequence progress last-event last-message touch tenant-context mark-done mark-complete*"))
	// SavingBack holds the calls and statements that write back what was loaded.
	SavingBack = list("saves what was loaded", starts("save* update* persist store put upsert replace flush merge insert set"))
	// Cache holds what is emptied on purpose, so that doing it for every message is work.
	Cache = list("is a cache", has("cache* invalidat* evict* purge reload refresh"))
	// Statistic holds the places in memory that only say how the consumer is doing.
	Statistic = list("only keeps statistics", has("stat stats metric* count counts counter* total dropped skipped ignored missed misses"), starts("last"))
	// Counting holds the calls that add to a number.
	Counting = list("only counts", starts("inc incr increment* dec decr decrement*"), ends("increment decrement"))
	// Evicting holds the annotations that make a call change a cache, whatever the method's body does.
	Evicting = list("changes a cache", is("cache-evict cache-put caching cache-invalidate cache-invalidate-all cache-remove cache-remove-all"))
	// Removing holds the calls that take something out of a collection.
	Removing = list("removes from a collection", starts("clear remove* unset poll pop retain* replace* compute* merge"))
	// Populating holds the calls by which a library may set any field of the object that it is given.
	Populating = list("fills its argument", starts("copy-properties populate* hydrate* refresh create-form reader-for-updating map bind fill*"))
	// Generation holds the counters whose increase makes other state out of date, unlike a statistic's.
	Generation = list("dates the service's state", has("version generation revision epoch"))
	// ChangingSQL and ReadingSQL hold the statements that say more than the name of the call that runs them.
	ChangingSQL = list("changes rows", starts("insert update delete merge upsert"))
	ReadingSQL  = list("only looks something up", around("select", "for-update"), has("pg-advisory-* pg-advisory pg-try-advisory get-lock"))

	// Trouble and Health hold what a test of a bad, old or redelivered message asks for, and its opposite.
	Trouble = list("tests for a bad, old or redelivered message", AttemptCounter.phrases,
		has("invalid malformed corrupt* bad poison* stale expired old too since age duplicate* dup already seen oversize* panic*"),
	).except(AttemptCounter.exceptions)
	Health = list("tests for a good message", has("valid verify verified fresh well-formed"))
)

// stubMarker minds the letter case, as a service may well deal in to-dos.
var stubMarker = regexp.MustCompile(`\b(TODO|FIXME)\b|@todo\b`)

// Stub judges the log lines or the comments of code that does nothing else.
func Stub(texts ...string) Match {
	for _, text := range texts {
		if marker := stubMarker.FindString(text); marker != "" {
			return Match{marker, Unfinished.meaning}
		}
	}
	return Unfinished.FindIn(texts...)
}

// These lists tell the parts of a message apart, by a field's name.
var (
	// MessageLabel holds what says which message this is, and nothing of what happened.
	MessageLabel = list("only labels the message", Discriminator.phrases,
		ends(joined("event- message- msg- correlation- causation- request- trace- delivery- idempotency- dedup-", "id uuid key")),
		ends("timestamp time sequence seq version source producer"), ends(joined("occurred- created- sent- published- emitted-", "at on")))
	// Identifier holds what says which thing a message is about.
	Identifier = list("only identifies something", ends("id uuid guid key ref number no"))
	// Payload holds the fields in which an envelope has its content.
	Payload = list("holds a message's content", ends("payload data body content raw detail details attributes"))
	// PathReader holds the calls of a JSON package that take a document and the path to one value in it.
	PathReader = list("reads one value of a document", starts("get"))
	// Accessor holds what gives such a value as a string or a number.
	Accessor = list("gives a value as it is", is("string str to-string int to-int"))
)
