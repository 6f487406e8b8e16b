package main

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// sdkv2Resource echoes its plan, then applies the step's writes.
type sdkv2Resource struct {
	fields fields
	script *script
}

// newSDKv2Resource builds a resource that the SDK's own validation accepts, or refuses the schema.
func newSDKv2Resource(spec *schemaSpec, s *script) *schema.Resource {
	r := sdkv2Resource{spec.Fields, s}
	built := &schema.Resource{
		Schema:        sdkv2Fields(spec.Fields),
		SchemaVersion: spec.Version,
		Importer:      &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},
		CustomizeDiff: r.plan,
		CreateContext: r.create,
		ReadContext:   r.read,
		DeleteContext: r.delete,
	}
	if updatable(spec.Fields) {
		built.UpdateContext = r.update
	}
	if refused := guard(func() error { return built.InternalValidate(nil, true) }); refused != nil {
		refuse(failureInvalidSchema, "%s", refused.Text)
	}
	for version := 0; version < spec.Version; version++ {
		built.StateUpgraders = append(built.StateUpgraders, schema.StateUpgrader{
			Version: version,
			Type:    built.CoreConfigSchema().ImpliedType(),
			Upgrade: r.upgrade,
		})
	}
	return built
}

// updatable reports whether SDKv2 allows the resource an update function.
func updatable(fs fields) bool {
	for _, f := range fs {
		if !f.ForceNew && (f.Optional || !f.Computed) {
			return true
		}
	}
	return false
}

type rawValues interface {
	GetRawConfig() cty.Value
	GetRawPlan() cty.Value
	GetRawState() cty.Value
}

func (r sdkv2Resource) record(kind callKind, d rawValues) {
	r.script.record(kind, func() call {
		return call{
			Config: recordedCty(d.GetRawConfig()),
			Plan:   recordedCty(d.GetRawPlan()),
			Prior:  recordedCty(d.GetRawState()),
		}
	})
}

func (r sdkv2Resource) plan(_ context.Context, d *schema.ResourceDiff, _ any) error {
	r.record(callPlan, d)
	return nil
}

func (r sdkv2Resource) create(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
	r.record(callCreate, d)
	d.SetId(resourceID)
	return r.write(d)
}

func (r sdkv2Resource) update(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
	r.record(callUpdate, d)
	return r.write(d)
}

func (r sdkv2Resource) read(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
	r.record(callRead, d)
	return r.write(d)
}

func (r sdkv2Resource) delete(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
	r.record(callDelete, d)
	return nil
}

func (r sdkv2Resource) upgrade(_ context.Context, state map[string]any, _ any) (map[string]any, error) {
	// Encoded now, because the SDK goes on to edit the map in place.
	prior, err := json.Marshal(state)
	if err != nil {
		return nil, err
	}
	r.script.record(callUpgrade, func() call { return call{Prior: json.RawMessage(prior)} })
	return state, nil
}

func (r sdkv2Resource) write(d *schema.ResourceData) diag.Diagnostics {
	values := r.script.toWrite()
	for _, name := range values.names() {
		if name == "id" {
			id, _ := values[name].(string)
			d.SetId(id)
		} else if f, ok := r.fields[name]; !ok {
			return diag.Errorf("cannot write %q: the schema has no such field", name)
		} else if err := d.Set(name, goValue(f, values[name])); err != nil {
			return diag.FromErr(err)
		}
	}
	return nil
}
