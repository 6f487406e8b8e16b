// Package bridged holds one bridged provider at a time, and forwards Pulumi's calls to it.
package bridged

import (
	"context"
	"encoding/json"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"

	"bridgefuzz/probe/failure"
	"bridgefuzz/probe/protocol"
	"bridgefuzz/probe/provider"
	"bridgefuzz/probe/spec"
)

const name provider.Name = "fuzz"

type Provider struct {
	log    provider.UserLog
	script provider.Script
	// The number of the step's calls that have been reported.
	reported int
	schema   spec.Schema
	server   pulumirpc.ResourceProviderServer
}

// Build replaces the provider, and returns the bridge's names for the schema's fields.
func (b *Provider) Build(schema json.RawMessage) (Names, error) {
	b.server, b.schema = nil, spec.Schema{}
	if err := provider.DecodeExact(schema, &b.schema); err != nil {
		return nil, failure.New(failure.Probe, "reading the schema: %v", err)
	}
	host, err := b.log.Connect()
	if err != nil {
		return nil, failure.New(failure.Probe, "starting the stub engine: %v", err)
	}
	built, err := provider.Bridge(name, b.schema.Declare(), b.schema.Bridging(), &b.script, host)
	if err != nil {
		return nil, err
	}
	b.server = built.Server
	return nameFields(built.Schemas, built.Fields), nil
}

func (b *Provider) BeginStep(writes provider.Object) {
	b.script.Begin(b.schema.Writes(writes))
	b.reported = 0
}

// TakeNews returns what the resource was asked, and what the bridge logged, since it was last called.
func (b *Provider) TakeNews() (calls []provider.Call, messages []string) {
	calls = b.script.Calls()[b.reported:]
	b.reported += len(calls)
	return calls, b.log.TakeMessages()
}

func (b *Provider) Forward(method protocol.Op, request protocol.PulumiRequest) (json.RawMessage, error) {
	if b.server == nil {
		return nil, failure.New(failure.Probe, "%q came before a provider was built", method)
	}
	switch method {
	case protocol.OpCheck:
		return invoke(b.server.Check, &pulumirpc.CheckRequest{}, request)
	case protocol.OpDiff:
		return invoke(b.server.Diff, &pulumirpc.DiffRequest{}, request)
	case protocol.OpCreate:
		return invoke(b.server.Create, &pulumirpc.CreateRequest{}, request)
	case protocol.OpUpdate:
		return invoke(b.server.Update, &pulumirpc.UpdateRequest{}, request)
	case protocol.OpRead:
		return invoke(b.server.Read, &pulumirpc.ReadRequest{}, request)
	case protocol.OpDelete:
		return invoke(b.server.Delete, &pulumirpc.DeleteRequest{}, request)
	default:
		return nil, failure.New(failure.Probe, "there is no operation %q", method)
	}
}

func invoke[Request, Response proto.Message](
	method func(context.Context, Request) (Response, error), request Request, fields protocol.PulumiRequest,
) (json.RawMessage, error) {
	if err := fields.Fill(request.ProtoReflect()); err != nil {
		return nil, failure.New(failure.Probe, "reading the request: %v", err)
	}
	response, err := method(context.Background(), request)
	if err != nil {
		return nil, err
	}
	return protocol.EncodeResponse(response)
}
