// Package upstream is the Terraform provider that shelf bridges. Whatever would talk to a cloud panics.
package upstream

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"
)

func cloud(context.Context, *schema.ResourceData, any) diag.Diagnostics {
	panic("the cloud was called")
}

func Provider() *schema.Provider {
	text := func() *schema.Schema { return &schema.Schema{Type: schema.TypeString, Optional: true} }
	block := func() *schema.Resource { return &schema.Resource{Schema: map[string]*schema.Schema{"name": text()}} }
	resource := func(fields map[string]*schema.Schema) *schema.Resource {
		return &schema.Resource{Schema: fields, CreateContext: cloud, ReadContext: cloud, UpdateContext: cloud, DeleteContext: cloud}
	}
	crate := resource(map[string]*schema.Schema{"weight": {Type: schema.TypeInt, Optional: true}})
	crate.CustomizeDiff = func(_ context.Context, _ *schema.ResourceDiff, client any) error { return client.(error) }
	return &schema.Provider{
		ConfigureContextFunc: func(context.Context, *schema.ResourceData) (any, diag.Diagnostics) { panic("it was configured") },
		ResourcesMap: map[string]*schema.Resource{
			"shelf_crate": crate,
			// Its hash panics on an empty block, under Terraform too.
			"shelf_rack": resource(map[string]*schema.Schema{
				"slot": {Type: schema.TypeSet, Optional: true, Elem: block(), Set: func(slot any) int { return int(slot.(map[string]any)["name"].(string)[0]) }},
			}),
			"shelf_box": resource(map[string]*schema.Schema{
				"colour":     {Type: schema.TypeString, Required: true, ForceNew: true, ValidateFunc: validation.StringInSlice([]string{"red", "blue"}, false)},
				"size":       {Type: schema.TypeInt, Optional: true, Default: 20, ValidateFunc: validation.IntBetween(10, 90)},
				"ratio":      {Type: schema.TypeFloat, Optional: true},
				"no_divider": {Type: schema.TypeBool, Optional: true, ConflictsWith: []string{"divider"}},
				"divider":    {Type: schema.TypeList, Optional: true, Elem: block()},
				"tags":       {Type: schema.TypeMap, Optional: true, DiffSuppressFunc: func(_, _, _ string, d *schema.ResourceData) bool { return d.Id() != "" }},
			}),
		},
	}
}
