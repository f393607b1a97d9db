package payload

import (
	"bytes"
	"encoding/json"
)

// Node is a JSON Schema of draft 7, or a part of one.
type Node struct {
	Dialect     string `json:"$schema,omitempty"`
	Ref         string `json:"$ref,omitempty"`
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`
	Type        Kinds  `json:"type,omitempty"`
	Format      string `json:"format,omitempty"`
	Encoding    string `json:"contentEncoding,omitempty"`
	// AllOf wraps a reference that has a description: draft 7 ignores whatever is beside $ref.
	AllOf       []*Node        `json:"allOf,omitempty"`
	AnyOf       []*Node        `json:"anyOf,omitempty"`
	Items       *Node          `json:"items,omitempty"`
	Values      *Node          `json:"additionalProperties,omitempty"`
	Properties  Members[*Node] `json:"properties,omitempty"`
	ByPattern   Members[*Node] `json:"patternProperties,omitempty"`
	Required    []string       `json:"required,omitempty"`
	Definitions Members[*Node] `json:"definitions,omitempty"`
}

// Kinds are the JSON kinds that a value may have.
type Kinds []string

// MarshalJSON writes a lone kind as a string.
func (k Kinds) MarshalJSON() ([]byte, error) {
	if len(k) == 1 {
		return json.Marshal(k[0])
	}
	return json.Marshal([]string(k))
}

// Members is a JSON object that keeps its order.
type Members[T any] []Member[T]

// Member is a name with its value.
type Member[T any] struct {
	Name  string
	Value T
}

// MarshalJSON implements json.Marshaler.
func (members Members[T]) MarshalJSON() ([]byte, error) {
	text := bytes.NewBufferString("{")
	encoder := json.NewEncoder(text)
	encoder.SetEscapeHTML(false) // the outermost encoder decides that
	for i, m := range members {
		if i > 0 {
			text.WriteByte(',')
		}
		_ = encoder.Encode(m.Name)
		text.WriteByte(':')
		if err := encoder.Encode(m.Value); err != nil {
			return nil, err
		}
	}
	text.WriteByte('}')
	return text.Bytes(), nil
}
