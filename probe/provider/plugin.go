package provider

import (
	"context"
	"encoding/json"
	"net"
	"strings"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"
	pulumiplugin "github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"
)

// laterToken is a resource whose output is its input, but unknown in a preview.
func (n Name) laterToken() string { return string(n) + ":index/later:Later" }

// Around makes one of the Pulumi CLI's calls to the bridge, or answers it in another way.
type Around func(request any, call func() (any, error)) (any, error)

// ServeToPulumi listens on loopback until stop is called. The port is for PULUMI_DEBUG_PROVIDERS.
func ServeToPulumi(name Name, built Bridged, pulumiSchema []byte, around Around) (port int, stop func(), err error) {
	if pulumiSchema, err = forCLI(name, pulumiSchema); err != nil {
		return 0, nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, nil, err
	}
	intercept := func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, call grpc.UnaryHandler) (any, error) {
		if _, ok := request.(*pulumirpc.GetSchemaRequest); ok {
			return &pulumirpc.GetSchemaResponse{Schema: string(pulumiSchema)}, nil
		}
		if about, ok := request.(interface{ GetUrn() string }); ok && strings.Contains(about.GetUrn(), name.laterToken()) {
			return answerForLater(request), nil
		}
		switch request := request.(type) {
		case *pulumirpc.CheckRequest:
			restoreNulls(structpb.NewStructValue(request.News))
		case *pulumirpc.InvokeRequest:
			restoreNulls(structpb.NewStructValue(request.Args))
		}
		return around(request, func() (any, error) { return call(ctx, request) })
	}
	server := grpc.NewServer(grpc.UnaryInterceptor(intercept))
	pulumirpc.RegisterResourceProviderServer(server, built.Server)
	go server.Serve(listener)
	return listener.Addr().(*net.TCPAddr).Port, server.Stop, nil
}

// restoreNulls puts back the nulls in maps, which TypeScript sends and a program in YAML cannot.
func restoreNulls(value *structpb.Value) {
	if value.GetStringValue() == "(a null, which YAML would leave out)" {
		value.Kind = &structpb.Value_NullValue{}
	}
	for _, entry := range value.GetStructValue().GetFields() {
		restoreNulls(entry)
	}
	for _, item := range value.GetListValue().GetValues() {
		restoreNulls(item)
	}
}

// generated is the bridge's own generator, in a build that has one.
var generated = func(Name, *Served, Bridging) ([]byte, error) { return nil, ErrTooOld }

// PulumiSchema is the schema that the provider would ship with. Where the bridge's generator cannot be used, every
// top-level field is of any type, and is secret if it is sensitive.
func PulumiSchema(name Name, r *Served, b Bridging, built Bridged) ([]byte, error) {
	if b.Packaging != Dynamic {
		if schema, err := generated(name, r, b); err == nil {
			return schema, nil
		}
	}
	fields := Object{}
	built.Schemas.Range(func(field string, s shim.Schema) bool {
		if field != "id" {
			fields[tfbridge.TerraformToPulumiNameV2(field, built.Schemas, built.Fields)] = anything(s.Sensitive())
		}
		return true
	})
	schema := Object{"name": name, "version": Version}
	switch r.Role {
	case ProviderConfig:
		schema["provider"] = Object{"inputProperties": fields}
	case DataSource:
		schema["functions"] = Object{name.DataToken(): Object{"inputs": Object{"properties": fields}, "outputs": Object{"properties": fields}}}
	default:
		schema["resources"] = Object{name.Token(): Object{"inputProperties": fields, "properties": fields}}
	}
	return json.Marshal(schema)
}

func anything(secret bool) Object { return Object{"$ref": "pulumi.json#/Any", "secret": secret} }

// forCLI adds the resource for unknown values.
func forCLI(name Name, pulumiSchema []byte) ([]byte, error) {
	var schema Object
	if err := DecodeExact(pulumiSchema, &schema); err != nil {
		return nil, err
	}
	forgetDefaults(schema)
	resources, ok := schema["resources"].(Object)
	if !ok {
		resources = Object{}
	}
	value := Object{"value": anything(false)}
	resources[name.laterToken()] = Object{"inputProperties": value, "properties": value}
	schema["resources"] = resources
	return json.Marshal(schema)
}

// forgetDefaults removes what only a language's SDK would use. The CLI cannot load a schema whose default does not fit
// its type, such as an integer past 32 bits.
func forgetDefaults(spec Object) {
	if _, isProperty := spec["type"].(string); isProperty {
		delete(spec, "default")
	}
	for _, inner := range spec {
		if inner, ok := inner.(Object); ok {
			forgetDefaults(inner)
		}
	}
}

func answerForLater(request any) any {
	switch request := request.(type) {
	case *pulumirpc.CheckRequest:
		return &pulumirpc.CheckResponse{Inputs: request.News}
	case *pulumirpc.DiffRequest:
		return &pulumirpc.DiffResponse{Changes: pulumirpc.DiffResponse_DIFF_NONE}
	case *pulumirpc.CreateRequest:
		if request.Preview {
			unknown := map[string]*structpb.Value{"value": structpb.NewStringValue(pulumiplugin.UnknownStringValue)}
			return &pulumirpc.CreateResponse{Properties: &structpb.Struct{Fields: unknown}}
		}
		return &pulumirpc.CreateResponse{Id: ResourceID, Properties: request.Properties}
	case *pulumirpc.ReadRequest:
		return &pulumirpc.ReadResponse{Id: request.Id, Properties: request.Properties}
	}
	return &emptypb.Empty{}
}
