//go:build !no_framework

package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	fwprovider "github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"
)

// frameworkProvider has resources and nothing else.
type frameworkProvider struct {
	name      Name
	resources []*frameworkResource
}

func (p *frameworkProvider) Metadata(_ context.Context, _ fwprovider.MetadataRequest, resp *fwprovider.MetadataResponse) {
	resp.TypeName = string(p.name)
}

func (*frameworkProvider) Schema(context.Context, fwprovider.SchemaRequest, *fwprovider.SchemaResponse) {
}

func (*frameworkProvider) Configure(context.Context, fwprovider.ConfigureRequest, *fwprovider.ConfigureResponse) {
}

func (*frameworkProvider) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (p *frameworkProvider) Resources(context.Context) []func() resource.Resource {
	constructors := make([]func() resource.Resource, len(p.resources))
	for i := range p.resources {
		r := p.resources[i]
		constructors[i] = func() resource.Resource { return r }
	}
	return constructors
}
