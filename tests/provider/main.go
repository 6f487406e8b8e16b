// A small bridged provider, with a resource of each SDK, whose mapping the tests read.
package main

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	framework "github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	pf "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/pf/tfbridge"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	shimv2 "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim/sdk-v2"
)

func disk() *schema.Resource {
	spec := map[string]*schema.Schema{
		"size":  {Type: schema.TypeInt, Optional: true},
		"ratio": {Type: schema.TypeFloat, Optional: true},
	}
	text := &schema.Schema{Type: schema.TypeString}
	return &schema.Resource{Schema: map[string]*schema.Schema{
		"name":   {Type: schema.TypeString, Required: true, ForceNew: true},
		"tier":   {Type: schema.TypeString, Optional: true},
		"zone":   {Type: schema.TypeList, Optional: true, MaxItems: 1, Elem: text},
		"labels": {Type: schema.TypeMap, Optional: true, Elem: text},
		"spec":   {Type: schema.TypeSet, Optional: true, Computed: true, MaxItems: 1, Elem: &schema.Resource{Schema: spec}},
	}}
}

type note struct{ resource.Resource }

func (note) Metadata(_ context.Context, _ resource.MetadataRequest, response *resource.MetadataResponse) {
	response.TypeName = "cloud_note"
}

func (note) Schema(_ context.Context, _ resource.SchemaRequest, response *resource.SchemaResponse) {
	author := map[string]framework.Attribute{"age": framework.Int64Attribute{Optional: true}}
	response.Schema = framework.Schema{Attributes: map[string]framework.Attribute{
		"id":     framework.StringAttribute{Computed: true},
		"body":   framework.DynamicAttribute{Optional: true},
		"lines":  framework.ListAttribute{Optional: true, ElementType: types.StringType},
		"author": framework.SingleNestedAttribute{Optional: true, Attributes: author},
		"editor": framework.ListNestedAttribute{Optional: true, NestedObject: framework.NestedAttributeObject{Attributes: author}},
	}}
}

type notes struct{ provider.Provider }

func (notes) Metadata(_ context.Context, _ provider.MetadataRequest, response *provider.MetadataResponse) {
	response.TypeName = "cloud"
}

func (notes) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse) {}

func (notes) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (notes) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return note{} }}
}

func main() {
	ctx := context.Background()
	disks := shimv2.NewProvider(&schema.Provider{ResourcesMap: map[string]*schema.Resource{"cloud_disk": disk()}})
	pf.MainWithMuxer(ctx, "cloud", tfbridge.ProviderInfo{
		P:            pf.MuxShimWithPF(ctx, disks, notes{}),
		Name:         "cloud",
		Version:      "1.0.0",
		MetadataInfo: tfbridge.NewProviderMetadata(nil),
		Resources: map[string]*tfbridge.ResourceInfo{
			"cloud_note": {Tok: "cloud:index/note:Note"},
			"cloud_disk": {Tok: "cloud:index/disk:Disk", Fields: map[string]*tfbridge.SchemaInfo{
				"name": tfbridge.AutoName("name", 255, "-"),
				"tier": {Default: &tfbridge.DefaultInfo{Value: "basic"}},
				"spec": {Elem: &tfbridge.SchemaInfo{Fields: map[string]*tfbridge.SchemaInfo{"size": {Name: "sizeGb"}}}},
			}},
		},
	}, []byte("{}"))
}
