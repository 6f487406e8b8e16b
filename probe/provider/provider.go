// Package provider builds a Terraform provider around the declaration of a resource, and either bridges
// it or serves it to Terraform. The resource echoes its plan and then applies a script's writes, and its
// upgraders pass the state through.
//
// The probe and every reproducer use this package, so it imports nothing else of bridgefuzz.
package provider

import (
	"context"
	"reflect"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"
)

const (
	Version    = "1.0.0"
	ResourceID = "id0"
)

// Name is a provider's name, from which its one bridged resource takes its own.
type Name string

func (n Name) Type() string  { return string(n) + "_resource" }
func (n Name) Token() string { return string(n) + ":index/resource:Resource" }

// Resource is one release of a resource, declared on one of the SDKs.
type Resource interface {
	// Validate asks the SDK whether a provider could declare this.
	Validate() error
	// NewServer returns a provider for Terraform on the same SDK, with no resources yet.
	NewServer(Name) Server

	shim(Name, *Script, Bridging) shim.Provider
	newBridge(*HostClient, tfbridge.ProviderInfo) (pulumirpc.ResourceProviderServer, error)
}

type Overrides = map[string]*tfbridge.SchemaInfo

// Bridging is what a provider's author tells the bridge.
type Bridging struct {
	Fields          func(shim.SchemaMap) Overrides
	AccuratePreview bool
	// PlanResourceChange matters only to the releases in which SDKv2 resources opt in to it.
	PlanResourceChange bool
}

// Bridged is a configured Pulumi provider, and its resource as the bridge sees it.
type Bridged struct {
	Server  pulumirpc.ResourceProviderServer
	Schemas shim.SchemaMap
	Fields  Overrides
}

func Bridge(name Name, r Resource, b Bridging, s *Script, host *HostClient) (Bridged, error) {
	shimmed := r.shim(name, s, b)
	schemas := shimmed.ResourcesMap().Get(name.Type()).Schema()
	resource := &tfbridge.ResourceInfo{Tok: tokens.Type(name.Token()), Fields: b.Fields(schemas)}
	info := tfbridge.ProviderInfo{
		P:            shimmed,
		Name:         string(name),
		Version:      Version,
		MetadataInfo: tfbridge.NewProviderMetadata(nil),
		Resources:    map[string]*tfbridge.ResourceInfo{name.Type(): resource},
	}
	SetIfPresent(&info, "EnableAccurateBridgePreview", b.AccuratePreview)
	SetIfPresent(&info, "EnableAccuratePFBridgePreview", b.AccuratePreview)
	server, err := r.newBridge(host, info)
	if err == nil {
		configure := pulumirpc.ConfigureRequest{Args: &structpb.Struct{}, AcceptSecrets: true}
		_, err = server.Configure(context.Background(), &configure)
	}
	return Bridged{server, schemas, resource.Fields}, err
}

// SetIfPresent sets a field that only some releases of a library have, and reports whether this one does.
// Such fields come and go in several modules, so build tags would need one for each combination.
func SetIfPresent(structPointer any, name string, value any) bool {
	field := reflect.ValueOf(structPointer).Elem().FieldByName(name)
	if field.IsValid() {
		field.Set(reflect.ValueOf(value))
	}
	return field.IsValid()
}
