// Package batch serves the resources of many cases to one run of Terraform.
package batch

import (
	"strings"

	"bridgefuzz/probe/failure"
	"bridgefuzz/probe/protocol"
	"bridgefuzz/probe/provider"
	"bridgefuzz/probe/spec"
)

type Batch struct {
	servers   map[spec.SDK]provider.Server
	resources []*provider.Served
	// These end the providers that cases have to themselves.
	stops []func()
}

// Listen starts a provider for each SDK that this build has. They last as long as the process.
func (b *Batch) Listen() (map[spec.SDK]provider.Attachment, error) {
	b.servers = spec.Servers()
	b.Serve(nil)
	attachments := map[spec.SDK]provider.Attachment{}
	for sdk, server := range b.servers {
		attachment, _, err := provider.Listen(server)
		if err != nil {
			return nil, failure.New(failure.Probe, "%s: %v", sdk, err)
		}
		attachments[sdk] = attachment
	}
	return attachments, nil
}

// Serving has, for each resource, why it was left out or nil, and the providers that cases have to themselves.
type Serving struct {
	Refusals  []*failure.Failure             `json:"refusals"`
	Providers map[string]provider.Attachment `json:"providers"`
}

// Serve swaps in the resources for the next run.
func (b *Batch) Serve(wanted []protocol.Resource) (Serving, error) {
	for _, stop := range b.stops {
		stop()
	}
	b.resources, b.stops = make([]*provider.Served, len(wanted)), nil
	serving := Serving{make([]*failure.Failure, len(wanted)), map[string]provider.Attachment{}}
	bySDK := map[spec.SDK][]*provider.Served{}
	for i := range wanted {
		w, r := &wanted[i], &provider.Served{}
		serving.Refusals[i] = failure.Guard(func() error { r = w.Schema.Declare(w.Type, w.Role); return nil })
		b.resources[i], r.Import, r.ForTerraform = r, w.Import, true
		r.Script.Begin(w.Schema.Orders(w.Script))
		if r.Role == provider.ProviderConfig {
			own := r.Fields.NewServer(provider.Name(strings.ReplaceAll(w.Type, "_", "-")))
			own.Publish([]*provider.Served{r})
			attachment, stop, err := provider.Listen(own)
			if err != nil {
				return serving, failure.New(failure.Probe, "%s: %v", w.Type, err)
			}
			serving.Providers[w.Type], b.stops = attachment, append(b.stops, stop)
		} else if r.Fields != nil {
			bySDK[w.Schema.SDK] = append(bySDK[w.Schema.SDK], r)
		}
	}
	for sdk, server := range b.servers {
		server.Publish(bySDK[sdk])
	}
	return serving, nil
}

// Collect returns what each resource saw, in the order in which they were served.
func (b *Batch) Collect() []provider.Observations {
	seen := make([]provider.Observations, len(b.resources))
	for i, r := range b.resources {
		seen[i] = r.Observations()
	}
	return seen
}
