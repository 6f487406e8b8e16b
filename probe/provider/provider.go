// Package provider builds a Terraform provider around the declaration of a resource, and either bridges
// it or serves it to Terraform. The resource echoes its plan, applies a script's writes, and has the
// behaviours that its declaration gives it. Its fields can also be those of a data source, or of the provider itself.
//
// The probe and every reproducer use this package, so it imports nothing else of bridgefuzz.
package provider

import (
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"
	presource "github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/status"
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

// DataToken is the function that stands for the provider's one data source.
func (n Name) DataToken() string { return string(n) + ":index/getResource:getResource" }

// Fields is the schema of one release of a resource, declared on one of the SDKs.
type Fields interface {
	// Validate asks the SDK whether a provider could declare this.
	Validate() error
	// NewServer returns a provider for Terraform on the same SDK, with no resources yet.
	NewServer(Name) Server

	shim(Name, *Served, Bridging) shim.Provider
	newBridge(_ *HostClient, _ tfbridge.ProviderInfo, pulumiSchema []byte) (pulumirpc.ResourceProviderServer, error)
}

// Role is what the fields are the fields of. The zero value is a resource.
type Role string

const (
	DataSource     Role = "data_source"
	ProviderConfig Role = "provider_config"
)

type Overrides = map[string]*tfbridge.SchemaInfo

// Packaging is how the provider and the bridge are put together. The zero value links them in one binary.
type Packaging string

const (
	Muxed   Packaging = "muxed"
	Dynamic Packaging = "dynamic"
)

// Bridging is what a provider's author tells the bridge.
type Bridging struct {
	Fields          func(shim.SchemaMap) Overrides
	AccuratePreview bool
	// PlanResourceChange matters only to the releases in which SDKv2 resources opt in to it.
	PlanResourceChange  bool
	DeleteBeforeReplace bool
	// RawStateDelta matters only to the releases in which providers opt in to it.
	RawStateDelta bool
	// OutputDefaults holds what the outputs get for each of these top-level fields where the state has null.
	OutputDefaults Object
	// Own is a real Pulumi provider's entry for the resource. It takes the place of Fields.
	Own *tfbridge.ResourceInfo
	// IDFrom names the field whose value is the ID, if that is not `id`.
	IDFrom string
	// Typed gives the bridge the Pulumi schema that its own generator makes.
	Typed bool
	// Generated is that schema, if it has been made already.
	Generated []byte
	// ForCLI leaves configuring the provider to the Pulumi CLI.
	ForCLI    bool
	Packaging Packaging
	// DynamicBridge is the path of the dynamic bridge's binary.
	DynamicBridge string
}

// Bridged is a Pulumi provider, and the fields as the bridge sees them.
type Bridged struct {
	Server  pulumirpc.ResourceProviderServer
	Schemas shim.SchemaMap
	Fields  Overrides
	// PulumiSchema is nil unless the provider is typed.
	PulumiSchema []byte
	// Close ends whatever else is running for the provider.
	Close func()
}

// ErrTooOld means that this release of the bridge cannot be put together as asked.
var ErrTooOld = errors.New("this release of the bridge has no muxer, schema generator or dynamic bridge that can be used")

// ErrPluginLost means that the dynamic bridge's process ended without a panic, which says nothing about the case.
var ErrPluginLost = errors.New("the dynamic bridge stopped")

// shipped is Bridge for the providers that need the framework's half, in a release that has one.
var shipped = func(Name, *Served, Bridging, *UserLog) (Bridged, error) { return Bridged{}, ErrTooOld }

// Bridge returns a provider that is configured, unless its configuration is what the fields are for.
func Bridge(name Name, r *Served, b Bridging, log *UserLog) (built Bridged, err error) {
	if _, err = log.Connect(); err != nil {
		return built, err
	}
	if b.Typed || b.Packaging != "" {
		built, err = shipped(name, r, b, log)
	} else {
		info := describe(name, r.Role, r.Fields.shim(name, r, b), b, &built)
		built.Server, err = r.Fields.newBridge(log.host, info, nil)
	}
	if err == nil && r.Role != ProviderConfig && !b.ForCLI {
		_, err = built.Server.Configure(context.Background(), &pulumirpc.ConfigureRequest{Args: &structpb.Struct{}, AcceptSecrets: true})
	}
	return built, err
}

// describe is the bridged provider's resources.go. It notes the fields in built.
func describe(name Name, role Role, p shim.Provider, b Bridging, built *Bridged) tfbridge.ProviderInfo {
	info := tfbridge.ProviderInfo{P: p, Name: string(name), Version: Version, MetadataInfo: tfbridge.NewProviderMetadata(nil)}
	built.Schemas, built.Close = schemasOf(name, role, p), func() {}
	built.Fields = b.Fields(built.Schemas)
	switch role {
	case ProviderConfig:
		info.Config = built.Fields
	case DataSource:
		function := &tfbridge.DataSourceInfo{Tok: tokens.ModuleMember(name.DataToken()), Fields: built.Fields}
		info.DataSources = map[string]*tfbridge.DataSourceInfo{name.Type(): function}
	default:
		only := &tfbridge.ResourceInfo{Tok: tokens.Type(name.Token()), Fields: built.Fields, DeleteBeforeReplace: b.DeleteBeforeReplace}
		if b.IDFrom != "" {
			delegateID(only, name, tfbridge.TerraformToPulumiNameV2(b.IDFrom, built.Schemas, built.Fields))
		}
		if len(b.OutputDefaults) > 0 {
			only.TransformOutputs = fillOutputs(b.OutputDefaults, *built)
		}
		if b.Own != nil {
			*only = *b.Own
			only.Tok, only.Aliases, built.Fields = tokens.Type(name.Token()), nil, only.Fields
		}
		info.Resources = map[string]*tfbridge.ResourceInfo{name.Type(): only}
	}
	SetIfPresent(&info, "EnableAccurateBridgePreview", b.AccuratePreview)
	SetIfPresent(&info, "EnableAccuratePFBridgePreview", b.AccuratePreview)
	SetIfPresent(&info, "EnableRawStateDelta", b.RawStateDelta)
	return info
}

func fillOutputs(defaults Object, built Bridged) tfbridge.PropertyTransform {
	return func(_ context.Context, outputs presource.PropertyMap) (presource.PropertyMap, error) {
		for name, value := range defaults {
			if key := presource.PropertyKey(tfbridge.TerraformToPulumiNameV2(name, built.Schemas, built.Fields)); outputs[key].IsNull() {
				outputs[key] = presource.NewPropertyValue(value)
			}
		}
		return outputs, nil
	}
}

// delegateID sets ComputeID, which only the framework's half has.
var delegateID = func(*tfbridge.ResourceInfo, Name, string) {}

func schemasOf(name Name, role Role, p shim.Provider) shim.SchemaMap {
	switch role {
	case ProviderConfig:
		return p.Schema()
	case DataSource:
		return p.DataSourcesMap().Get(name.Type()).Schema()
	}
	return p.ResourcesMap().Get(name.Type()).Schema()
}

// PartialState is what the error of a create or an update says that it left, if anything.
func PartialState(err error) *pulumirpc.ErrorResourceInitFailed {
	for _, detail := range status.Convert(err).Details() {
		if partial, ok := detail.(*pulumirpc.ErrorResourceInitFailed); ok {
			return partial
		}
	}
	return nil
}

// FromEnvironment is a Pulumi-side default from a variable, which this sets to the value.
func FromEnvironment(value any) *tfbridge.DefaultInfo {
	text := fmt.Sprint(value)
	variable := fmt.Sprintf("BRIDGEFUZZ_DEFAULT_%X", text)
	os.Setenv(variable, text)
	// An empty variable counts as unset.
	if text == "" {
		return &tfbridge.DefaultInfo{EnvVars: []string{variable}, Value: value}
	}
	return &tfbridge.DefaultInfo{EnvVars: []string{variable}}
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
