package provider

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// SDKv2 is a resource's schema and version. Its functions are added here.
type SDKv2 schema.Resource

const defaultTimeout = 20 * time.Minute

func (r SDKv2) Validate() error { return r.resource(&Served{}).InternalValidate(nil, true) }

func (SDKv2) shim(name Name, r *Served, b Bridging) shim.Provider {
	return shimSDKv2(sdkv2Provider(name, []*Served{r}), b.PlanResourceChange)
}

func (SDKv2) newBridge(host *HostClient, info tfbridge.ProviderInfo, pulumiSchema []byte) (pulumirpc.ResourceProviderServer, error) {
	return tfbridge.NewProvider(context.Background(), host, info.Name, info.Version, info.P, info, pulumiSchema), nil
}

func sdkv2Provider(name Name, all []*Served) *schema.Provider {
	p := &schema.Provider{ResourcesMap: map[string]*schema.Resource{}, DataSourcesMap: map[string]*schema.Resource{}}
	for _, r := range all {
		switch fields := r.Fields.(SDKv2); r.Role {
		case DataSource:
			p.DataSourcesMap[r.Type] = &schema.Resource{Schema: fields.Schema, ReadContext: r.sdkv2(ReadCall)}
		case ProviderConfig:
			p.Schema, p.ConfigureContextFunc = fields.Schema, r.configureSDKv2(p)
			if r.ForTerraform {
				p.DataSourcesMap[name.ownType()] = &schema.Resource{ReadContext: schema.NoopContext}
			}
		default:
			p.ResourcesMap[r.Type] = fields.resource(r)
		}
	}
	return p
}

func (r SDKv2) resource(served *Served) *schema.Resource {
	if served.Code.Own != nil {
		return r.withoutCloud(served)
	}
	built := schema.Resource(r)
	built.Importer = &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext}
	built.CustomizeDiff = func(_ context.Context, d *schema.ResourceDiff, _ any) (err error) {
		served.Script.recordSDKv2(PlanCall, Notes{}, d)
		for i := 0; i < len(served.Code.Rules) && err == nil; i++ {
			err = served.Code.Rules[i].customize(d)
		}
		return err
	}
	built.CreateContext, built.ReadContext, built.DeleteContext = served.sdkv2(CreateCall), served.sdkv2(ReadCall), served.sdkv2(DeleteCall)
	// SDKv2 refuses an Update in a resource that has nothing to update.
	for _, field := range r.Schema {
		if !field.ForceNew && (field.Optional || !field.Computed) {
			built.UpdateContext = served.sdkv2(UpdateCall)
		}
	}
	if served.Code.Timeouts {
		built.Timeouts = &schema.ResourceTimeout{Create: schema.DefaultTimeout(defaultTimeout), Update: schema.DefaultTimeout(defaultTimeout)}
	}
	// Validate has no script, and so no upgraders.
	for version := 0; version < r.SchemaVersion && served.Fields != nil; version++ {
		isLast := version == r.SchemaVersion-1
		built.StateUpgraders = append(built.StateUpgraders, schema.StateUpgrader{
			Version: version,
			Type:    built.CoreConfigSchema().ImpliedType(),
			Upgrade: func(_ context.Context, state map[string]any, _ any) (map[string]any, error) {
				shown := withFilesRead(state).(map[string]any)
				if served.Code.Timeouts {
					// The SDK's own block is no field of the case.
					delete(shown, schema.TimeoutsConfigKey)
				}
				encoded, err := json.Marshal(shown)
				served.Script.recordUpgrade(encoded)
				if err == nil && isLast {
					err = served.Code.migrate(state, func(_ string, value any) any { return value })
				}
				return state, err
			},
		})
	}
	return &built
}

// withoutCloud keeps a real resource's schema, plan code and upgraders.
func (r SDKv2) withoutCloud(served *Served) *schema.Resource {
	own := schema.Resource(r)
	built := schema.Resource{
		Schema:         fieldsOf(&own),
		SchemaVersion:  r.SchemaVersion,
		MigrateState:   r.MigrateState,
		StateUpgraders: r.StateUpgraders,
		Importer:       &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},
		CreateContext:  served.sdkv2(CreateCall),
		ReadContext:    served.sdkv2(ReadCall),
		DeleteContext:  served.sdkv2(DeleteCall),
		CustomizeDiff: func(ctx context.Context, d *schema.ResourceDiff, meta any) error {
			if served.Script.recordSDKv2(PlanCall, Notes{}, d); r.CustomizeDiff == nil {
				return nil
			}
			return r.CustomizeDiff(ctx, d, meta)
		},
	}
	if r.Update != nil || r.UpdateContext != nil || r.UpdateWithoutTimeout != nil {
		built.UpdateContext = served.sdkv2(UpdateCall)
	}
	return &built
}

