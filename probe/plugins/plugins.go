// Package plugins serves the bridged providers of many cases to one run of the Pulumi CLI.
package plugins

import (
	"errors"
	"sync"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"bridgefuzz/probe/failure"
	"bridgefuzz/probe/protocol"
	"bridgefuzz/probe/provider"
	"bridgefuzz/probe/spec"
)

type Plugins struct {
	// The bridge logs here until the CLI attaches.
	log     provider.UserLog
	running []*plugin
	// By a provider's name and the JSON of its fields. Generating one takes longer than a case does.
	schemas map[[2]string][]byte
}

// plugin is one case's provider, which lasts for one run, as its process would.
type plugin struct {
	served *provider.Served
	stops  []func()

	mu   sync.Mutex
	seen Observations
}

// Listening has a provider's port, or why it could not start.
type Listening struct {
	Port    int              `json:"port"`
	Failure *failure.Failure `json:"failure"`
}

// Observations is what the CLI does not tell of a run.
type Observations struct {
	Calls []provider.Call `json:"calls"`
	// The outputs of the latest preview. The CLI's events leave out the text of secrets and assets.
	Previewed *structpb.Struct `json:"previewed"`
	// Whether the CLI asked anything of the bridge about the case, and whether it configured the provider.
	Asked      bool             `json:"asked"`
	Configured bool             `json:"configured"`
	Panic      *failure.Failure `json:"panic"`
}

// Plug ends the providers of the last run, and starts those of the next.
func (p *Plugins) Plug(wanted []protocol.Plugin) []Listening {
	for _, old := range p.running {
		for _, stop := range old.stops {
			stop()
		}
	}
	p.running = make([]*plugin, len(wanted))
	listening := make([]Listening, len(wanted))
	for i, w := range wanted {
		p.running[i] = &plugin{served: &provider.Served{}}
		listening[i].Failure = failure.Guard(func() (err error) {
			listening[i].Port, err = p.start(p.running[i], w)
			return err
		})
	}
	return listening
}

func (p *Plugins) start(started *plugin, w protocol.Plugin) (port int, err error) {
	var schema spec.Schema
	if err := provider.DecodeExact(w.Schema, &schema); err != nil {
		return 0, failure.New(failure.Probe, "reading the schema: %v", err)
	}
	key, bridging := [2]string{string(w.Name), string(w.Schema)}, schema.Bridging()
	bridging.DynamicBridge, bridging.Generated, bridging.ForCLI = w.DynamicBridge, p.schemas[key], true
	started.served = schema.Declare(w.Name.Type(), w.Role)
	built, err := provider.Bridge(w.Name, started.served, bridging, &p.log)
	if err != nil {
		return 0, err
	}
	started.stops = append(started.stops, built.Close)
	started.served.Script.Begin(schema.Orders(w.Script))
	if p.schemas == nil {
		p.schemas = map[[2]string][]byte{}
	}
	if p.schemas[key] == nil {
		if p.schemas[key], err = provider.PulumiSchema(w.Name, started.served, bridging, built); err != nil {
			return 0, err
		}
	}
	port, stop, err := provider.ServeToPulumi(w.Name, built, p.schemas[key], started.watch)
	if err != nil {
		return 0, failure.New(failure.Probe, "serving %s: %v", w.Name, err)
	}
	started.stops = append(started.stops, stop)
	return port, nil
}

// watch makes a call so that a panic fails one case, and not every provider in this process.
func (p *plugin) watch(request any, call func() (any, error)) (reply any, err error) {
	panicked := failure.Guard(func() error { reply, err = call(); return nil })
	p.mu.Lock()
	defer p.mu.Unlock()
	switch request.(type) {
	case *pulumirpc.CheckRequest, *pulumirpc.ReadRequest, *pulumirpc.DeleteRequest, *pulumirpc.InvokeRequest:
		p.seen.Asked = true
	case *pulumirpc.ConfigureRequest:
		p.seen.Configured = true
	}
	if panicked != nil {
		p.seen.Panic = panicked
		return nil, errors.New(panicked.AsPrinted())
	}
	if asked, ok := request.(interface{ GetPreview() bool }); ok && asked.GetPreview() && err == nil {
		p.seen.Previewed = reply.(interface{ GetProperties() *structpb.Struct }).GetProperties()
	}
	return reply, err
}

// Collect returns what each provider saw, in the order in which they were plugged.
func (p *Plugins) Collect() []Observations {
	seen := make([]Observations, len(p.running))
	for i, running := range p.running {
		running.mu.Lock()
		seen[i] = running.seen
		running.mu.Unlock()
		seen[i].Calls = running.served.Script.Calls()
	}
	return seen
}
