package repro

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"
	shimv2 "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim/sdk-v2"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// sdkv2Provider is a testProvider on SDKv2.
type sdkv2Provider struct {
	// resource has a schema and a version. Its functions are added here.
	resource        schema.Resource
	fields          overrides
	accuratePreview bool
	// shim replaces shimv2.NewProvider, to give it options.
	shim func(*schema.Provider) shim.Provider
}

// always opts every resource in to an option of the shim.
func always(string) bool { return true }

func (p sdkv2Provider) bridged(s *script, host *hostClient) (pulumirpc.ResourceProviderServer, tfbridge.ProviderInfo, error) {
	if p.shim == nil {
		p.shim = func(built *schema.Provider) shim.Provider { return shimv2.NewProvider(built) }
	}
	info := providerInfo(p.shim(p.build(s)), p.fields, p.accuratePreview)
	return tfbridge.NewProvider(context.Background(), host, providerName, providerVersion, info.P, info, nil), info, nil
}

func (p sdkv2Provider) unbridged(s *script) any { return schema.NewGRPCProviderServer(p.build(s)) }

func (p sdkv2Provider) build(s *script) *schema.Provider {
	r := &p.resource
	r.Importer = &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext}
	r.CustomizeDiff = func(_ context.Context, d *schema.ResourceDiff, _ any) error {
		s.record(planCall, fromCty(d.GetRawConfig()), fromCty(d.GetRawPlan()), fromCty(d.GetRawState()))
		return nil
	}
	r.CreateContext, r.ReadContext, r.DeleteContext = s.sdkv2(createCall), s.sdkv2(readCall), s.sdkv2(deleteCall)
	// SDKv2 refuses an Update in a resource that has nothing to update.
	for _, field := range r.Schema {
		if !field.ForceNew && (field.Optional || !field.Computed) {
			r.UpdateContext = s.sdkv2(updateCall)
		}
	}
	for version := 0; version < r.SchemaVersion; version++ {
		r.StateUpgraders = append(r.StateUpgraders, schema.StateUpgrader{
			Version: version,
			Type:    r.CoreConfigSchema().ImpliedType(),
			Upgrade: func(_ context.Context, state map[string]any, _ any) (map[string]any, error) {
				encoded, err := json.Marshal(state)
				s.recordUpgrade(encoded)
				return state, err
			},
		})
	}
	return &schema.Provider{ResourcesMap: map[string]*schema.Resource{resourceType: r}}
}

func (s *script) sdkv2(kind call) func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
	return func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
		s.record(kind, fromCty(d.GetRawConfig()), fromCty(d.GetRawPlan()), fromCty(d.GetRawState()))
		if kind == deleteCall {
			return nil
		} else if kind == createCall {
			d.SetId(resourceID)
		}
		for _, name := range sortedKeys(s.writes) {
			if name == "id" {
				id, _ := s.writes[name].(string)
				d.SetId(id)
			} else if err := d.Set(name, s.writes[name]); err != nil {
				return diag.FromErr(err)
			}
		}
		return nil
	}
}

func fromCty(v cty.Value) any {
	switch t := v.Type(); {
	case !v.IsKnown():
		return unknown
	case v.IsNull():
		return nil
	case t == cty.String:
		return v.AsString()
	case t == cty.Bool:
		return v.True()
	case t == cty.Number:
		return exact(v.AsBigFloat())
	case t.IsObjectType() || t.IsMapType():
		entries := object{}
		for key, entry := range v.AsValueMap() {
			entries[key] = fromCty(entry)
		}
		return entries
	}
	items := array{}
	for _, item := range v.AsValueSlice() {
		items = append(items, fromCty(item))
	}
	return either(v.Type().IsSetType(), set(items), items)
}
