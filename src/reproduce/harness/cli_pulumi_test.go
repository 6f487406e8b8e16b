package repro

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"path/filepath"
	"strings"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"

	"bridgefuzz/probe/provider"
)

// laterToken is a resource whose output is its input, but unknown in a preview.
const laterToken = "repro:index/later:Later"

var pulumiCLI = cli{
	program:  "Pulumi.yaml",
	isPulumi: true,
	serve:    serveToPulumi,
	setUp:    []string{"stack", "init", "dev"},
	steps: map[operation][]string{
		up:        {"up", "--diff", "--yes"},
		refresh:   {"refresh", "--diff", "--yes"},
		importing: {"import", resourceToken, "auto", provider.ResourceID, "--diff", "--yes", "--protect=false", "--generate-code=false"},
	},
}

func serveToPulumi(t *testing.T, directory string, steps []step, index int) []string {
	s := steps[index]
	bridged, err := s.provider.bridge(t, s.served(), &provider.UserLog{})
	must(t, err)
	schemaJSON, err := json.Marshal(untypedPackage(steps))
	must(t, err)

	intercept := func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, forward grpc.UnaryHandler) (reply any, err error) {
		if _, ok := request.(*pulumirpc.GetSchemaRequest); ok {
			return &pulumirpc.GetSchemaResponse{Schema: string(schemaJSON)}, nil
		}
		if about, ok := request.(interface{ GetUrn() string }); ok && strings.Contains(about.GetUrn(), laterToken) {
			return answerForLater(request), nil
		} else if ok && s.stored != nil && strings.Contains(about.GetUrn(), resourceToken) {
			return answerAsStored(request, s.stored), nil
		}
		if s.withoutRawState {
			forgetRawState(request)
		}
		if ending, problem := attempt(func() error { reply, err = forward(ctx, request); return nil }); ending == panics {
			return nil, fmt.Errorf("panic: %s", problem)
		}
		return reply, err
	}
	server := grpc.NewServer(grpc.UnaryInterceptor(intercept))
	pulumirpc.RegisterResourceProviderServer(server, bridged.Server)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	go server.Serve(listener)
	t.Cleanup(server.Stop)
	return []string{
		fmt.Sprintf("PULUMI_DEBUG_PROVIDERS=%s:%d", providerName, listener.Addr().(*net.TCPAddr).Port),
		"PULUMI_BACKEND_URL=file://" + filepath.ToSlash(directory),
		"PULUMI_HOME=" + filepath.Join(directory, "home"),
		"PULUMI_CONFIG_PASSPHRASE=",
		"PULUMI_SKIP_UPDATE_CHECK=true",
		"PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION=true",
	}
}

// untypedPackage is a Pulumi schema that lets every input through, so that only the bridge checks them.
func untypedPackage(steps []step) object {
	anything := object{"$ref": "pulumi.json#/Any"}
	inputs, value := object{}, object{"value": anything}
	for _, s := range steps {
		for name := range s.inputs {
			inputs[name] = anything
		}
	}
	return object{"name": providerName, "version": provider.Version, "provider": object{"inputProperties": inputs},
		"functions": object{providerName.DataToken(): object{"inputs": object{"properties": inputs}, "outputs": object{"properties": inputs}}},
		"resources": object{
			resourceToken: object{"inputProperties": inputs},
			laterToken:    object{"inputProperties": value, "properties": value},
		}}
}

func forgetRawState(request any) {
	if r, ok := request.(interface{ GetOlds() *structpb.Struct }); ok {
		delete(r.GetOlds().GetFields(), rawStateKey)
	} else if r, ok := request.(interface{ GetProperties() *structpb.Struct }); ok {
		delete(r.GetProperties().GetFields(), rawStateKey)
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
			return &pulumirpc.CreateResponse{Properties: encode(object{"value": unknown})}
		}
		return &pulumirpc.CreateResponse{Id: provider.ResourceID, Properties: request.Properties}
	case *pulumirpc.ReadRequest:
		return &pulumirpc.ReadResponse{Id: request.Id, Properties: request.Properties}
	}
	return &emptypb.Empty{}
}

// answerAsStored stands in for the older bridge that took the first step.
func answerAsStored(request any, stored *entry) any {
	switch request.(type) {
	case *pulumirpc.CheckRequest:
		return &pulumirpc.CheckResponse{Inputs: encode(stored.inputs)}
	case *pulumirpc.CreateRequest:
		return &pulumirpc.CreateResponse{Id: stored.id, Properties: encode(stored.outputs)}
	case *pulumirpc.ReadRequest:
		return &pulumirpc.ReadResponse{Id: stored.id, Inputs: encode(stored.inputs), Properties: encode(stored.outputs)}
	}
	return &pulumirpc.DiffResponse{Changes: pulumirpc.DiffResponse_DIFF_NONE}
}
