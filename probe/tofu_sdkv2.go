package main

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
	served    map[string]*servedResource
	resources map[string]*schema.Resource
}

func (s *sdkv2Server) clear() {
	s.served, s.resources = map[string]*servedResource{}, map[string]*schema.Resource{}
}

func (s *sdkv2Server) add(r *servedResource) {
	s.resources[r.Type] = newSDKv2Resource(&r.Schema, &r.script)
	s.served[r.Type] = r
}

func (s *sdkv2Server) publish() {
	s.ProviderServer = schema.NewGRPCProviderServer(&schema.Provider{ResourcesMap: s.resources})
}

func (s *sdkv2Server) run(ctx context.Context, attach chan *plugin.ReattachConfig) error {
	self := func() tfprotov5.ProviderServer { return s }
	quiet := tf5server.WithGoPluginLogger(hclog.NewNullLogger())
	return tf5server.Serve(string(sdkV2), self, tf5server.WithDebug(ctx, attach, nil), quiet)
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
	s.served[req.TypeName].note(func(o *observations) { o.Imported = true })

	return shield(ctx, s.served[req.TypeName], s.ProviderServer.ImportResourceState, req)
}

func (s *sdkv2Server) PlanResourceChange(
	ctx context.Context, req *tfprotov5.PlanResourceChangeRequest,
) (*tfprotov5.PlanResourceChangeResponse, error) {
	r := s.served[req.TypeName]
	if r.Import {
		// An import is only a Read. The flag keeps OpenTofu from checking this plan against the config.
		return &tfprotov5.PlanResourceChangeResponse{
			PlannedState: req.PriorState, PlannedPrivate: req.PriorPrivate, UnsafeToUseLegacyTypeSystem: true,
		}, nil
	}
	resp, err := shield(ctx, r, s.ProviderServer.PlanResourceChange, req)
	if err == nil && resp.PlannedState != nil {
		valueType := s.resources[req.TypeName].CoreConfigSchema().ImpliedType()
		if state, err := msgpack.Unmarshal(resp.PlannedState.MsgPack, valueType); err == nil {
			r.notePlanned(recordedCty(state))
		}
	}
	return resp, err
}
