//go:build !no_framework

package spec

import (
	"context"
	"math/big"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/defaults"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/float64default"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64default"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/listdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/mapdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/objectdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/setdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"bridgefuzz/probe/failure"
	"bridgefuzz/probe/provider"
)

// staticDefault gives the field's default to one of the framework's constructors, if there is one.
func staticDefault[V attr.Value, D any](f *field, static func(V) D) (none D) {
	if f.Default == nil {
		return none
	}
	ctx, t := context.Background(), frameworkType(f)
	var value attr.Value
	raw, err := provider.ToTftypes(t.TerraformType(ctx), withMarkers(f.Default))
	if err == nil {
		raw, err = withGoFloats(t, raw)
	}
	if err == nil {
		value, err = t.ValueFromTerraform(ctx, raw)
	}
	if err != nil {
		failure.Refuse(failure.InvalidSchema, "the default does not fit its field: %v", err)
	}
	return static(value.(V))
}

// withGoFloats rounds each float in a default to the float64 that a provider's source would hold.
func withGoFloats(t attr.Type, raw tftypes.Value) (tftypes.Value, error) {
	return tftypes.Transform(raw, func(at *tftypes.AttributePath, v tftypes.Value) (tftypes.Value, error) {
		var number big.Float
		member, _, err := tftypes.WalkAttributePath(t, at)
		if _, isFloat := member.(basetypes.Float64Type); err != nil || !isFloat || v.IsNull() || v.As(&number) != nil {
			return v, err
		}
		double, _ := number.Float64()
		return tftypes.NewValue(tftypes.Number, double), nil
	})
}

func stringDefault(f *field) defaults.String {
	return staticDefault(f, func(v types.String) defaults.String {
		return stringdefault.StaticString(v.ValueString())
	})
}

func boolDefault(f *field) defaults.Bool {
	return staticDefault(f, func(v types.Bool) defaults.Bool {
		return booldefault.StaticBool(v.ValueBool())
	})
}

func intDefault(f *field) defaults.Int64 {
	return staticDefault(f, func(v types.Int64) defaults.Int64 {
		return int64default.StaticInt64(v.ValueInt64())
	})
}

func floatDefault(f *field) defaults.Float64 {
	return staticDefault(f, func(v types.Float64) defaults.Float64 {
		return float64default.StaticFloat64(v.ValueFloat64())
	})
}

func listDefault(f *field) defaults.List {
	return staticDefault(f, listdefault.StaticValue)
}

func setDefault(f *field) defaults.Set {
	return staticDefault(f, setdefault.StaticValue)
}

func mapDefault(f *field) defaults.Map {
	return staticDefault(f, mapdefault.StaticValue)
}

func objectDefault(f *field) defaults.Object {
	return staticDefault(f, objectdefault.StaticValue)
}
