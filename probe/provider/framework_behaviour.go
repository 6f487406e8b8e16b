//go:build !no_framework

package provider

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	fwdiag "github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// EqualIf is a custom type of string with semantic equality.
func EqualIf(same Sameness) basetypes.StringTypable { return semanticType{same: same} }

type semanticType struct {
	basetypes.StringType
	same Sameness
}

type semanticValue struct {
	basetypes.StringValue
	same Sameness
}

func (t semanticType) Equal(other attr.Type) bool { return other == attr.Type(t) }

func (t semanticType) ValueType(context.Context) attr.Value { return semanticValue{same: t.same} }

func (t semanticType) ValueFromString(_ context.Context, v basetypes.StringValue) (basetypes.StringValuable, fwdiag.Diagnostics) {
	return semanticValue{v, t.same}, nil
}

func (t semanticType) ValueFromTerraform(ctx context.Context, raw tftypes.Value) (attr.Value, error) {
	v, err := t.StringType.ValueFromTerraform(ctx, raw)
	if err != nil {
		return nil, err
	}
	return semanticValue{v.(basetypes.StringValue), t.same}, nil
}

func (v semanticValue) Type(context.Context) attr.Type { return semanticType{same: v.same} }

func (v semanticValue) Equal(other attr.Value) bool { return other == attr.Value(v) }

func (v semanticValue) StringSemanticEquals(ctx context.Context, other basetypes.StringValuable) (bool, fwdiag.Diagnostics) {
	text, problems := other.ToStringValue(ctx)
	return v.same.holds(text.ValueString(), v.ValueString()), problems
}

// attributesOf returns a copy of an object's attributes, and nothing for a null.
func attributesOf(object tftypes.Value) (attributes map[string]tftypes.Value) {
	// As hands out the value's own map, which the framework may share with the request.
	_ = object.Copy().As(&attributes)
	return attributes
}

func (r Rule) modifyPlan(req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	config, prior, plan := attributesOf(req.Config.Raw), attributesOf(req.State.Raw), attributesOf(resp.Plan.Raw)
	if !r.applies(!req.State.Raw.IsNull(), fromTftypes(nil, prior[r.subject()]), fromTftypes(nil, plan[r.subject()])) {
		return
	}
	switch r.Do {
	case Reject:
		resp.Diagnostics.AddError("Invalid change", r.rejection().Error())
	case Replace:
		resp.RequiresReplace.Append(path.Root(r.Field))
	case Clear:
		plan[r.Field] = prior[r.Field]
	case Copy:
		plan[r.Field] = plan[r.Of]
	case Compute:
		if config[r.Field].IsNull() {
			plan[r.Field] = tftypes.NewValue(plan[r.Field].Type(), tftypes.UnknownValue)
		}
	}
	resp.Plan.Raw = tftypes.NewValue(resp.Plan.Raw.Type(), plan)
}

func (h Habit) found(declared tftypes.Type, v tftypes.Value) tftypes.Value {
	var (
		text  string
		items []tftypes.Value
	)
	switch {
	case h == ReadDrop:
		return tftypes.NewValue(declared, nil)
	case v.IsNull():
	case h == ReadLower && v.As(&text) == nil:
		return tftypes.NewValue(declared, lower(text))
	case h == ReadReverse && v.As(&items) == nil:
		return tftypes.NewValue(declared, reversed(items))
	}
	return v
}

// migrated is the JSON of an older state after the upgrader's changes.
func (r *frameworkResource) migrated(stateJSON []byte) ([]byte, error) {
	var state Object
	if len(r.code.Upgrade) == 0 {
		return stateJSON, nil
	} else if err := DecodeExact(stateJSON, &state); err != nil {
		return nil, err
	}
	err := r.code.migrate(state, func(field string, value any) any {
		if implied, err := impliedType(value); err == nil && r.valueType.AttributeTypes[field].Is(tftypes.DynamicPseudoType) {
			return Object{"type": implied, "value": value}
		}
		return value
	})
	if err != nil {
		return nil, err
	}
	return json.Marshal(state)
}
