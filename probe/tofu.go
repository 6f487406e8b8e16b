package main

import (
	"context"
	"sync"

	"github.com/hashicorp/go-plugin"
)

// resourceSpec is one case's part in a run of OpenTofu.
type resourceSpec struct {
	Type   string     `json:"type"`
	Schema schemaSpec `json:"schema"`
	Writes writes     `json:"writes"`
	Import bool       `json:"import"`
}

// tofuServer is the provider for one SDK. Its resources change between runs, never during one.
type tofuServer interface {
	// run serves in debug mode for as long as the process lives.
	run(ctx context.Context, attach chan *plugin.ReattachConfig) error
	clear()
	// add must run under guard, since it may refuse the schema.
	add(r *servedResource)
	// publish puts the resources added since clear in service.
	publish()
}

// batch serves the resources of many cases to OpenTofu.
type batch struct {
	servers   map[sdk]tofuServer
	resources []*servedResource
}

// attachment is an entry of TF_REATTACH_PROVIDERS.
type attachment struct {
	Protocol        plugin.Protocol
	ProtocolVersion int
	Pid             int
	Test            bool
	Addr            struct{ Network, String string }
}

// listen starts a provider for each SDK that this build has.
func (b *batch) listen() (map[sdk]attachment, error) {
	b.servers = map[sdk]tofuServer{sdkV2: &sdkv2Server{}}
	if framework := newFrameworkServer(); framework != nil {
		b.servers[sdkFramework] = framework
	}
	b.serve(nil)

	attachments := map[sdk]attachment{}
	for name, server := range b.servers {
		attach, stopped := make(chan *plugin.ReattachConfig), make(chan error, 1)
		go func(server tofuServer) { stopped <- server.run(context.Background(), attach) }(server)
		select {
		case config := <-attach:
			a := attachment{Protocol: config.Protocol, ProtocolVersion: config.ProtocolVersion, Pid: config.Pid, Test: true}
			a.Addr.Network, a.Addr.String = config.Addr.Network(), config.Addr.String()
			attachments[name] = a
		case err := <-stopped:
			return nil, fail(failureProbe, "the %s provider could not listen: %v", name, err)
		}
	}
	return attachments, nil
}

// serve swaps in the resources for the next run. It returns, for each, why it was left out or nil.
func (b *batch) serve(specs []resourceSpec) []*failure {
	for _, server := range b.servers {
		server.clear()
	}
	b.resources = make([]*servedResource, len(specs))
	refusals := make([]*failure, len(specs))
	for i, spec := range specs {
		r := &servedResource{resourceSpec: spec}
		r.script.begin(spec.Writes)
		b.resources[i] = r
		refusals[i] = guard(func() error {
			server, ok := b.servers[spec.Schema.SDK]
			if !ok {
				return unsupportedSDK(spec.Schema.SDK)
			}
			server.add(r)
			return nil
		})
	}
	for _, server := range b.servers {
		server.publish()
	}
	return refusals
}

// collect returns what each resource saw, in the order in which they were served.
func (b *batch) collect() []observations {
	seen := make([]observations, len(b.resources))
	for i, r := range b.resources {
		r.note(func(o *observations) { seen[i] = *o })
		seen[i].Calls = r.script.recorded()
	}
	return seen
}

type observations struct {
	Calls []call `json:"calls"`
	// The first two planned states: a replacement is planned twice before anything is applied.
	Planned  []any  `json:"planned,omitempty"`
	Imported bool   `json:"imported"`
	Panic    string `json:"panic,omitempty"`
}

type servedResource struct {
	resourceSpec
	script script

	mu   sync.Mutex
	seen observations
}

func (r *servedResource) note(change func(*observations)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.seen)
}

func (r *servedResource) notePlanned(state any) {
	r.note(func(o *observations) {
		if len(o.Planned) < 2 {
			o.Planned = append(o.Planned, state)
		}
	})
}

// shield makes one call for a resource, so that a panic in the SDK fails that case and not the batch.
// OpenTofu turns the error into a diagnostic for the resource.
func shield[Request, Response any](
	ctx context.Context, r *servedResource, method func(context.Context, Request) (Response, error), request Request,
) (response Response, err error) {
	crash := guard(func() error {
		response, err = method(ctx, request)
		return nil
	})
	if crash == nil {
		return response, err
	}
	r.note(func(o *observations) { o.Panic = "panic: " + crash.Text })
	return response, crash
}
