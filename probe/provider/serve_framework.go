//go:build !no_framework

package provider

import (
	"context"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
)

// frameworkServer serves Plugin Framework resources over protocol 6.
type frameworkServer struct {
	tfprotov6.ProviderServer
	name   Name
	served index
}

func (Framework) NewServer(name Name) Server { return &frameworkServer{name: name} }

func (s *frameworkServer) Publish(all []*Served) {
	s.served, s.ProviderServer = newIndex(s.name, all), providerserver.NewProtocol6(newFrameworkProvider(s.name, all))()
}

func (s *frameworkServer) run(ctx context.Context, attach chan *plugin.ReattachConfig) error {
	self := func() tfprotov6.ProviderServer { return s }
	quiet := tf6server.WithGoPluginLogger(hclog.NewNullLogger())
	return tf6server.Serve(string(s.name), self, tf6server.WithDebug(ctx, attach, nil), quiet)
}

func (s *frameworkServer) ReadDataSource(
	ctx context.Context, req *tfprotov6.ReadDataSourceRequest,
) (*tfprotov6.ReadDataSourceResponse, error) {
	r := s.served[req.TypeName]
	return r.silenced(shield(ctx, r, s.ProviderServer.ReadDataSource, req))
}

func (s *frameworkServer) ValidateResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest,
) (*tfprotov6.ValidateResourceConfigResponse, error) {
	return shield(ctx, s.served[req.TypeName], s.ProviderServer.ValidateResourceConfig, req)
}

func (s *frameworkServer) UpgradeResourceState(
	ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest,
) (*tfprotov6.UpgradeResourceStateResponse, error) {
	return shield(ctx, s.served[req.TypeName], s.ProviderServer.UpgradeResourceState, req)
}

func (s *frameworkServer) ReadResource(
	ctx context.Context, req *tfprotov6.ReadResourceRequest,
) (*tfprotov6.ReadResourceResponse, error) {
	return shield(ctx, s.served[req.TypeName], s.ProviderServer.ReadResource, req)
}

func (s *frameworkServer) ApplyResourceChange(
	ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest,
) (*tfprotov6.ApplyResourceChangeResponse, error) {
	return shield(ctx, s.served[req.TypeName], s.ProviderServer.ApplyResourceChange, req)
}

func (s *frameworkServer) ImportResourceState(
	ctx context.Context, req *tfprotov6.ImportResourceStateRequest,
) (*tfprotov6.ImportResourceStateResponse, error) {
	s.served[req.TypeName].note(func(o *Observations) { o.Imported = true })

	return shield(ctx, s.served[req.TypeName], s.ProviderServer.ImportResourceState, req)
}

func (s *frameworkServer) PlanResourceChange(
	ctx context.Context, req *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	r := s.served[req.TypeName]
	if r.Import {
		// The flag keeps Terraform from checking this plan against the config.
		return &tfprotov6.PlanResourceChangeResponse{
			PlannedState: req.PriorState, PlannedPrivate: req.PriorPrivate, UnsafeToUseLegacyTypeSystem: true,
		}, nil
	}
	resp, err := shield(ctx, r, s.ProviderServer.PlanResourceChange, req)
	if err == nil && resp.PlannedState != nil {
		valueType := newFrameworkResource(r).valueType
		if state, err := resp.PlannedState.Unmarshal(valueType); err == nil {
			r.notePlanned(fromTftypes(valueType, state), resp.RequiresReplace)
		}
	}
	return resp, err
}
