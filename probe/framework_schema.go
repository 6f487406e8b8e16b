//go:build !no_framework

package main

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// frameworkSchema builds a schema that the framework's own validation accepts, or refuses it.
func frameworkSchema(spec *schemaSpec) schema.Schema {
	attributes, blocks := frameworkBody(spec.Fields)
	if _, declared := spec.Fields["id"]; !declared {
		id := field{Type: kindString, Computed: true, PlanModifiers: []modifier{useStateForUnknown}}
		attributes["id"] = frameworkAttribute(&id)
	}
	built := schema.Schema{Version: int64(spec.Version), Attributes: attributes, Blocks: blocks}
	if problems := built.ValidateImplementation(context.Background()).Errors(); len(problems) > 0 {
		refuse(failureInvalidSchema, "%s: %s", problems[0].Summary(), problems[0].Detail())
	}
	return built
}

func frameworkBody(fs fields) (map[string]schema.Attribute, map[string]schema.Block) {
	attributes, blocks := map[string]schema.Attribute{}, map[string]schema.Block{}
	for name, f := range fs {
		if f.Mode == modeBlock {
			blocks[name] = frameworkBlock(f)
		} else {
			attributes[name] = frameworkAttribute(f)
		}
	}
	return attributes, blocks
}

func frameworkBlock(f *field) schema.Block {
	attributes, blocks := frameworkBody(f.Fields)
	object := schema.NestedBlockObject{Attributes: attributes, Blocks: blocks}
	switch f.Type {
	case kindList:
		return schema.ListNestedBlock{
			NestedObject: object, Validators: listValidators(f), PlanModifiers: listModifiers(f),
		}
	case kindSet:
		return schema.SetNestedBlock{
			NestedObject: object, Validators: setValidators(f), PlanModifiers: setModifiers(f),
		}
	case kindObject:
		return schema.SingleNestedBlock{
			Attributes: attributes, Blocks: blocks,
			Validators: objectValidators(f), PlanModifiers: objectModifiers(f),
		}
	}
	refuse(failureInvalidSchema, "the framework has no block of type %q", f.Type)
	return nil
}

func frameworkType(f *field) attr.Type {
	switch f.Type {
	case kindString:
		return types.StringType
	case kindBool:
		return types.BoolType
	case kindInt:
		return types.Int64Type
	case kindFloat:
		return types.Float64Type
	case kindDynamic:
		return types.DynamicType
	case kindList:
		return types.ListType{ElemType: frameworkType(f.element())}
	case kindSet:
		return types.SetType{ElemType: frameworkType(f.element())}
	case kindMap:
		return types.MapType{ElemType: frameworkType(f.element())}
	case kindObject:
		return types.ObjectType{AttrTypes: frameworkTypes(f.Fields)}
	}
	refuse(failureInvalidSchema, "the framework has no type %q", f.Type)
	return nil
}

func frameworkTypes(fs fields) map[string]attr.Type {
	built := make(map[string]attr.Type, len(fs))
	for name, f := range fs {
		built[name] = frameworkType(f)
	}
	return built
}
