// Package bridged holds one bridged provider at a time, and forwards Pulumi's calls to it.
package bridged

import (
	"context"
	"encoding/json"
	"errors"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"

	"bridgefuzz/probe/failure"
	"bridgefuzz/probe/protocol"
	"bridgefuzz/probe/provider"
	"bridgefuzz/probe/spec"
)

const name provider.Name = "fuzz"

type Provider struct {
	log provider.UserLog
	// The number of the step's calls that have been reported.
	reported int
	schema   spec.Schema
	served   *provider.Served
	built    provider.Bridged
}

// Description is how the bridge presents a schema's fields when it runs, and in its Pulumi schema.
type Description struct {
	Names    Names                        `json:"names"`
	Declared map[string]provider.Declared `json:"declared"`
}

// Build replaces the provider.
func (b *Provider) Build(req protocol.Request) (*Description, error) {
	if b.built.Close != nil {
		b.built.Close()
	}
	b.built, b.schema, b.served, b.reported = provider.Bridged{}, spec.Schema{}, nil, 0
	if err := provider.DecodeExact(req.Schema, &b.schema); err != nil {
		return nil, failure.New(failure.Probe, "reading the schema: %v", err)
	}
	if _, err := b.log.Connect(); err != nil {
		return nil, failure.New(failure.Probe, "starting the stub engine: %v", err)
	}
	bridging := b.schema.Bridging()
	b.served, bridging.DynamicBridge = b.schema.Declare(name.Type(), req.Role), req.DynamicBridge
	built, err := provider.Bridge(name, b.served, bridging, &b.log)
	if err != nil {
		return nil, classify(err)
	}
	b.built = built
	return &Description{nameFields(built.Schemas, built.Fields), built.Inputs(name, req.Role)}, nil
}

// classify picks out the errors that are not the bridge's answer to a case.
func classify(err error) error {
	switch {
	case errors.Is(err, provider.ErrTooOld):
		return failure.New(failure.Unsupported, "%v", err)
	case errors.Is(err, provider.ErrPluginLost):
		return failure.New(failure.Probe, "%v", err)
	}
	return err
}

func (b *Provider) BeginStep(orders provider.Orders) {
	if b.served != nil {
		b.served.Script.Begin(b.schema.Orders(orders))
	}
	b.reported = 0
}

// TakeNews returns what the resource was asked, and what the bridge logged, since it was last called.
func (b *Provider) TakeNews() (calls []provider.Call, messages []string) {
	if b.served != nil {
		calls = b.served.Script.Calls()[b.reported:]
	}
	b.reported += len(calls)
	return calls, b.log.TakeMessages()
}

func (b *Provider) Forward(method protocol.Op, request protocol.PulumiRequest) (json.RawMessage, error) {
	server := b.built.Server
	if server == nil {
		return nil, failure.New(failure.Probe, "%q came before a provider was built", method)
	}
	switch method {
	case protocol.OpCheck:
		return invoke(server.Check, &pulumirpc.CheckRequest{}, request)
	case protocol.OpDiff:
		return invoke(server.Diff, &pulumirpc.DiffRequest{}, request)
	case protocol.OpCreate:
		return invoke(server.Create, &pulumirpc.CreateRequest{}, request)
	case protocol.OpUpdate:
		return invoke(server.Update, &pulumirpc.UpdateRequest{}, request)
	case protocol.OpRead:
		return invoke(server.Read, &pulumirpc.ReadRequest{}, request)
	case protocol.OpDelete:
		return invoke(server.Delete, &pulumirpc.DeleteRequest{}, request)
	case protocol.OpInvoke:
		return invoke(server.Invoke, &pulumirpc.InvokeRequest{Tok: name.DataToken()}, request)
	case protocol.OpCheckConfig:
		return invoke(server.CheckConfig, &pulumirpc.CheckRequest{}, request)
	case protocol.OpDiffConfig:
		return invoke(server.DiffConfig, &pulumirpc.DiffRequest{}, request)
	case protocol.OpConfigure:
		return invoke(server.Configure, &pulumirpc.ConfigureRequest{AcceptSecrets: true}, request)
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
	if partial := provider.PartialState(err); partial != nil {
		return protocol.EncodeResponse(partial)
	} else if err != nil {
		return nil, classify(err)
	}
	return protocol.EncodeResponse(response)
}
