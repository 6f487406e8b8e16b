//go:build !no_framework

package main

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// frameworkResource echoes its plan, then applies the step's writes.
type frameworkResource struct {
	name      string
	schema    schema.Schema
	valueType tftypes.Object
	script    *script
}

var (
	_ resource.ResourceWithModifyPlan   = (*frameworkResource)(nil)
	_ resource.ResourceWithImportState  = (*frameworkResource)(nil)
	_ resource.ResourceWithUpgradeState = (*frameworkResource)(nil)
)

func newFrameworkResource(name string, spec *schemaSpec, s *script) *frameworkResource {
	built := frameworkSchema(spec)
	return &frameworkResource{name, built, built.Type().TerraformType(context.Background()).(tftypes.Object), s}
}

func (r *frameworkResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = r.name
}

func (r *frameworkResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = r.schema
}

func (r *frameworkResource) ModifyPlan(_ context.Context, req resource.ModifyPlanRequest, _ *resource.ModifyPlanResponse) {
	r.record(callPlan, req.Config.Raw, req.Plan.Raw, req.State.Raw)
}

func (r *frameworkResource) Create(_ context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	r.record(callCreate, req.Config.Raw, req.Plan.Raw, tftypes.Value{})
	r.echo(req.Plan.Raw, &resp.State.Raw, &resp.Diagnostics)
}

func (r *frameworkResource) Update(_ context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	r.record(callUpdate, req.Config.Raw, req.Plan.Raw, req.State.Raw)
	r.echo(req.Plan.Raw, &resp.State.Raw, &resp.Diagnostics)
}

func (r *frameworkResource) Read(_ context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	r.record(callRead, tftypes.Value{}, tftypes.Value{}, req.State.Raw)
	r.echo(req.State.Raw, &resp.State.Raw, &resp.Diagnostics)
}

func (r *frameworkResource) Delete(_ context.Context, req resource.DeleteRequest, _ *resource.DeleteResponse) {
	r.record(callDelete, tftypes.Value{}, tftypes.Value{}, req.State.Raw)
}

func (r *frameworkResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	resource.ImportStatePassthroughID(ctx, path.Root("id"), req, resp)
}

func (r *frameworkResource) UpgradeState(context.Context) map[int64]resource.StateUpgrader {
	upgraders := map[int64]resource.StateUpgrader{}
	for version := int64(0); version < r.schema.Version; version++ {
		upgraders[version] = resource.StateUpgrader{StateUpgrader: r.upgrade}
	}
	return upgraders
}

func (r *frameworkResource) upgrade(_ context.Context, req resource.UpgradeStateRequest, resp *resource.UpgradeStateResponse) {
	var recorded call
	if json.Valid(req.RawState.JSON) {
		recorded.Prior = json.RawMessage(req.RawState.JSON)
	}
	r.script.record(callUpgrade, func() call { return recorded })

	lenient := tfprotov6.UnmarshalOpts{ValueFromJSONOpts: tftypes.ValueFromJSONOpts{IgnoreUndefinedAttributes: true}}
	state, err := req.RawState.UnmarshalWithOpts(r.valueType, lenient)
	if err != nil {
		resp.Diagnostics.AddError("Cannot upgrade the state", err.Error())
		return
	}
	resp.State.Raw = state
}

func (r *frameworkResource) record(kind callKind, config, plan, prior tftypes.Value) {
	r.script.record(kind, func() call {
		return call{
			Config: recordedValue(r.valueType, config),
			Plan:   recordedValue(r.valueType, plan),
			Prior:  recordedValue(r.valueType, prior),
		}
	})
}

func (r *frameworkResource) echo(given tftypes.Value, state *tftypes.Value, problems *diag.Diagnostics) {
	attributes, err := settle(given)
	if err == nil {
		err = r.write(attributes)
	}
	if err != nil {
		problems.AddError("Cannot set the state", err.Error())
		return
	}
	*state = tftypes.NewValue(r.valueType, attributes)
}

// settle returns a copy of an object's attributes in which nothing is unknown.
func settle(object tftypes.Value) (map[string]tftypes.Value, error) {
	id := tftypes.NewAttributePath().WithAttributeName("id")
	known, err := tftypes.Transform(object, func(at *tftypes.AttributePath, v tftypes.Value) (tftypes.Value, error) {
		switch {
		case v.IsKnown():
			return v, nil
		case at.Equal(id) && v.Type().Is(tftypes.String):
			return tftypes.NewValue(tftypes.String, resourceID), nil
		default:
			return tftypes.NewValue(v.Type(), nil), nil
		}
	})
	if err != nil {
		return nil, err
	}
	// As hands out the value's own map, which the framework may share with the request.
	var attributes map[string]tftypes.Value
	err = known.Copy().As(&attributes)
	return attributes, err
}

func (r *frameworkResource) write(attributes map[string]tftypes.Value) (err error) {
	values := r.script.toWrite()
	for _, name := range values.names() {
		t, ok := r.valueType.AttributeTypes[name]
		if !ok {
			return fmt.Errorf("cannot write %q: the schema has no such field", name)
		}
		if attributes[name], err = terraformValue(t, values[name]); err != nil {
			return fmt.Errorf("cannot write %q: %w", name, err)
		}
	}
	return nil
}
