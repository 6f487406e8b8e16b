//go:build !no_framework

package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	bridgepf "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/pf"
)

// silenced stands for a data source that is written on the bare protocol, which can answer with nothing at all.
func (r *Served) silenced(response *tfprotov6.ReadDataSourceResponse, err error) (*tfprotov6.ReadDataSourceResponse, error) {
	if r != nil && r.Script.current().Fail == Silently {
		return &tfprotov6.ReadDataSourceResponse{}, err
	}
	return response, err
}

type silencedShim struct {
	bridgepf.ShimProvider
	served *Served
}

func (s silencedShim) Server(ctx context.Context) (tfprotov6.ProviderServer, error) {
	server, err := s.ShimProvider.Server(ctx)
	return silencedServer{server, s.served}, err
}

type silencedServer struct {
	tfprotov6.ProviderServer
	served *Served
}

func (s silencedServer) ReadDataSource(ctx context.Context, req *tfprotov6.ReadDataSourceRequest) (*tfprotov6.ReadDataSourceResponse, error) {
	return s.served.silenced(s.ProviderServer.ReadDataSource(ctx, req))
}
