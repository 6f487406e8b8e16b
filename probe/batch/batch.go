// Package batch serves the resources of many cases to one run of Terraform.
package batch

import (
	"bridgefuzz/probe/failure"
	"bridgefuzz/probe/protocol"
	"bridgefuzz/probe/provider"
	"bridgefuzz/probe/spec"
)

type Batch struct {
	servers   map[spec.SDK]provider.Server
	resources []*provider.Served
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

// Serve swaps in the resources for the next run. It returns, for each, why it was left out or nil.
func (b *Batch) Serve(wanted []protocol.Resource) []*failure.Failure {
	b.resources = make([]*provider.Served, len(wanted))
	refusals, bySDK := make([]*failure.Failure, len(wanted)), map[spec.SDK][]*provider.Served{}
	for i := range wanted {
		schema, r := &wanted[i].Schema, &provider.Served{Type: wanted[i].Type, Import: wanted[i].Import}
		b.resources[i] = r
		r.Script.Begin(schema.Writes(wanted[i].Writes))
		refusals[i] = failure.Guard(func() error {
			r.Resource = schema.Declare()
			bySDK[schema.SDK] = append(bySDK[schema.SDK], r)
			return nil
		})
	}
	for sdk, server := range b.servers {
		server.Publish(bySDK[sdk])
	}
	return refusals
}

// Collect returns what each resource saw, in the order in which they were served.
func (b *Batch) Collect() []provider.Observations {
	seen := make([]provider.Observations, len(b.resources))
	for i, r := range b.resources {
		seen[i] = r.Observations()
	}
	return seen
}
