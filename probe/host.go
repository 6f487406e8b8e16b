//go:build !host_in_pkg

package main

import "github.com/pulumi/pulumi/sdk/v3/go/pulumi/provider"

type hostClient = provider.HostClient

var newHostClient = provider.NewHostClient
