package main

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

func bridgeSDKv2(spec *schemaSpec, s *script, host *hostClient) (pulumirpc.ResourceProviderServer, tfbridge.ProviderInfo) {
	p := &schema.Provider{ResourcesMap: map[string]*schema.Resource{bridgedType: newSDKv2Resource(spec, s)}}
	info := providerInfo(shimSDKv2(p, spec.Bridge.PlanResourceChange), spec)
	return tfbridge.NewProvider(context.Background(), host, bridgedPackage, bridgedVersion, info.P, info, nil), info
}
