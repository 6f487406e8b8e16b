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
	pf "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/pf/tfbridge"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// Framework is a Resource on the Plugin Framework.
type Framework rschema.Schema

func (r Framework) Validate() error {
	if problems := rschema.Schema(r).ValidateImplementation(context.Background()).Errors(); len(problems) > 0 {
		return fmt.Errorf("%s: %s", problems[0].Summary(), problems[0].Detail())
	}
	return nil
}

func (r Framework) shim(name Name, s *Script, _ Bridging) shim.Provider {
	return pf.ShimProvider(&frameworkProvider{name, []*frameworkResource{r.build(name.Type(), s)}})
}

func (Framework) newBridge(host *HostClient, info tfbridge.ProviderInfo) (pulumirpc.ResourceProviderServer, error) {
	return pf.NewProviderServer(context.Background(), host, info, pf.ProviderMetadata{PackageSchema: []byte("{}")})
}

func (r Framework) build(typeName string, s *Script) *frameworkResource {
	declared := rschema.Schema(r)
	return &frameworkResource{typeName, declared, declared.Type().TerraformType(context.Background()).(tftypes.Object), s}
}

type frameworkResource struct {
	name      string
	schema    rschema.Schema
	valueType tftypes.Object
	script    *Script
}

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

func (r *frameworkResource) ModifyPlan(_ context.Context, req resource.ModifyPlanRequest, _ *resource.ModifyPlanResponse) {
	r.record(PlanCall, req.Config.Raw, req.Plan.Raw, req.State.Raw)
}

func (r *frameworkResource) Create(_ context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	r.record(CreateCall, req.Config.Raw, req.Plan.Raw, tftypes.Value{})
	r.echo(req.Plan.Raw, &resp.State.Raw, &resp.Diagnostics)
}

func (r *frameworkResource) Update(_ context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	r.record(UpdateCall, req.Config.Raw, req.Plan.Raw, req.State.Raw)
	r.echo(req.Plan.Raw, &resp.State.Raw, &resp.Diagnostics)
}

func (r *frameworkResource) Read(_ context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	r.record(ReadCall, tftypes.Value{}, tftypes.Value{}, req.State.Raw)
	r.echo(req.State.Raw, &resp.State.Raw, &resp.Diagnostics)
}

func (r *frameworkResource) Delete(_ context.Context, req resource.DeleteRequest, _ *resource.DeleteResponse) {
	r.record(DeleteCall, tftypes.Value{}, tftypes.Value{}, req.State.Raw)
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
	r.script.recordUpgrade(req.RawState.JSON)
	lenient := tfprotov6.UnmarshalOpts{ValueFromJSONOpts: tftypes.ValueFromJSONOpts{IgnoreUndefinedAttributes: true}}
	state, err := req.RawState.UnmarshalWithOpts(r.valueType, lenient)
	if err != nil {
		resp.Diagnostics.AddError("Cannot upgrade the state", err.Error())
		return
	}
	resp.State.Raw = state
}

func (r *frameworkResource) record(kind CallKind, config, plan, prior tftypes.Value) {
	r.script.record(kind, func() (_, _, _ any) {
		return fromTftypes(r.valueType, config), fromTftypes(r.valueType, plan), fromTftypes(r.valueType, prior)
	})
}

func (r *frameworkResource) echo(given tftypes.Value, state *tftypes.Value, problems *fwdiag.Diagnostics) {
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
			return tftypes.NewValue(tftypes.String, ResourceID), nil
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
