package provider

import (
	"context"

	"github.com/hashicorp/go-cty/cty/msgpack"
	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// sdkv2Server serves SDKv2 resources over protocol 5.
type sdkv2Server struct {
	tfprotov5.ProviderServer
	name      Name
	served    index
	resources map[string]*schema.Resource
}

func (SDKv2) NewServer(name Name) Server { return &sdkv2Server{name: name} }

func (s *sdkv2Server) Publish(all []*Served) {
	p := sdkv2Provider(s.name, all)
	s.served, s.resources, s.ProviderServer = newIndex(s.name, all), p.ResourcesMap, schema.NewGRPCProviderServer(p)
}

func (s *sdkv2Server) run(ctx context.Context, attach chan *plugin.ReattachConfig) error {
	self := func() tfprotov5.ProviderServer { return s }
	quiet := tf5server.WithGoPluginLogger(hclog.NewNullLogger())
	return tf5server.Serve(string(s.name), self, tf5server.WithDebug(ctx, attach, nil), quiet)
}

func (s *sdkv2Server) PrepareProviderConfig(
	ctx context.Context, req *tfprotov5.PrepareProviderConfigRequest,
) (*tfprotov5.PrepareProviderConfigResponse, error) {
	return shield(ctx, s.served[""], s.ProviderServer.PrepareProviderConfig, req)
}

func (s *sdkv2Server) ConfigureProvider(
	ctx context.Context, req *tfprotov5.ConfigureProviderRequest,
) (*tfprotov5.ConfigureProviderResponse, error) {
	return shield(ctx, s.served[""], s.ProviderServer.ConfigureProvider, req)
}

func (s *sdkv2Server) ValidateDataSourceConfig(
	ctx context.Context, req *tfprotov5.ValidateDataSourceConfigRequest,
) (*tfprotov5.ValidateDataSourceConfigResponse, error) {
	return shield(ctx, s.served[req.TypeName], s.ProviderServer.ValidateDataSourceConfig, req)
}

func (s *sdkv2Server) ReadDataSource(
	ctx context.Context, req *tfprotov5.ReadDataSourceRequest,
) (*tfprotov5.ReadDataSourceResponse, error) {
	return shield(ctx, s.served[req.TypeName], s.ProviderServer.ReadDataSource, req)
}

func (s *sdkv2Server) ValidateResourceTypeConfig(
	ctx context.Context, req *tfprotov5.ValidateResourceTypeConfigRequest,
) (*tfprotov5.ValidateResourceTypeConfigResponse, error) {
	return shield(ctx, s.served[req.TypeName], s.ProviderServer.ValidateResourceTypeConfig, req)
}

func (s *sdkv2Server) UpgradeResourceState(
	ctx context.Context, req *tfprotov5.UpgradeResourceStateRequest,
) (*tfprotov5.UpgradeResourceStateResponse, error) {
	return shield(ctx, s.served[req.TypeName], s.ProviderServer.UpgradeResourceState, req)
}

func (s *sdkv2Server) ReadResource(
	ctx context.Context, req *tfprotov5.ReadResourceRequest,
) (*tfprotov5.ReadResourceResponse, error) {
	return shield(ctx, s.served[req.TypeName], s.ProviderServer.ReadResource, req)
}

func (s *sdkv2Server) ApplyResourceChange(
	ctx context.Context, req *tfprotov5.ApplyResourceChangeRequest,
) (*tfprotov5.ApplyResourceChangeResponse, error) {
	return shield(ctx, s.served[req.TypeName], s.ProviderServer.ApplyResourceChange, req)
}

func (s *sdkv2Server) ImportResourceState(
	ctx context.Context, req *tfprotov5.ImportResourceStateRequest,
) (*tfprotov5.ImportResourceStateResponse, error) {
	s.served[req.TypeName].note(func(o *Observations) { o.Imported = true })

	return shield(ctx, s.served[req.TypeName], s.ProviderServer.ImportResourceState, req)
}

func (s *sdkv2Server) PlanResourceChange(
	ctx context.Context, req *tfprotov5.PlanResourceChangeRequest,
) (*tfprotov5.PlanResourceChangeResponse, error) {
	r := s.served[req.TypeName]
	if r.Import {
		// The flag keeps Terraform from checking this plan against the config.
		return &tfprotov5.PlanResourceChangeResponse{
			PlannedState: req.PriorState, PlannedPrivate: req.PriorPrivate, UnsafeToUseLegacyTypeSystem: true,
		}, nil
	}
	resp, err := shield(ctx, r, s.ProviderServer.PlanResourceChange, req)
	if err == nil && resp.PlannedState != nil {
		valueType := s.resources[req.TypeName].CoreConfigSchema().ImpliedType()
		if state, err := msgpack.Unmarshal(resp.PlannedState.MsgPack, valueType); err == nil {
			r.notePlanned(FromCty(state), resp.RequiresReplace)
		}
	}
	return resp, err
}
