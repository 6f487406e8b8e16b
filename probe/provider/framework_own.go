//go:build !no_framework

package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
)

// These pass on to a real provider's resource all that does not talk to its cloud.

func (r *frameworkResource) ConfigValidators(ctx context.Context) []resource.ConfigValidator {
	if own, ok := r.code.Own.(resource.ResourceWithConfigValidators); ok {
		return own.ConfigValidators(ctx)
	}
	return nil
}

func (r *frameworkResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	if own, ok := r.code.Own.(resource.ResourceWithValidateConfig); ok {
		own.ValidateConfig(ctx, req, resp)
	}
}
