package provider

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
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

// ownType is a data source with no fields. Terraform configures only a provider that something uses.
func (n Name) ownType() string { return string(n) + "_own" }

// Served is a resource, a data source or the provider's configuration, with what it is told and what it sees.
type Served struct {
	Type   string
	Role   Role
	Fields Fields
	Code   Code
	Script Script
	// ForTerraform is false under a bridge.
	ForTerraform bool
	// Import makes it plan no change, since Pulumi's import is only a Read.
	Import bool

	mu   sync.Mutex
	seen Observations
}

type Observations struct {
	Calls []Call `json:"calls"`
	// The first two planned states: a replacement is planned twice before anything is applied.
	Planned []any `json:"planned,omitempty"`
	// Where the first plan asked for a replacement.
	Replace  []string `json:"replace,omitempty"`
	Imported bool     `json:"imported"`
	Panic    string   `json:"panic,omitempty"`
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

func (r *Served) notePlanned(state any, replace []*tftypes.AttributePath) {
	r.note(func(o *Observations) {
		for i := 0; i < len(replace) && len(o.Planned) == 0; i++ {
			o.Replace = append(o.Replace, spell(replace[i]))
		}
		if len(o.Planned) < 2 {
			o.Planned = append(o.Planned, state)
		}
	})
}

// spell writes a path as a case does, up to any set.
func spell(path *tftypes.AttributePath) (text string) {
	for _, step := range path.Steps() {
		if _, isInSet := step.(tftypes.ElementKeyValue); isInSet {
			break
		}
		key, _ := json.Marshal(step) // A name, a key or an index.
		text += "[" + string(key) + "]"
	}
	return text
}

// index finds what a call is about. The provider's own configuration has no type.
type index map[string]*Served

func newIndex(name Name, all []*Served) index {
	byType := index{"": {}, name.ownType(): {}}
	for _, r := range all {
		if byType[r.Type] = r; r.Role == ProviderConfig {
			byType[""] = r
		}
	}
	return byType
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
