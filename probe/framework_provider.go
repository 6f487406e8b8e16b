//go:build !no_framework

package main

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"
)

// frameworkProvider has resources and nothing else.
type frameworkProvider struct {
	name      string
	resources []*frameworkResource
}

func (p *frameworkProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = p.name
}

func (*frameworkProvider) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse) {}

func (*frameworkProvider) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {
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
