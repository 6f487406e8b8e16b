//go:build host_in_pkg

package main

import "github.com/pulumi/pulumi/pkg/v3/resource/provider"

type hostClient = provider.HostClient

var newHostClient = provider.NewHostClient
