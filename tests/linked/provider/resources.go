// Package shelf is a bridged provider for the tests of `--provider`. The probe's module supplies its dependencies.
package shelf

import (
	"context"

	pf "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/pf/tfbridge"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	shimv2 "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim/sdk-v2"

	"example.com/pulumi-shelf/provider/internal/upstream"
)

func Provider() tfbridge.ProviderInfo {
	return tfbridge.ProviderInfo{
		P:    pf.MuxShimWithPF(context.Background(), shimv2.NewProvider(upstream.Provider()), upstream.New()),
		Name: "shelf",
		Resources: map[string]*tfbridge.ResourceInfo{
			"shelf_box": {
				Tok:    "shelf:index/box:Box",
				Fields: map[string]*tfbridge.SchemaInfo{"size": {Name: "litres"}},
			},
			"shelf_label": {Tok: "shelf:index/label:Label"},
		},
	}
}
