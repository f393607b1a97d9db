package facts

import "slices"

// Headers is what a publish site shows of a message's headers, besides the text that Publish.Carries holds.
type Headers struct {
	// Names is sorted.
	Names []string `json:"names,omitempty"`
	// Typed holds the numbers and booleans that the code fixes.
	Typed Arguments `json:"typed,omitempty"`
	// Keys holds the routing keys that CC and BCC add.
	Keys []string `json:"keys,omitempty"`
	// All is set where the message is sure to have no others.
	All bool `json:"all,omitempty"`
}

// AddsKeys reports whether the broker routes by the values of a header as it does by the key.
func AddsKeys(header string) bool { return header == "CC" || header == "BCC" }

// Set adds a header. Its value is a float64, a bool, the keys that it adds, or nil for any other.
func (h *Headers) Set(name string, value any) {
	if at, known := slices.BinarySearch(h.Names, name); !known {
		h.Names = slices.Insert(h.Names, at, name)
	}
	switch value := value.(type) {
	case []string:
		h.Keys = append(h.Keys, value...)
	case float64, bool:
		if h.Typed == nil {
			h.Typed = Arguments{}
		}
		h.Typed[name] = value
	}
}

// Lacks reports whether the message is sure not to have a header. Nil knows of nothing.
func (h *Headers) Lacks(name string) bool {
	return h != nil && h.All && !slices.Contains(h.Names, name)
}

// BodyFormat is how a body is written. It is empty where that is not known.
type BodyFormat string

// The formats.
const (
	// Portable is JSON, protobuf or any other that is not one language's own.
	Portable    BodyFormat = "portable"
	PHPObjects  BodyFormat = "php"
	JavaObjects BodyFormat = "java"
)

// Decoder is what a framework needs of a message before any handler sees it.
type Decoder struct {
	// Name is for people, and Remedy says how to choose another.
	Name   string     `json:"name"`
	Remedy string     `json:"remedy"`
	Format BodyFormat `json:"format"`
	// Header names the one that must hold the class, if one must.
	Header string `json:"header,omitempty"`
	// Field names the one of the body that must say which message it is, if one must.
	Field string `json:"field,omitempty"`
	// Trust is set where it makes objects of some packages only.
	Trust *Trust `json:"trust,omitempty"`
}

// Trust says of which classes a decoder makes objects.
type Trust struct {
	// Classes holds patterns for their names, in which * stands for any text.
	Classes []string `json:"classes"`
	// Unless says what a deployment can do to trust more, if anything.
	Unless string `json:"unless,omitempty"`
	Remedy string `json:"remedy"`
}
