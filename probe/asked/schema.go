package asked

import (
	"encoding/json"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	ctyjson "github.com/hashicorp/go-cty/cty/json"
)

// These read a schema as the protocol spells it, and write it as `tofu providers schema -json` does.

type resourceSchema struct {
	Version json.Number `json:"version,omitempty"`
	Block   block       `json:"block"`
}

type block struct {
	Attributes []attribute `json:"attributes"`
	Blocks     []nested    `json:"block_types"`
}

type attribute struct {
	Name   string  `json:"name"`
	Type   []byte  `json:"type"`
	Nested *nested `json:"nested_type"`
	flags
}

type flags struct {
	Required  bool `json:"required,omitempty"`
	Optional  bool `json:"optional,omitempty"`
	Computed  bool `json:"computed,omitempty"`
	Sensitive bool `json:"sensitive,omitempty"`
	WriteOnly bool `json:"write_only,omitempty"`
}

// nested has a Block if it is a block, and Attributes if it is an attribute's type.
type nested struct {
	Name       string      `json:"type_name"`
	Nesting    string      `json:"nesting"`
	Block      block       `json:"block"`
	Attributes []attribute `json:"attributes"`
	limits
}

type limits struct {
	MinItems json.Number `json:"min_items,omitempty"`
	MaxItems json.Number `json:"max_items,omitempty"`
}

type dumpedBlock struct {
	Attributes map[string]attribute `json:"attributes"`
	Blocks     map[string]nested    `json:"block_types"`
}

func (b block) dumped() dumpedBlock {
	d := dumpedBlock{map[string]attribute{}, map[string]nested{}}
	for _, a := range b.Attributes {
		d.Attributes[a.Name] = a
	}
	for _, n := range b.Blocks {
		d.Blocks[n.Name] = n
	}
	return d
}

func (b block) MarshalJSON() ([]byte, error) { return json.Marshal(b.dumped()) }

func (a attribute) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Type   json.RawMessage `json:"type,omitempty"`
		Nested *nested         `json:"nested_type,omitempty"`
		flags
	}{a.Type, a.Nested, a.flags})
}

func (n nested) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Nesting    string               `json:"nesting_mode"`
		Block      block                `json:"block"`
		Attributes map[string]attribute `json:"attributes"`
		limits
	}{strings.ToLower(n.Nesting), n.Block, block{Attributes: n.Attributes}.dumped().Attributes, n.limits})
}

func (b block) valueType() cty.Type {
	types := map[string]cty.Type{}
	for _, a := range b.Attributes {
		if a.Nested != nil {
			types[a.Name] = a.Nested.valueType()
		} else if declared, err := ctyjson.UnmarshalType(a.Type); err == nil {
			types[a.Name] = declared
		} else {
			types[a.Name] = cty.DynamicPseudoType
		}
	}
	for _, n := range b.Blocks {
		types[n.Name] = n.valueType()
	}
	return cty.Object(types)
}

func (n nested) valueType() cty.Type {
	object := block{append(n.Attributes, n.Block.Attributes...), n.Block.Blocks}.valueType()
	switch n.Nesting {
	case "LIST":
		return cty.List(object)
	case "SET":
		return cty.Set(object)
	case "MAP":
		return cty.Map(object)
	}
	return object
}
