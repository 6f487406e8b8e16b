//go:build !no_framework

package spec

import (
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/boolplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/dynamicplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/float64planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/listplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/mapplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/objectplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/setplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"

	"bridgefuzz/probe/failure"
)

func modifiers[M any](f *field, replace, replaceIfConfigured, useState func() M) []M {
	var built []M
	for _, m := range f.PlanModifiers {
		switch m {
		case requiresReplace:
			built = append(built, replace())
		case requiresReplaceIfConfigured:
			built = append(built, replaceIfConfigured())
		case useStateForUnknown:
			built = append(built, useState())
		default:
			failure.Refuse(failure.InvalidSchema, "there is no plan modifier %q", m)
		}
	}
	return built
}

func stringModifiers(f *field) []planmodifier.String {
	return modifiers(f, stringplanmodifier.RequiresReplace, stringplanmodifier.RequiresReplaceIfConfigured, stringplanmodifier.UseStateForUnknown)
}

func boolModifiers(f *field) []planmodifier.Bool {
	return modifiers(f, boolplanmodifier.RequiresReplace, boolplanmodifier.RequiresReplaceIfConfigured, boolplanmodifier.UseStateForUnknown)
}

func intModifiers(f *field) []planmodifier.Int64 {
	return modifiers(f, int64planmodifier.RequiresReplace, int64planmodifier.RequiresReplaceIfConfigured, int64planmodifier.UseStateForUnknown)
}

func floatModifiers(f *field) []planmodifier.Float64 {
	return modifiers(f, float64planmodifier.RequiresReplace, float64planmodifier.RequiresReplaceIfConfigured, float64planmodifier.UseStateForUnknown)
}

func dynamicModifiers(f *field) []planmodifier.Dynamic {
	return modifiers(f, dynamicplanmodifier.RequiresReplace, dynamicplanmodifier.RequiresReplaceIfConfigured, dynamicplanmodifier.UseStateForUnknown)
}

func listModifiers(f *field) []planmodifier.List {
	return modifiers(f, listplanmodifier.RequiresReplace, listplanmodifier.RequiresReplaceIfConfigured, listplanmodifier.UseStateForUnknown)
}

func setModifiers(f *field) []planmodifier.Set {
	return modifiers(f, setplanmodifier.RequiresReplace, setplanmodifier.RequiresReplaceIfConfigured, setplanmodifier.UseStateForUnknown)
}

func mapModifiers(f *field) []planmodifier.Map {
	return modifiers(f, mapplanmodifier.RequiresReplace, mapplanmodifier.RequiresReplaceIfConfigured, mapplanmodifier.UseStateForUnknown)
}

func objectModifiers(f *field) []planmodifier.Object {
	return modifiers(f, objectplanmodifier.RequiresReplace, objectplanmodifier.RequiresReplaceIfConfigured, objectplanmodifier.UseStateForUnknown)
}
