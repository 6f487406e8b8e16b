package repro

import (
	"os/exec"
	"path/filepath"
	"testing"

	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"

	"bridgefuzz/probe/provider"
)

const providerName provider.Name = "repro"

var resourceToken = providerName.Token()

type overrides = provider.Overrides

// testProvider is one release of a provider with one resource, and what its author tells the bridge.
type testProvider struct {
	resource                                                        provider.Fields
	role                                                            provider.Role
	code                                                            provider.Code
	fields                                                          overrides
	outputDefaults                                                  provider.Object
	rawStateDelta                                                   bool
	idFrom                                                          string
	packaging                                                       provider.Packaging
	accuratePreview, planResourceChange, deleteBeforeReplace, typed bool
}

// served is the step's provider, told what to do in it.
func (s step) served() *provider.Served {
	served := &provider.Served{Type: providerName.Type(), Role: s.provider.role, Fields: s.provider.resource, Code: s.provider.code}
	served.Script.Begin(provider.Orders{Writes: s.writes, Fail: s.fail})
	return served
}

func (p testProvider) bridging(t *testing.T) provider.Bridging {
	b := provider.Bridging{
		Fields:              func(shim.SchemaMap) overrides { return p.fields },
		AccuratePreview:     p.accuratePreview,
		PlanResourceChange:  p.planResourceChange,
		DeleteBeforeReplace: p.deleteBeforeReplace,
		OutputDefaults:      p.outputDefaults,
		RawStateDelta:       p.rawStateDelta,
		IDFrom:              p.idFrom,
		Typed:               p.typed,
		Packaging:           p.packaging,
	}
	if p.packaging == provider.Dynamic {
		b.DynamicBridge = filepath.Join(t.TempDir(), "dynamic")
		const plugin = "github.com/pulumi/pulumi-terraform-bridge/v3/dynamic"
		if printed, err := exec.Command("go", "build", "-mod=mod", "-ldflags=-s -w", "-o", b.DynamicBridge, plugin).CombinedOutput(); err != nil {
			t.Fatalf("building the dynamic bridge: %v\n%s", err, printed)
		}
	}
	return b
}

func bridge(t *testing.T, served *provider.Served, b provider.Bridging, log *provider.UserLog) (provider.Bridged, error) {
	bridged, err := provider.Bridge(providerName, served, b, log)
	if err == nil {
		t.Cleanup(bridged.Close)
	}
	return bridged, err
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
