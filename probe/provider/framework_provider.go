//go:build !no_framework

package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	dschema "github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	fwprovider "github.com/hashicorp/terraform-plugin-framework/provider"
	pschema "github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

type frameworkProvider struct {
	name        Name
	resources   []func() resource.Resource
	dataSources []func() datasource.DataSource
	// settings is nil unless a case is about the provider's configuration.
	settings *frameworkResource
}

func newFrameworkProvider(name Name, all []*Served) *frameworkProvider {
	p := &frameworkProvider{name: name}
	addDataSource := func(r *frameworkResource) {
		p.dataSources = append(p.dataSources, func() datasource.DataSource { return frameworkDataSource{r} })
	}
	for _, served := range all {
		switch r := newFrameworkResource(served); served.Role {
		case DataSource:
			addDataSource(r)
		case ProviderConfig:
			if p.settings = r; served.ForTerraform {
				addDataSource(newFrameworkResource(&Served{Type: name.ownType(), Fields: Framework{}}))
			}
		default:
			p.resources = append(p.resources, func() resource.Resource { return r })
		}
	}
	return p
}

func (p *frameworkProvider) Metadata(_ context.Context, _ fwprovider.MetadataRequest, resp *fwprovider.MetadataResponse) {
	resp.TypeName = string(p.name)
}

func (p *frameworkProvider) Schema(_ context.Context, _ fwprovider.SchemaRequest, resp *fwprovider.SchemaResponse) {
	if p.settings != nil {
		resp.Schema.Attributes = recast[pschema.Attribute](p.settings.schema.Attributes)
		resp.Schema.Blocks = recast[pschema.Block](p.settings.schema.Blocks)
		delete(resp.Schema.Attributes, "id")
	}
}

func (p *frameworkProvider) Configure(_ context.Context, req fwprovider.ConfigureRequest, resp *fwprovider.ConfigureResponse) {
	if r := p.settings; r != nil {
		r.script.recordConfigure(req.TerraformVersion, fromTftypes(r.valueType, req.Config.Raw), nil)
		resp.Diagnostics = diagnose(r.script.current().failure())
	}
}

func (p *frameworkProvider) DataSources(context.Context) []func() datasource.DataSource {
	return p.dataSources
}

func (p *frameworkProvider) Resources(context.Context) []func() resource.Resource { return p.resources }

// recast lets a resource's attributes or blocks serve elsewhere: each package's interface for them is the same one.
func recast[To, From any](members map[string]From) map[string]To {
	all := make(map[string]To, len(members))
	for name, member := range members {
		all[name] = any(member).(To)
	}
	return all
}

type frameworkDataSource struct{ r *frameworkResource }

func (d frameworkDataSource) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = d.r.name
}

func (d frameworkDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema.Attributes = recast[dschema.Attribute](d.r.schema.Attributes)
	resp.Schema.Blocks = recast[dschema.Block](d.r.schema.Blocks)
}

func (d frameworkDataSource) Read(_ context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	d.r.record(ReadCall, Notes{}, req.Config.Raw, tftypes.Value{}, tftypes.Value{})
	found := attributesOf(req.Config.Raw)
	if id, ok := found["id"]; ok && id.IsNull() {
		found["id"] = tftypes.NewValue(tftypes.String, ResourceID)
	}
	resp.Diagnostics = d.r.read(tftypes.NewValue(d.r.valueType, found), &resp.State.Raw)
}
