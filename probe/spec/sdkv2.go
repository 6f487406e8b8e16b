package spec

import (
	"sort"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	validate "github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"bridgefuzz/probe/failure"
	"bridgefuzz/probe/provider"
)

var sdkv2Types = map[kind]schema.ValueType{
	kindString: schema.TypeString,
	kindBool:   schema.TypeBool,
	kindInt:    schema.TypeInt,
	kindFloat:  schema.TypeFloat,
	kindList:   schema.TypeList,
	kindSet:    schema.TypeSet,
	kindMap:    schema.TypeMap,
}

func declareSDKv2(spec *Schema) provider.Fields {
	return provider.SDKv2{Schema: sdkv2Fields(spec.Fields), SchemaVersion: spec.Version}
}

func sdkv2Fields(fs fields) map[string]*schema.Schema {
	built := make(map[string]*schema.Schema, len(fs))
	for name, f := range fs {
		built[name] = sdkv2Field(f)
		switch {
		case f.DiffSuppress != "" && f.Fields != nil:
			built[name].DiffSuppressFunc = provider.SuppressRemoved(name)
		case f.DiffSuppress != "":
			built[name].DiffSuppressFunc = provider.Suppress(f.DiffSuppress)
		}
	}
	return built
}

func sdkv2Field(f *field) *schema.Schema {
	valueType, ok := sdkv2Types[f.Type]
	if !ok {
		failure.Refuse(failure.InvalidSchema, "SDKv2 has no type %q", f.Type)
	}
	s := &schema.Schema{
		Type:          valueType,
		Required:      f.Required,
		Optional:      f.Optional,
		Computed:      f.Computed,
		ForceNew:      f.ForceNew,
		Sensitive:     f.Sensitive,
		Default:       goValue(f, f.Default),
		MinItems:      f.MinItems,
		MaxItems:      f.MaxItems,
		ConflictsWith: f.ConflictsWith,
		ExactlyOneOf:  f.ExactlyOneOf,
		RequiredWith:  f.RequiredWith,
	}
	switch {
	case f.Fields != nil:
		s.Elem = &schema.Resource{Schema: sdkv2Fields(f.Fields)}
	case f.Elem != nil:
		s.Elem = sdkv2Field(f.Elem)
	}
	// Blocks keep the automatic mode, under which a computed-only one becomes an attribute.
	if f.Mode == modeAttribute {
		s.ConfigMode = schema.SchemaConfigModeAttr
	}
	if f.Validate == validateNonEmpty {
		s.ValidateFunc = validate.StringIsNotEmpty
	}
	if f.DefaultFunc != nil {
		s.DefaultFunc = provider.Returns(withoutNils(goValue(f, f.DefaultFunc)))
	}
	if f.StateFunc == stateLower {
		s.StateFunc = provider.Lower
	}
	var hashed []string
	for name, inner := range f.Fields {
		if inner.InHash {
			hashed = append(hashed, name)
		}
	}
	if sort.Strings(hashed); len(hashed) > 0 {
		s.Set = provider.HashOf(hashed...)
	}
	if f.WriteOnly && !provider.SetIfPresent(s, "WriteOnly", true) {
		failure.Refuse(failure.Unsupported, "this release's SDKv2 has no write-only fields")
	}
	return s
}
