//go:build !no_framework

package provider

import (
	"context"
	"fmt"

	fwdiag "github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	rschema "github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	bridgepf "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/pf"
	pf "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/pf/tfbridge"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// Framework is a resource's schema on the Plugin Framework.
type Framework rschema.Schema

func (r Framework) Validate() error {
	if problems := rschema.Schema(r).ValidateImplementation(context.Background()).Errors(); len(problems) > 0 {
		return fmt.Errorf("%s: %s", problems[0].Summary(), problems[0].Detail())
	}
	return nil
}

func (Framework) shim(name Name, r *Served, _ Bridging) shim.Provider {
	shimmed := pf.ShimProvider(newFrameworkProvider(name, []*Served{r}))
	if r.Role == DataSource {
		return silencedShim{shimmed.(bridgepf.ShimProvider), r}
	}
	return shimmed
}

func (Framework) newBridge(host *HostClient, info tfbridge.ProviderInfo, pulumiSchema []byte) (pulumirpc.ResourceProviderServer, error) {
	if pulumiSchema == nil {
		pulumiSchema = []byte("{}")
	}
	return pf.NewProviderServer(context.Background(), host, info, pf.ProviderMetadata{PackageSchema: pulumiSchema})
}

func newFrameworkResource(r *Served) *frameworkResource {
	declared := rschema.Schema(r.Fields.(Framework))
	return &frameworkResource{r.Type, declared, declared.Type().TerraformType(context.Background()).(tftypes.Object), r.Code, &r.Script}
}

type frameworkResource struct {
	name      string
	schema    rschema.Schema
	valueType tftypes.Object
	code      Code
	script    *Script
}

const privateKey = "note"

var (
	_ resource.ResourceWithModifyPlan   = (*frameworkResource)(nil)
	_ resource.ResourceWithImportState  = (*frameworkResource)(nil)
	_ resource.ResourceWithUpgradeState = (*frameworkResource)(nil)
)

func (r *frameworkResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = r.name
}

func (r *frameworkResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = r.schema
}

func (r *frameworkResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	r.record(PlanCall, r.notes(ctx, req.State.Raw, req.Private), req.Config.Raw, req.Plan.Raw, req.State.Raw)
	for i := 0; i < len(r.code.Rules) && !req.Plan.Raw.IsNull() && !resp.Diagnostics.HasError(); i++ {
		r.code.Rules[i].modifyPlan(req, resp)
	}
	if own, ok := r.code.Own.(resource.ResourceWithModifyPlan); ok {
		own.ModifyPlan(ctx, req, resp)
	}
}

func (r *frameworkResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	r.record(CreateCall, Notes{}, req.Config.Raw, req.Plan.Raw, tftypes.Value{})
	resp.Diagnostics = r.apply(ctx, req.Plan.Raw, &resp.State.Raw, resp.Private)
}

func (r *frameworkResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	r.record(UpdateCall, r.notes(ctx, req.State.Raw, req.Private), req.Config.Raw, req.Plan.Raw, req.State.Raw)
	resp.Diagnostics = r.apply(ctx, req.Plan.Raw, &resp.State.Raw, resp.Private)
}

func (r *frameworkResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	r.record(ReadCall, r.notes(ctx, req.State.Raw, req.Private), tftypes.Value{}, tftypes.Value{}, req.State.Raw)
	found := attributesOf(req.State.Raw)
	for name, habit := range r.code.Reads {
		found[name] = habit.found(r.valueType.AttributeTypes[name], found[name])
	}
	resp.Diagnostics = r.read(tftypes.NewValue(r.valueType, found), &resp.State.Raw)
}

func (r *frameworkResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	r.record(DeleteCall, r.notes(ctx, req.State.Raw, req.Private), tftypes.Value{}, tftypes.Value{}, req.State.Raw)
	resp.Diagnostics = diagnose(r.script.current().failure())
}

func (r *frameworkResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	resource.ImportStatePassthroughID(ctx, path.Root("id"), req, resp)
}

func (r *frameworkResource) UpgradeState(ctx context.Context) map[int64]resource.StateUpgrader {
	if own, ok := r.code.Own.(resource.ResourceWithUpgradeState); ok {
		return own.UpgradeState(ctx)
	}
	upgraders := map[int64]resource.StateUpgrader{}
	for version := int64(0); version < r.schema.Version; version++ {
		upgraders[version] = resource.StateUpgrader{StateUpgrader: r.upgrade}
	}
	return upgraders
}

func (r *frameworkResource) upgrade(_ context.Context, req resource.UpgradeStateRequest, resp *resource.UpgradeStateResponse) {
	r.script.recordUpgrade(req.RawState.JSON)
	lenient := tfprotov6.UnmarshalOpts{ValueFromJSONOpts: tftypes.ValueFromJSONOpts{IgnoreUndefinedAttributes: true}}
	migrated, err := r.migrated(req.RawState.JSON)
	if err == nil {
		resp.State.Raw, err = tfprotov6.RawState{JSON: migrated}.UnmarshalWithOpts(r.valueType, lenient)
	}
	if err != nil {
		resp.Diagnostics.AddError("Cannot upgrade the state", err.Error())
	}
}

func (r *frameworkResource) record(kind CallKind, notes Notes, config, plan, prior tftypes.Value) {
	r.script.record(kind, notes, func() (_, _, _ any) {
		return fromTftypes(r.valueType, config), fromTftypes(r.valueType, plan), fromTftypes(r.valueType, prior)
	})
}

// privateState is the framework's own type, which it does not export.
type privateState interface {
	GetKey(context.Context, string) ([]byte, fwdiag.Diagnostics)
	SetKey(context.Context, string, []byte) fwdiag.Diagnostics
}

func (r *frameworkResource) notes(ctx context.Context, prior tftypes.Value, private privateState) (notes Notes) {
	if r.code.PrivateState && !prior.IsNull() {
		note, _ := private.GetKey(ctx, privateKey)
		notes.PrivateState = note != nil
	}
	return notes
}

func (r *frameworkResource) apply(ctx context.Context, planned tftypes.Value, state *tftypes.Value, private privateState) (problems fwdiag.Diagnostics) {
	orders := r.script.current()
	if orders.Fail != Early {
		problems = diagnose(r.echo(planned, state))
		if r.code.PrivateState {
			problems.Append(private.SetKey(ctx, privateKey, []byte("true"))...)
		}
	}
	return append(problems, diagnose(orders.failure())...)
}

func (r *frameworkResource) read(found tftypes.Value, state *tftypes.Value) fwdiag.Diagnostics {
	err := r.script.current().failure()
	if err == nil {
		err = r.echo(found, state)
	}
	return diagnose(err)
}

func (r *frameworkResource) echo(given tftypes.Value, state *tftypes.Value) error {
	attributes, err := settle(given)
	if err == nil {
		err = r.write(attributes)
	}
	if err == nil {
		*state = tftypes.NewValue(r.valueType, attributes)
	}
	return err
}

func diagnose(err error) (problems fwdiag.Diagnostics) {
	if err != nil {
		problems.AddError("The provider cannot do this", err.Error())
	}
	return problems
}

// settle returns a copy of an object's attributes in which nothing is unknown.
func settle(object tftypes.Value) (map[string]tftypes.Value, error) {
	id := tftypes.NewAttributePath().WithAttributeName("id")
	known, err := tftypes.Transform(object, func(at *tftypes.AttributePath, v tftypes.Value) (tftypes.Value, error) {
		switch {
		case v.IsKnown():
			return v, nil
		case at.Equal(id) && v.Type().Is(tftypes.String):
			return tftypes.NewValue(tftypes.String, ResourceID), nil
		default:
			return tftypes.NewValue(v.Type(), nil), nil
		}
	})
	if err != nil {
		return nil, err
	}
	return attributesOf(known), nil
}

func (r *frameworkResource) write(attributes map[string]tftypes.Value) (err error) {
	values := r.script.current().Writes
	for _, name := range SortedKeys(values) {
		t, ok := r.valueType.AttributeTypes[name]
		if !ok {
			return fmt.Errorf("cannot write %q: the schema has no such field", name)
		}
		if attributes[name], err = ToTftypes(t, values[name]); err != nil {
			return fmt.Errorf("cannot write %q: %w", name, err)
		}
	}
	return nil
}
