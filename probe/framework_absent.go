//go:build no_framework

package main

import (
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

func bridgeFramework(*schemaSpec, *script, *hostClient) (pulumirpc.ResourceProviderServer, tfbridge.ProviderInfo, error) {
	return nil, tfbridge.ProviderInfo{}, unsupportedSDK(sdkFramework)
}

func newFrameworkServer() tofuServer { return nil }
