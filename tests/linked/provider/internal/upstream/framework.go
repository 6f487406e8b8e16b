package upstream

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// The embedded interfaces are nil, so any call that is not declared here panics.
type (
	framework struct{ provider.Provider }
	label     struct{ resource.Resource }
)

func New() provider.Provider { return framework{} }

func (framework) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "shelf"
}

func (framework) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse) {}

func (framework) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (framework) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return label{} }}
}

func (label) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_label"
}

func (label) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	kept := []planmodifier.String{stringplanmodifier.UseStateForUnknown()}
	resp.Schema.Attributes = map[string]schema.Attribute{
		"id":     schema.StringAttribute{Computed: true, PlanModifiers: kept},
		"serial": schema.StringAttribute{Computed: true, PlanModifiers: kept},
		"text":   schema.StringAttribute{Required: true, PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()}},
		"font":   schema.StringAttribute{Optional: true, Computed: true, Default: stringdefault.StaticString("serif")},
		"width":  schema.Int64Attribute{Optional: true},
		"marks":  schema.SetAttribute{Optional: true, ElementType: types.StringType},
	}
}
