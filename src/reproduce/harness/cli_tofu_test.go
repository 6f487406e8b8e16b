package repro

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
)

// providerSource is the one in main.tf. The provider is attached, so the host is never contacted.
const providerSource = "example.invalid/local/" + providerName

var tofuCLI = cli{
	program: "main.tf",
	serve:   serveToTofu,
	steps: map[operation][]string{
		up:        {"apply", "-refresh=false", "-auto-approve"},
		refresh:   {"apply", "-refresh-only", "-auto-approve"},
		importing: {"apply", "-refresh=false", "-auto-approve"},
	},
}

func serveToTofu(t *testing.T, _ string, steps []step, index int) []string {
	for _, logger := range []string{"SDK", "SDK_PROTO", "SDK_HELPER_SCHEMA", "SDK_FRAMEWORK"} {
		t.Setenv("TF_LOG_"+logger, "off")
	}
	ctx, stop := context.WithCancel(context.Background())
	attach, ended := make(chan *goplugin.ReattachConfig), make(chan error, 1)
	s, quiet := steps[index], hclog.NewNullLogger()
	go func() {
		switch server := s.provider.unbridged(&script{writes: s.writes}).(type) {
		case tfprotov5.ProviderServer:
			ended <- tf5server.Serve(providerSource, func() tfprotov5.ProviderServer { return server5{server, s.op} },
				tf5server.WithDebug(ctx, attach, nil), tf5server.WithGoPluginLogger(quiet))
		case tfprotov6.ProviderServer:
			ended <- tf6server.Serve(providerSource, func() tfprotov6.ProviderServer { return server6{server, s.op} },
				tf6server.WithDebug(ctx, attach, nil), tf6server.WithGoPluginLogger(quiet))
		}
	}()
	t.Cleanup(func() {
		stop()
		// The server removes its socket as it ends.
		<-ended
	})

	select {
	case err := <-ended:
		close(ended)
		t.Fatalf("the provider could not listen: %v", err)
		return nil
	case config := <-attach:
		attachment, err := json.Marshal(object{providerSource: object{
			"Protocol":        config.Protocol,
			"ProtocolVersion": config.ProtocolVersion,
			"Pid":             config.Pid,
			"Test":            true,
			"Addr":            object{"Network": config.Addr.Network(), "String": config.Addr.String()},
		}})
		must(t, err)
		return []string{"TF_REATTACH_PROVIDERS=" + string(attachment), "CHECKPOINT_DISABLE=1"}
	}
}

// Pulumi's import is only a Read, so these servers plan no change after one. The legacy flag keeps
// OpenTofu from checking that plan against the config.
type (
	server5 struct {
		tfprotov5.ProviderServer
		op operation
	}
	server6 struct {
		tfprotov6.ProviderServer
		op operation
	}
)

func (s server5) PlanResourceChange(ctx context.Context, req *tfprotov5.PlanResourceChangeRequest) (*tfprotov5.PlanResourceChangeResponse, error) {
	if s.op != importing {
		return s.ProviderServer.PlanResourceChange(ctx, req)
	}
	return &tfprotov5.PlanResourceChangeResponse{
		PlannedState: req.PriorState, PlannedPrivate: req.PriorPrivate, UnsafeToUseLegacyTypeSystem: true,
	}, nil
}

func (s server6) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	if s.op != importing {
		return s.ProviderServer.PlanResourceChange(ctx, req)
	}
	return &tfprotov6.PlanResourceChangeResponse{
		PlannedState: req.PriorState, PlannedPrivate: req.PriorPrivate, UnsafeToUseLegacyTypeSystem: true,
	}, nil
}
