//go:build !no_framework

package spec

import (
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"

	"bridgefuzz/probe/failure"
	"bridgefuzz/probe/provider"
)

func frameworkAttribute(f *field) schema.Attribute {
	if f.Fields != nil && f.Mode != modePlain {
		return nestedAttribute(f)
	}
	switch f.Type {
	case kindString:
		return writeOnly(f, schema.StringAttribute{
			Required: f.Required, Optional: f.Optional, Computed: f.Computed, Sensitive: f.Sensitive,
			CustomType: customType(f),
			Validators: stringValidators(f), PlanModifiers: stringModifiers(f), Default: stringDefault(f),
		})
	case kindBool:
		return writeOnly(f, schema.BoolAttribute{
			Required: f.Required, Optional: f.Optional, Computed: f.Computed, Sensitive: f.Sensitive,
			Validators: boolValidators(f), PlanModifiers: boolModifiers(f), Default: boolDefault(f),
		})
	case kindInt:
		return writeOnly(f, schema.Int64Attribute{
			Required: f.Required, Optional: f.Optional, Computed: f.Computed, Sensitive: f.Sensitive,
			Validators: intValidators(f), PlanModifiers: intModifiers(f), Default: intDefault(f),
		})
	case kindFloat:
		return writeOnly(f, schema.Float64Attribute{
			Required: f.Required, Optional: f.Optional, Computed: f.Computed, Sensitive: f.Sensitive,
			Validators: floatValidators(f), PlanModifiers: floatModifiers(f), Default: floatDefault(f),
		})
	case kindDynamic:
		return writeOnly(f, schema.DynamicAttribute{
			Required: f.Required, Optional: f.Optional, Computed: f.Computed, Sensitive: f.Sensitive,
			Validators: dynamicValidators(f), PlanModifiers: dynamicModifiers(f),
		})
	case kindList:
		return writeOnly(f, schema.ListAttribute{
			Required: f.Required, Optional: f.Optional, Computed: f.Computed, Sensitive: f.Sensitive,
			ElementType: frameworkType(f.element()),
			Validators:  listValidators(f), PlanModifiers: listModifiers(f), Default: listDefault(f),
		})
	case kindSet:
		return writeOnly(f, schema.SetAttribute{
			Required: f.Required, Optional: f.Optional, Computed: f.Computed, Sensitive: f.Sensitive,
			ElementType: frameworkType(f.element()),
			Validators:  setValidators(f), PlanModifiers: setModifiers(f), Default: setDefault(f),
		})
	case kindMap:
		return writeOnly(f, schema.MapAttribute{
			Required: f.Required, Optional: f.Optional, Computed: f.Computed, Sensitive: f.Sensitive,
			ElementType: frameworkType(f.element()),
			Validators:  mapValidators(f), PlanModifiers: mapModifiers(f), Default: mapDefault(f),
		})
	case kindObject:
		return writeOnly(f, schema.ObjectAttribute{
			Required: f.Required, Optional: f.Optional, Computed: f.Computed, Sensitive: f.Sensitive,
			AttributeTypes: frameworkTypes(f.Fields),
			Validators:     objectValidators(f), PlanModifiers: objectModifiers(f), Default: objectDefault(f),
		})
	}
	failure.Refuse(failure.InvalidSchema, "the framework has no attribute of type %q", f.Type)
	return nil
}

func nestedAttribute(f *field) schema.Attribute {
	attributes, blocks := frameworkBody(f.Fields)
	if len(blocks) > 0 {
		failure.Refuse(failure.InvalidSchema, "a nested attribute cannot hold blocks")
	}
	object := schema.NestedAttributeObject{Attributes: attributes}
	switch f.Type {
	case kindList:
		return writeOnly(f, schema.ListNestedAttribute{
			Required: f.Required, Optional: f.Optional, Computed: f.Computed, Sensitive: f.Sensitive,
			NestedObject: object,
			Validators:   listValidators(f), PlanModifiers: listModifiers(f), Default: listDefault(f),
		})
	case kindSet:
		return writeOnly(f, schema.SetNestedAttribute{
			Required: f.Required, Optional: f.Optional, Computed: f.Computed, Sensitive: f.Sensitive,
			NestedObject: object,
			Validators:   setValidators(f), PlanModifiers: setModifiers(f), Default: setDefault(f),
		})
	case kindMap:
		return writeOnly(f, schema.MapNestedAttribute{
			Required: f.Required, Optional: f.Optional, Computed: f.Computed, Sensitive: f.Sensitive,
			NestedObject: object,
			Validators:   mapValidators(f), PlanModifiers: mapModifiers(f), Default: mapDefault(f),
		})
	case kindObject:
		return writeOnly(f, schema.SingleNestedAttribute{
			Required: f.Required, Optional: f.Optional, Computed: f.Computed, Sensitive: f.Sensitive,
			Attributes: attributes,
			Validators: objectValidators(f), PlanModifiers: objectModifiers(f), Default: objectDefault(f),
		})
	}
	failure.Refuse(failure.InvalidSchema, "the framework has no nested attribute of type %q", f.Type)
	return nil
}

func customType(f *field) basetypes.StringTypable {
	if f.SemanticEquality == "" {
		return nil
	}
	return provider.EqualIf(f.SemanticEquality)
}

func writeOnly[A schema.Attribute](f *field, attribute A) A {
	if f.WriteOnly && !provider.SetIfPresent(&attribute, "WriteOnly", true) {
		if f.Type == kindSet {
			failure.Refuse(failure.InvalidSchema, "a set cannot be write-only")
		}
		failure.Refuse(failure.Unsupported, "this release's framework has no write-only attributes")
	}
	return attribute
}
