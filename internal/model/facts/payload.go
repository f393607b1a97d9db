package facts

// Type is a payload type. Field types refer to other types by ID.
type Type struct {
	ID     string      `json:"id"`
	Name   string      `json:"name"`
	Doc    string      `json:"doc,omitempty"`
	At     Position    `json:"at"`
	Fields []TypeField `json:"fields"`
	// Open is set where the wire may have other fields: the type encodes itself, or embeds one without source.
	Open bool `json:"open,omitempty"`
}

// AnonymousType begins the ID of a type that has no name, and "file:line" ends it.
const AnonymousType = "struct at "

// TypeField is one field as it appears on the wire.
type TypeField struct {
	Name string `json:"name"`
	JSON string `json:"json"`
	// Type is the type as the source spells it.
	Type string `json:"type"`
	// Kind is the JSON kind: string, integer, number, boolean, array, object or any.
	Kind string `json:"kind"`
	// Ref is the ID of the type of the field, or of its elements.
	Ref      string `json:"ref,omitempty"`
	Optional bool   `json:"optional,omitempty"`
	Doc      string `json:"doc,omitempty"`
	// Number is a protobuf field's. It is what identifies the field on the wire.
	Number int `json:"number,omitempty"`
	// Format says more of a string: date-time, uuid, or byte for base64.
	Format string `json:"format,omitempty"`
	// Nullable is set where the field is written as null when it has no value.
	Nullable bool `json:"nullable,omitempty"`
	// Element is set for an array, and for an object that is a map.
	Element *Element `json:"element,omitempty"`
}

// Element is what an array or a map holds. Its fields are as in TypeField.
type Element struct {
	Kind    string   `json:"kind"`
	Format  string   `json:"format,omitempty"`
	Element *Element `json:"element,omitempty"`
}