// fieldsOf also finds the fields of a resource that declares them in a function, as newer SDKs allow.
func fieldsOf(own *schema.Resource) map[string]*schema.Schema {
	if newer, ok := any(own).(interface {
		SchemaMap() map[string]*schema.Schema
	}); ok {
		return newer.SchemaMap()
	}
	return own.Schema
}

// readBack sets each field as a real provider does after it has asked its cloud. A bare echo would leave nulls that
// the provider's defaults and plan code take for changes.
func readBack(own *schema.Resource, d *schema.ResourceData) error {
	fields := fieldsOf(own)
	for _, name := range SortedKeys(fields) {
		if fields[name].StateFunc == nil {
			if err := d.Set(name, d.Get(name)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *Served) sdkv2(kind CallKind) func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
	return func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
		orders, changes := r.Script.current(), kind == CreateCall || kind == UpdateCall
		var notes Notes
		if changes && r.Code.Timeouts {
			notes.Timeout = int(d.Timeout(string(kind)).Minutes())
		}
		r.Script.recordSDKv2(kind, notes, d)
		if kind == DeleteCall || orders.Fail == Early || orders.Fail == Late && !changes {
			// Otherwise the SDK would store the plan.
			d.Partial(true)
			return diag.FromErr(orders.failure())
		}
		if d.Id() == "" {
			d.SetId(ResourceID)
		}
		if own, ok := r.Code.Own.(*schema.Resource); ok {
			if err := readBack(own, d); err != nil {
				return diag.FromErr(err)
			}
		}
		for name, habit := range r.Code.Reads {
			if kind != ReadCall {
				break
			} else if err := habit.read(d, name); err != nil {
				return diag.FromErr(err)
			}
		}
		for _, name := range SortedKeys(orders.Writes) {
			if name == "id" {
				id, _ := orders.Writes[name].(string)
				d.SetId(id)
			} else if err := d.Set(name, orders.Writes[name]); err != nil {
				return diag.FromErr(err)
			}
		}
		return diag.FromErr(orders.failure())
	}
}

// configureSDKv2 records the settings as the provider's code would read them, beside the raw config.
func (r *Served) configureSDKv2(p *schema.Provider) schema.ConfigureContextFunc {
	return func(_ context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
		settings := Object{}
		for name, field := range p.Schema {
			// Reading a set back can panic, and the raw config shows collections well enough.
			if field.Elem != nil || field.Type == schema.TypeMap {
				continue
			}
			switch value := d.Get(name).(type) {
			case string:
				settings[name] = FromCty(cty.StringVal(value))
			case bool:
				settings[name] = value
			case int:
				settings[name] = FromCty(cty.NumberIntVal(int64(value)))
			case float64:
				settings[name] = FromCty(cty.NumberFloatVal(value))
			}
		}
		r.Script.recordConfigure(p.TerraformVersion, FromCty(d.GetRawConfig()), settings)
		return nil, diag.FromErr(r.Script.current().failure())
	}
}

type rawValues interface {
	GetRawConfig() cty.Value
	GetRawPlan() cty.Value
	GetRawState() cty.Value
}

func (s *Script) recordSDKv2(kind CallKind, notes Notes, d rawValues) {
	s.record(kind, notes, func() (config, plan, prior any) {
		return FromCty(d.GetRawConfig()), FromCty(d.GetRawPlan()), FromCty(d.GetRawState())
	})
}

// contentOrText stands for the provider reading the file that the bridge has made of an asset.
func contentOrText(text string) string {
	if strings.HasPrefix(text, filepath.Join(os.TempDir(), "pulumi-asset-")) && !strings.Contains(text, "..") {
		if content, err := os.ReadFile(text); err == nil {
			return string(content)
		}
	}
	return text
}

func withFilesRead(value any) any {
	switch value := value.(type) {
	case string:
		return contentOrText(value)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = withFilesRead(item)
		}
		return items
	case map[string]any:
		entries := make(map[string]any, len(value))
		for key, entry := range value {
			entries[key] = withFilesRead(entry)
		}
		return entries
	}
	return value
}

// FromCty spells a value as a case does.
func FromCty(v cty.Value) any {
	switch t := v.Type(); {
	case !v.IsKnown():
		return Unknown
	case v.IsNull():
		return nil
	case t == cty.String:
		return contentOrText(v.AsString())
	case t == cty.Bool:
		return v.True()
	case t == cty.Number:
		return fromNumber(v.AsBigFloat())
	case t.IsObjectType() || t.IsMapType():
		entries := Object{}
		for key, entry := range v.AsValueMap() {
			entries[key] = FromCty(entry)
		}
		return entries
	}
	items := Array{}
	for _, item := range v.AsValueSlice() {
		items = append(items, FromCty(item))
	}
	if v.Type().IsSetType() {
		return Set(items)
	}
	return items
}
