//go:build plan_resource_change

package provider

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"
	shimv2 "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim/sdk-v2"
)

func shimSDKv2(p *schema.Provider, planResourceChange bool) shim.Provider {
	if !planResourceChange {
		return shimv2.NewProvider(p)
	}
	return shimv2.NewProvider(p, shimv2.WithPlanResourceChange(func(string) bool { return true }))
}
