package asyncapi

import (
	"encoding/json"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/render/payload"
)

const (
	specVersion    = "3.0.0"
	bindingVersion = "0.3.0"
)

// Document is an AsyncAPI document.
type Document struct {
	AsyncAPI   string                `json:"asyncapi"`
	Info       info                  `json:"info"`
	Channels   map[string]*channel   `json:"channels"`
	Operations map[string]*operation `json:"operations"`
	Components components            `json:"components,omitzero"`
}

type info struct {
	Title       string `json:"title"`
	Version     string `json:"version"`
	Description string `json:"description,omitempty"`
}

type components struct {
	Schemas map[string]*payload.Node `json:"schemas,omitempty"`
}

type reference struct {
	Ref string `json:"$ref"`
}

type tag struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
}

type channel struct {
	Title string `json:"title"`
	// Address is null for any key, and for a key that an address may not spell, which RoutingKey then holds.
	Address     *string                  `json:"address"`
	RoutingKey  string                   `json:"x-routing-key,omitempty"`
	Description string                   `json:"description,omitempty"`
	Tags        []tag                    `json:"tags,omitempty"`
	Parameters  map[string]parameter     `json:"parameters,omitempty"`
	Messages    map[string]*message      `json:"messages"`
	Bindings    bindings[channelBinding] `json:"bindings,omitzero"`
}

type parameter struct {
	Description string `json:"description"`
}

type bindings[T any] struct {
	AMQP *T `json:"amqp"`
}

type channelBinding struct {
	Is       string    `json:"is"`
	Exchange *exchange `json:"exchange"`
	Version  string    `json:"bindingVersion"`
}

type exchange struct {
	Name    string `json:"name"`
	Type    string `json:"type,omitempty"`
	Durable *bool  `json:"durable,omitempty"`
	Vhost   string `json:"vhost"`
}

type message struct {
	Name        string      `json:"name,omitempty"`
	Title       string      `json:"title"`
	Description string      `json:"description,omitempty"`
	Deprecated  bool        `json:"deprecated,omitempty"`
	Payload     *reference  `json:"payload,omitempty"`
	Wraps       []reference `json:"x-wraps,omitempty"`
	Examples    []example   `json:"examples,omitempty"`
}

type example struct {
	Summary string          `json:"summary"`
	Payload json.RawMessage `json:"payload"`
}

type operation struct {
	Action   string                     `json:"action"`
	Summary  string                     `json:"summary"`
	Channel  reference                  `json:"channel"`
	Messages []reference                `json:"messages,omitempty"`
	Tags     []tag                      `json:"tags,omitempty"`
	Bindings bindings[operationBinding] `json:"bindings"`
	Queue    string                     `json:"x-queue,omitempty"`
	Verdict  facts.Verdict              `json:"x-verdict,omitempty"`
}

type operationBinding struct {
	DeliveryMode int    `json:"deliveryMode,omitempty"`
	Mandatory    *bool  `json:"mandatory,omitempty"`
	Ack          *bool  `json:"ack,omitempty"`
	Version      string `json:"bindingVersion"`
}
