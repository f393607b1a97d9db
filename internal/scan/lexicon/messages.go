package lexicon

const (
	messageNouns = "event message msg payload command cmd notification ce cloudevents cloud-events task job action operation"
	kindsAlone   = "type kind event message msg action command cmd op operation topic pattern routing-key routingkey type-id"
)

// kindOfMessage is every spelling of "which message is this": event_type, eventType and eventtype.
var kindOfMessage = kindsAlone + " " + joined(messageNouns, "-type -name -kind -key -class -action type name kind key")

// Discriminator holds the headers and body fields, by their dotted path, that say what kind of
// message this is. A test of any other is business logic.
var Discriminator = list("says what kind of message this is",
	is(kindOfMessage), is(joined("x- meta- metadata- header- headers- envelope- meta-x- metadata-x- header-x- headers-x-", kindOfMessage)))
