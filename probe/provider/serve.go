package provider

import (
	"context"
	"fmt"
	"sync"

	"github.com/hashicorp/go-plugin"
)

// Server is a provider for Terraform, on one SDK. Its resources change between runs, never during one.
type Server interface {
	// Publish replaces the resources. Each must be on the server's SDK.
	Publish([]*Served)

	run(ctx context.Context, attach chan *plugin.ReattachConfig) error
}

// Attachment is an entry of TF_REATTACH_PROVIDERS.
type Attachment struct {
	Protocol        plugin.Protocol
	ProtocolVersion int
	Pid             int
	Test            bool
	Addr            struct{ Network, String string }
}

// Listen serves in debug mode, until stop is called.
func Listen(server Server) (a Attachment, stop func(), err error) {
	ctx, cancel := context.WithCancel(context.Background())
	attach, ended := make(chan *plugin.ReattachConfig), make(chan error, 1)
	go func() { ended <- server.run(ctx, attach) }()
	select {
	case config := <-attach:
		a = Attachment{Protocol: config.Protocol, ProtocolVersion: config.ProtocolVersion, Pid: config.Pid, Test: true}
		a.Addr.Network, a.Addr.String = config.Addr.Network(), config.Addr.String()
		// The server removes its socket as it ends.
		return a, func() { cancel(); <-ended }, nil
	case err := <-ended:
		cancel()
		return a, nil, fmt.Errorf("the provider could not listen: %v", err)
	}
}

// Served is a resource during one run of Terraform.
type Served struct {
	Type     string
	Resource Resource
	Script   Script
	// Import makes it plan no change, since Pulumi's import is only a Read.
	Import bool

	mu   sync.Mutex
	seen Observations
}

type Observations struct {
	Calls []Call `json:"calls"`
	// The first two planned states: a replacement is planned twice before anything is applied.
	Planned  []any  `json:"planned,omitempty"`
	Imported bool   `json:"imported"`
	Panic    string `json:"panic,omitempty"`
}

func (r *Served) Observations() (seen Observations) {
	r.note(func(o *Observations) { seen = *o })
	seen.Calls = r.Script.Calls()
	return seen
}

func (r *Served) note(change func(*Observations)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.seen)
}

func (r *Served) notePlanned(state any) {
	r.note(func(o *Observations) {
		if len(o.Planned) < 2 {
			o.Planned = append(o.Planned, state)
		}
	})
}

// shield makes one call for a resource, so that a panic in the SDK fails that resource and not the server.
// Terraform turns the error into a diagnostic for the resource.
func shield[Request, Response any](
	ctx context.Context, r *Served, method func(context.Context, Request) (Response, error), request Request,
) (response Response, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
			r.note(func(o *Observations) { o.Panic = err.Error() })
		}
	}()
	return method(ctx, request)
}
