package facts

// Problem is something that kept part of the source from being read.
type Problem struct {
	At      Position `json:"at"`
	Message string   `json:"message"`
	Fix     string   `json:"fix,omitempty"`
	// Omits says what was left out, and is empty where the scan only knows less than it might.
	Omits Omission `json:"omits,omitempty"`
	// Program is the service that was left out.
	Program Unscanned `json:"program,omitzero"`
	// Broken is set where a service that would be read cannot be, so that a check proves nothing about it.
	Broken bool `json:"broken,omitempty"`
	// Stopped is set where the scan gave up, so that there may be consumers that it never saw.
	Stopped bool `json:"stopped,omitempty"`
	// NoParser is set where a whole application was left out, because this build cannot parse its language.
	NoParser bool `json:"noParser,omitempty"`
	// Minor is set for a limit that users may well have chosen.
	Minor bool `json:"minor,omitempty"`
}

// Omission is how much a problem leaves out.
type Omission string

// The omissions.
const (
	OmitsService Omission = "service"
	OmitsFile    Omission = "file"
)

// Unscanned is a service that uses RabbitMQ in a way that is not read.
type Unscanned struct {
	Name     string `json:"name"`
	Language string `json:"language"`
	// Dir has its folder.
	Dir Position `json:"dir"`
}

// BrokenFile reports a file that a service is built from, and that cannot be read.
func BrokenFile(at Position, message, fix string) Problem {
	return Problem{At: at, Message: message, Fix: fix, Omits: OmitsFile, Broken: true}
}
