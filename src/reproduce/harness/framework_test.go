package repro

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/path"
	fwprovider "github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	fwresource "github.com/hashicorp/terraform-plugin-framework/resource"
	rschema "github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	pfbridge "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/pf/tfbridge"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// frameworkProvider is a testProvider on the Plugin Framework.
type frameworkProvider struct {
	schema          rschema.Schema
	fields          overrides
	accuratePreview bool
}

func (p frameworkProvider) bridged(s *script, host *hostClient) (pulumirpc.ResourceProviderServer, tfbridge.ProviderInfo, error) {
	info := providerInfo(pfbridge.ShimProvider(p.build(s)), p.fields, p.accuratePreview)
	metadata := pfbridge.ProviderMetadata{PackageSchema: []byte("{}")}
	server, err := pfbridge.NewProviderServer(context.Background(), host, info, metadata)
	return server, info, err
}

func (p frameworkProvider) unbridged(s *script) any { return providerserver.NewProtocol6(p.build(s))() }

func (p frameworkProvider) build(s *script) fwprovider.Provider {
	valueType := p.schema.Type().TerraformType(context.Background()).(tftypes.Object)
	return oneResource{&echoResource{p.schema, valueType, s}}
}

type oneResource struct{ resource fwresource.Resource }

func (oneResource) Metadata(_ context.Context, _ fwprovider.MetadataRequest, resp *fwprovider.MetadataResponse) {
	resp.TypeName = providerName
}

func (oneResource) Schema(context.Context, fwprovider.SchemaRequest, *fwprovider.SchemaResponse) {}

func (oneResource) Configure(context.Context, fwprovider.ConfigureRequest, *fwprovider.ConfigureResponse) {
}

func (oneResource) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (p oneResource) Resources(context.Context) []func() fwresource.Resource {
	return []func() fwresource.Resource{func() fwresource.Resource { return p.resource }}
}

type echoResource struct {
	schema    rschema.Schema
	valueType tftypes.Object
	script    *script
}

func (r *echoResource) Metadata(_ context.Context, _ fwresource.MetadataRequest, resp *fwresource.MetadataResponse) {
	resp.TypeName = resourceType
}

func (r *echoResource) Schema(_ context.Context, _ fwresource.SchemaRequest, resp *fwresource.SchemaResponse) {
	resp.Schema = r.schema
}

func (r *echoResource) ModifyPlan(_ context.Context, req fwresource.ModifyPlanRequest, _ *fwresource.ModifyPlanResponse) {
	r.record(planCall, req.Config.Raw, req.Plan.Raw, req.State.Raw)
}

func (r *echoResource) Create(_ context.Context, req fwresource.CreateRequest, resp *fwresource.CreateResponse) {
	r.record(createCall, req.Config.Raw, req.Plan.Raw, tftypes.Value{})
	resp.State.Raw = r.echo(req.Plan.Raw)
}

func (r *echoResource) Update(_ context.Context, req fwresource.UpdateRequest, resp *fwresource.UpdateResponse) {
	r.record(updateCall, req.Config.Raw, req.Plan.Raw, req.State.Raw)
	resp.State.Raw = r.echo(req.Plan.Raw)
}

func (r *echoResource) Read(_ context.Context, req fwresource.ReadRequest, resp *fwresource.ReadResponse) {
	r.record(readCall, tftypes.Value{}, tftypes.Value{}, req.State.Raw)
	resp.State.Raw = r.echo(req.State.Raw)
}

func (r *echoResource) Delete(_ context.Context, req fwresource.DeleteRequest, _ *fwresource.DeleteResponse) {
	r.record(deleteCall, tftypes.Value{}, tftypes.Value{}, req.State.Raw)
}

func (r *echoResource) ImportState(ctx context.Context, req fwresource.ImportStateRequest, resp *fwresource.ImportStateResponse) {
	fwresource.ImportStatePassthroughID(ctx, path.Root("id"), req, resp)
}

func (r *echoResource) UpgradeState(context.Context) map[int64]fwresource.StateUpgrader {
	upgraders := map[int64]fwresource.StateUpgrader{}
	for version := int64(0); version < r.schema.Version; version++ {
		upgraders[version] = fwresource.StateUpgrader{StateUpgrader: r.upgrade}
	}
	return upgraders
}

func (r *echoResource) upgrade(_ context.Context, req fwresource.UpgradeStateRequest, resp *fwresource.UpgradeStateResponse) {
	r.script.recordUpgrade(req.RawState.JSON)
	lenient := tfprotov6.UnmarshalOpts{ValueFromJSONOpts: tftypes.ValueFromJSONOpts{IgnoreUndefinedAttributes: true}}
	if state, err := req.RawState.UnmarshalWithOpts(r.valueType, lenient); err != nil {
		resp.Diagnostics.AddError("Cannot upgrade the state", err.Error())
	} else {
		resp.State.Raw = state
	}
}

func (r *echoResource) record(kind call, config, plan, state tftypes.Value) {
	r.script.record(kind, fromTftypes(r.valueType, config), fromTftypes(r.valueType, plan), fromTftypes(r.valueType, state))
}

// echo gives the resource its ID, makes every other unknown null, and applies the step's writes.
func (r *echoResource) echo(given tftypes.Value) tftypes.Value {
	id := tftypes.NewAttributePath().WithAttributeName("id")
	known, err := tftypes.Transform(given, func(at *tftypes.AttributePath, v tftypes.Value) (tftypes.Value, error) {
		if v.IsKnown() {
			return v, nil
		}
		return tftypes.NewValue(v.Type(), either(at.Equal(id), resourceID, nil)), nil
	})
	var attributes map[string]tftypes.Value
	if err == nil {
		// As hands out the value's own map, which the framework may share with the request.
		err = known.Copy().As(&attributes)
	}
	if err != nil {
		panic(err)
	}
	for name, value := range r.script.writes {
		attributes[name] = toTftypes(r.valueType.AttributeTypes[name], value)
	}
	return tftypes.NewValue(r.valueType, attributes)
}
