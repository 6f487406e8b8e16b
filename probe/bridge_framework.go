//go:build !no_framework

package main

import (
	"context"

	pf "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/pf/tfbridge"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

func bridgeFramework(spec *schemaSpec, s *script, host *hostClient) (pulumirpc.ResourceProviderServer, tfbridge.ProviderInfo, error) {
	p := &frameworkProvider{bridgedPackage, []*frameworkResource{newFrameworkResource(bridgedType, spec, s)}}
	info := providerInfo(pf.ShimProvider(p), spec)
	server, err := pf.NewProviderServer(context.Background(), host, info, pf.ProviderMetadata{PackageSchema: []byte("{}")})
	return server, info, err
}
