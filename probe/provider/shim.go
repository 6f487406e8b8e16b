//go:build !plan_resource_change

package provider

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"
	shimv2 "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim/sdk-v2"
)

// shimSDKv2 ignores the opt-in to PlanResourceChange: today it is always on, and at first it was absent.
func shimSDKv2(p *schema.Provider, _ bool) shim.Provider {
	return shimv2.NewProvider(p)
}
