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
	shipped = bridgeAsShipped
	delegateID = func(info *tfbridge.ResourceInfo, name Name, field string) {
		info.ComputeID = tfbridge.DelegateIDField(presource.PropertyKey(field), string(name), "https://example.invalid")
	}
}

func bridgeAsShipped(name Name, r *Served, b Bridging, log *UserLog) (built Bridged, err error) {
	if b.Packaging == Dynamic {
		return startDynamic(name, r, b, log)
	}
	p := r.Fields.shim(name, r, b)
	if b.Packaging == Muxed {
		p = withOtherHalf(name, r, p)
	}
	info := describe(name, r.Role, p, b, &built)
	if b.Typed {
		// The generator may add to the overrides, and a provider that ships runs without those additions.
		if built.PulumiSchema, err = generateSchema(describe(name, r.Role, p, b, &Bridged{})); err != nil {
			return built, err
		}
	}
	if b.Packaging == Muxed {
		built.Server, err = newMuxer(log.host, info, built.PulumiSchema)
	} else {
		built.Server, err = r.Fields.newBridge(log.host, info, built.PulumiSchema)
	}
	return built, err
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

func generateSchema(info tfbridge.ProviderInfo) ([]byte, error) {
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
