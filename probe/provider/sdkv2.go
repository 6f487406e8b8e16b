package provider

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// SDKv2 is a Resource with a schema and a version. Its functions are added here.
type SDKv2 schema.Resource

func (r SDKv2) Validate() error { return r.withFunctions(nil).InternalValidate(nil, true) }

func (r SDKv2) shim(name Name, s *Script, b Bridging) shim.Provider {
	p := &schema.Provider{ResourcesMap: map[string]*schema.Resource{name.Type(): r.build(s)}}
	return shimSDKv2(p, b.PlanResourceChange)
}

func (SDKv2) newBridge(host *HostClient, info tfbridge.ProviderInfo) (pulumirpc.ResourceProviderServer, error) {
	return tfbridge.NewProvider(context.Background(), host, info.Name, info.Version, info.P, info, nil), nil
}

func (r SDKv2) build(s *Script) *schema.Resource {
	built := r.withFunctions(s)
	for version := 0; version < r.SchemaVersion; version++ {
		built.StateUpgraders = append(built.StateUpgraders, schema.StateUpgrader{
			Version: version,
			Type:    built.CoreConfigSchema().ImpliedType(),
			Upgrade: func(_ context.Context, state map[string]any, _ any) (map[string]any, error) {
				encoded, err := json.Marshal(state)
				s.recordUpgrade(encoded)
				return state, err
			},
		})
	}
	return built
}

func (r SDKv2) withFunctions(s *Script) *schema.Resource {
	built := schema.Resource(r)
	built.Importer = &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext}
	built.CustomizeDiff = func(_ context.Context, d *schema.ResourceDiff, _ any) error {
		s.recordSDKv2(PlanCall, d)
		return nil
	}
	built.CreateContext, built.ReadContext, built.DeleteContext = s.sdkv2(CreateCall), s.sdkv2(ReadCall), s.sdkv2(DeleteCall)
	// SDKv2 refuses an Update in a resource that has nothing to update.
	for _, field := range r.Schema {
		if !field.ForceNew && (field.Optional || !field.Computed) {
			built.UpdateContext = s.sdkv2(UpdateCall)
		}
	}
	return &built
}

func (s *Script) sdkv2(kind CallKind) func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
	return func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
		s.recordSDKv2(kind, d)
		if kind == DeleteCall {
			return nil
		} else if kind == CreateCall {
			d.SetId(ResourceID)
		}
		writes := s.toWrite()
		for _, name := range SortedKeys(writes) {
			if name == "id" {
				id, _ := writes[name].(string)
				d.SetId(id)
			} else if err := d.Set(name, writes[name]); err != nil {
				return diag.FromErr(err)
			}
		}
		return nil
	}
}

type rawValues interface {
	GetRawConfig() cty.Value
	GetRawPlan() cty.Value
	GetRawState() cty.Value
}

func (s *Script) recordSDKv2(kind CallKind, d rawValues) {
	s.record(kind, func() (config, plan, prior any) {
		return fromCty(d.GetRawConfig()), fromCty(d.GetRawPlan()), fromCty(d.GetRawState())
	})
}

func fromCty(v cty.Value) any {
	switch t := v.Type(); {
	case !v.IsKnown():
		return Unknown
	case v.IsNull():
		return nil
	case t == cty.String:
		return v.AsString()
	case t == cty.Bool:
		return v.True()
	case t == cty.Number:
		return fromNumber(v.AsBigFloat())
	case t.IsObjectType() || t.IsMapType():
		entries := Object{}
		for key, entry := range v.AsValueMap() {
			entries[key] = fromCty(entry)
		}
		return entries
	}
	items := Array{}
	for _, item := range v.AsValueSlice() {
		items = append(items, fromCty(item))
	}
	if v.Type().IsSetType() {
		return Set(items)
	}
	return items
}
