//go:build host_in_pkg

package provider

import (
	pulumiprovider "github.com/pulumi/pulumi/pkg/v3/resource/provider"
)

type HostClient = pulumiprovider.HostClient

var newHostClient = pulumiprovider.NewHostClient
