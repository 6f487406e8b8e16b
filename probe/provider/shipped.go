//go:build !no_framework

package provider

import (
	"context"
	"encoding/json"
	"io"

	pf "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/pf/tfbridge"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfgen"
	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/x/muxer"
	"github.com/pulumi/pulumi-terraform-bridge/v3/unstable/metadata"
	pulumidiag "github.com/pulumi/pulumi/sdk/v3/go/common/diag"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag/colors"
	presource "github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

func init() {
	shipped, generated = bridgeAsShipped, generateSchema
	delegateID = func(info *tfbridge.ResourceInfo, name Name, field string) {
		info.ComputeID = tfbridge.DelegateIDField(presource.PropertyKey(field), string(name), "https://example.invalid")
	}
}

func bridgeAsShipped(name Name, r *Served, b Bridging, log *UserLog) (built Bridged, err error) {
	if b.Packaging == Dynamic {
		return startDynamic(name, r, b, log)
	}
	p := shimAsShipped(name, r, b)
	info := describe(name, r.Role, p, b, &built)
	if b.Typed {
		if built.PulumiSchema = b.Generated; b.Generated == nil {
			built.PulumiSchema, err = generateSchema(name, r, b)
		}
		if err == nil && r.Role != ProviderConfig {
			err = keepShapesByHistory(&info, describe(name, r.Role, p, b, &Bridged{}))
			built.Fields = overridesOf(name, info)
		}
		if err != nil {
			return built, err
		}
	}
	if b.Packaging == Muxed {
		host := log.host
		// The muxer closes its client when the CLI attaches, so it cannot have the shared one.
		if b.ForCLI {
			if host, err = newHostClient(log.address); err != nil {
				return built, err
			}
		}
		built.Server, err = newMuxer(host, info, built.PulumiSchema)
	} else {
		built.Server, err = r.Fields.newBridge(log.host, info, built.PulumiSchema)
	}
	return built, err
}

func shimAsShipped(name Name, r *Served, b Bridging) shim.Provider {
	if b.Packaging == Muxed {
		return withOtherHalf(name, r, r.Fields.shim(name, r, b))
	}
	return r.Fields.shim(name, r, b)
}

// keepShapesByHistory flattens lists as real providers do: by the record that automatic aliasing keeps of an earlier
// release, and not by overrides.
func keepShapesByHistory(info *tfbridge.ProviderInfo, earlier tfbridge.ProviderInfo) error {
	if err := tfbridge.ApplyAutoAliases(&earlier); err != nil {
		return err
	}
	info.MetadataInfo = earlier.MetadataInfo
	for _, field := range overridesOf(Name(info.Name), *info) {
		field.MaxItemsOne = nil
	}
	return tfbridge.ApplyAutoAliases(info)
}

func overridesOf(name Name, info tfbridge.ProviderInfo) Overrides {
	if source, ok := info.DataSources[name.Type()]; ok {
		return source.Fields
	}
	return info.Resources[name.Type()].Fields
}

// forgetOuterFields leaves a single object's overrides under Elem alone, as the generator demands.
func forgetOuterFields(infos map[string]*tfbridge.SchemaInfo) {
	for _, info := range infos {
		for ; info.Elem != nil; info = info.Elem {
			info.Fields = nil
		}
		forgetOuterFields(info.Fields)
	}
}

func generateSchema(name Name, r *Served, b Bridging) ([]byte, error) {
	// The generator may add to the overrides, and a provider that ships runs without those additions.
	info := describe(name, r.Role, shimAsShipped(name, r, b), b, &Bridged{})
	forgetOuterFields(info.Config)
	for _, resource := range info.Resources {
		forgetOuterFields(resource.Fields)
	}
	for _, source := range info.DataSources {
		forgetOuterFields(source.Fields)
	}
	quiet := pulumidiag.DefaultSink(io.Discard, io.Discard, pulumidiag.FormatOptions{Color: colors.Never})
	options := tfgen.GenerateSchemaOptions{ProviderInfo: info, DiagnosticsSink: quiet}
	// Otherwise it would download the provider's repository to look for docs.
	if !SetIfPresent(&options, "XInMemoryDocs", true) {
		return nil, ErrTooOld
	}
	generated, err := tfgen.GenerateSchemaWithOptions(options)
	if err != nil {
		return nil, err
	}
	return json.Marshal(generated.PackageSpec)
}

// withOtherHalf joins the provider to an empty one on the other SDK.
func withOtherHalf(name Name, r *Served, own shim.Provider) shim.Provider {
	if _, isSDKv2 := r.Fields.(SDKv2); isSDKv2 {
		return pf.MuxShimWithPF(context.Background(), own, newFrameworkProvider(name, nil))
	}
	return pf.MuxShimWithPF(context.Background(), shimSDKv2(sdkv2Provider(name, nil), false), newFrameworkProvider(name, []*Served{r}))
}

// newMuxer first does what tfgen does for a muxed provider: it notes which half has each resource.
func newMuxer(host *HostClient, info tfbridge.ProviderInfo, pulumiSchema []byte) (pulumirpc.ResourceProviderServer, error) {
	dispatch, err := info.P.(interface {
		ResolveDispatch(*tfbridge.ProviderInfo) (muxer.DispatchTable, error)
	}).ResolveDispatch(&info)
	if err == nil {
		err = metadata.Set(info.GetMetadata(), "mux", dispatch)
	}
	if err != nil {
		return nil, err
	} else if pulumiSchema == nil {
		pulumiSchema = []byte("{}")
	}
	return pf.MakeMuxedServer(context.Background(), info.Name, info, pulumiSchema)(host)
}
