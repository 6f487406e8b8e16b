//go:build !host_in_pkg

package provider

import (
	pulumiprovider "github.com/pulumi/pulumi/sdk/v3/go/pulumi/provider"
)

type HostClient = pulumiprovider.HostClient

var newHostClient = pulumiprovider.NewHostClient
