package repro

import (
	"encoding/json"
	"testing"

	"bridgefuzz/probe/provider"
)

// providerSource is the one in main.tf. The provider is attached, so the host is never contacted.
const providerSource = "example.invalid/local/" + string(providerName)

var tofuCLI = cli{
	program: "main.tf",
	serve:   serveToTofu,
	steps: map[operation][]string{
		up:      {"apply", "-refresh=false", "-auto-approve"},
		refresh: {"apply", "-refresh-only", "-auto-approve"},
	},
}

func serveToTofu(t *testing.T, _ string, steps []step, index int) []string {
	for _, logger := range []string{"SDK", "SDK_PROTO", "SDK_HELPER_SCHEMA", "SDK_FRAMEWORK"} {
		t.Setenv("TF_LOG_"+logger, "off")
	}
	s := steps[index]
	served := s.served()
	served.Import, served.ForTerraform = s.op == importing, true
	server := served.Fields.NewServer(providerName)
	server.Publish([]*provider.Served{served})
	attachment, stop, err := provider.Listen(server)
	must(t, err)
	t.Cleanup(stop)
	attachments, err := json.Marshal(object{providerSource: attachment})
	must(t, err)
	return []string{"TF_REATTACH_PROVIDERS=" + string(attachments), "CHECKPOINT_DISABLE=1"}
}
