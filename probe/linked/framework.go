//go:build !no_framework

package linked

import (
	"context"

	fwprovider "github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"bridgefuzz/probe/provider"
)

func init() {
	asFramework = func(made any) half {
		if own, ok := made.(fwprovider.Provider); ok {
			return framework{own}
		}
		return nil
	}
}

type framework struct{ fwprovider.Provider }

func (p framework) resource(name string) *provider.Served {
	ctx := context.Background()
	var about fwprovider.MetadataResponse
	p.Metadata(ctx, fwprovider.MetadataRequest{}, &about)
	for _, newResource := range p.Resources(ctx) {
		own := newResource()
		var named resource.MetadataResponse
		if own.Metadata(ctx, resource.MetadataRequest{ProviderTypeName: about.TypeName}, &named); named.TypeName == name {
			var declared resource.SchemaResponse
			own.Schema(ctx, resource.SchemaRequest{}, &declared)
			return &provider.Served{Fields: provider.Framework(declared.Schema), Code: provider.Code{Own: own}}
		}
	}
	return nil
}

func (p framework) serve() error {
	return tf6server.Serve("linked", providerserver.NewProtocol6(p.Provider))
}
