package repro

import (
	"testing"

	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"

	"bridgefuzz/probe/provider"
)

const providerName provider.Name = "repro"

var resourceToken = providerName.Token()

type overrides = provider.Overrides

// testProvider is one release of a provider with one resource, and what its author tells the bridge.
type testProvider struct {
	resource                            provider.Resource
	fields                              overrides
	accuratePreview, planResourceChange bool
}

func (p testProvider) bridge(s *provider.Script, log *provider.UserLog) (provider.Bridged, error) {
	host, err := log.Connect()
	if err != nil {
		return provider.Bridged{}, err
	}
	return provider.Bridge(providerName, p.resource, provider.Bridging{
		Fields:             func(shim.SchemaMap) overrides { return p.fields },
		AccuratePreview:    p.accuratePreview,
		PlanResourceChange: p.planResourceChange,
	}, s, host)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
