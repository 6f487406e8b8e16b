//go:build !no_framework

package spec

import (
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"bridgefuzz/probe/failure"
	"bridgefuzz/probe/provider"
)

func init() { declarers[Framework] = declareFramework }

func declareFramework(spec *Schema) provider.Fields {
	attributes, blocks := frameworkBody(spec.Fields)
	if _, declared := spec.Fields["id"]; !declared {
		id := field{Type: kindString, Computed: true, PlanModifiers: []modifier{useStateForUnknown}}
		attributes["id"] = frameworkAttribute(&id)
	}
	return provider.Framework{Version: int64(spec.Version), Attributes: attributes, Blocks: blocks}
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
	failure.Refuse(failure.InvalidSchema, "the framework has no block of type %q", f.Type)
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
	failure.Refuse(failure.InvalidSchema, "the framework has no type %q", f.Type)
	return nil
}

func frameworkTypes(fs fields) map[string]attr.Type {
	built := make(map[string]attr.Type, len(fs))
	for name, f := range fs {
		built[name] = frameworkType(f)
	}
	return built
}
