package provider

import (
	"encoding/json"
	"strings"
)

// Declared is an input in a Pulumi schema.
type Declared struct {
	IsArray  bool `json:"is_array"`
	Required bool `json:"required"`
	Default  any  `json:"default"`
	// Fields are those of the object in it, below any number of collections.
	Fields map[string]Declared `json:"fields"`
}

type propertySpec struct {
	Type                 string
	Ref                  string `json:"$ref"`
	Default              any
	Items                *propertySpec
	AdditionalProperties *propertySpec
}

type objectSpec struct {
	Properties, InputProperties map[string]propertySpec
	Required, RequiredInputs    []string
}

type packageSpec struct {
	Provider         objectSpec
	Resources, Types map[string]objectSpec
	Functions        map[string]struct{ Inputs objectSpec }
}

// Inputs reads the provider's Pulumi schema. It returns nil if there is none.
func (b Bridged) Inputs(name Name, role Role) map[string]Declared {
	var spec packageSpec
	if json.Unmarshal(b.PulumiSchema, &spec) != nil {
		return nil
	}
	switch role {
	case ProviderConfig:
		return spec.declared(spec.Provider.InputProperties, spec.Provider.RequiredInputs)
	case DataSource:
		inputs := spec.Functions[name.DataToken()].Inputs
		return spec.declared(inputs.Properties, inputs.Required)
	}
	return spec.declared(spec.Resources[name.Token()].InputProperties, spec.Resources[name.Token()].RequiredInputs)
}

func (s packageSpec) declared(properties map[string]propertySpec, required []string) map[string]Declared {
	all := map[string]Declared{}
	for name, property := range properties {
		d := Declared{IsArray: property.Type == "array", Default: property.Default}
		for _, other := range required {
			d.Required = d.Required || other == name
		}
		inner := &property
		for inner.Items != nil || inner.AdditionalProperties != nil {
			if inner.Items != nil {
				inner = inner.Items
			} else {
				inner = inner.AdditionalProperties
			}
		}
		if object, ok := s.Types[strings.ReplaceAll(strings.TrimPrefix(inner.Ref, "#/types/"), "%2F", "/")]; ok {
			d.Fields = s.declared(object.Properties, object.Required)
		}
		all[name] = d
	}
	return all
}
