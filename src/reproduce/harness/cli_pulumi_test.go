package repro

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"bridgefuzz/probe/provider"
)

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
	served, bridging := s.served(), s.provider.bridging(t)
	bridging.ForCLI = true
	bridged, err := bridge(t, served, bridging, &provider.UserLog{})
	must(t, err)
	pulumiSchema, err := provider.PulumiSchema(providerName, served, bridging, bridged)
	must(t, err)

	around := func(request any, call func() (any, error)) (reply any, err error) {
		if about, ok := request.(interface{ GetUrn() string }); ok && s.stored != nil && strings.Contains(about.GetUrn(), resourceToken) {
			return answerAsStored(request, s.stored), nil
		}
		if s.withoutRawState {
			forgetRawState(request)
		}
		if ending, problem := attempt(func() error { reply, err = call(); return nil }); ending == panics {
			return nil, fmt.Errorf("panic: %s", problem)
		}
		return reply, err
	}
	port, stop, err := provider.ServeToPulumi(providerName, bridged, pulumiSchema, around)
	must(t, err)
	t.Cleanup(stop)
	return []string{
		fmt.Sprintf("PULUMI_DEBUG_PROVIDERS=%s:%d", providerName, port),
		fmt.Sprintf("PULUMI_DEBUG_YAML_DISABLE_TYPE_CHECKING=%t", s.untyped),
		"PULUMI_BACKEND_URL=file://" + filepath.ToSlash(directory),
		"PULUMI_HOME=" + filepath.Join(directory, "home"),
		"PULUMI_CONFIG_PASSPHRASE=",
		"PULUMI_SKIP_UPDATE_CHECK=true",
		"PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION=true",
	}
}

func forgetRawState(request any) {
	if r, ok := request.(interface{ GetOlds() *structpb.Struct }); ok {
		delete(r.GetOlds().GetFields(), rawStateKey)
	} else if r, ok := request.(interface{ GetProperties() *structpb.Struct }); ok {
		delete(r.GetProperties().GetFields(), rawStateKey)
	}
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
