package main

import (
	"context"
	"encoding/json"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
)

// bridge holds one bridged provider at a time.
type bridge struct {
	engine stubEngine
	script script

	server pulumirpc.ResourceProviderServer
}

// build replaces the provider, and returns the bridge's names for the schema's fields.
func (b *bridge) build(schema json.RawMessage) (names, error) {
	b.server = nil
	var spec schemaSpec
	if err := decodeExact(schema, &spec); err != nil {
		return nil, fail(failureProbe, "reading the schema: %v", err)
	}
	host, err := b.engine.connect()
	if err != nil {
		return nil, fail(failureProbe, "starting the stub engine: %v", err)
	}

	var server pulumirpc.ResourceProviderServer
	var info tfbridge.ProviderInfo
	switch spec.SDK {
	case sdkV2:
		server, info = bridgeSDKv2(&spec, &b.script, host)
	case sdkFramework:
		server, info, err = bridgeFramework(&spec, &b.script, host)
	default:
		err = unsupportedSDK(spec.SDK)
	}
	if err != nil {
		return nil, err
	}

	configure := pulumirpc.ConfigureRequest{Args: &structpb.Struct{}, AcceptSecrets: true}
	if _, err := server.Configure(context.Background(), &configure); err != nil {
		return nil, err
	}
	b.server = server
	return nameFields(info.P.ResourcesMap().Get(bridgedType).Schema(), info.Resources[bridgedType].Fields), nil
}

func unsupportedSDK(s sdk) *failure {
	return fail(failureUnsupported, "this release of the bridge cannot run %s resources", s)
}

func (b *bridge) forward(method op, request pulumiRequest) (json.RawMessage, error) {
	if b.server == nil {
		return nil, fail(failureProbe, "%q came before a provider was built", method)
	}
	switch method {
	case opCheck:
		return invoke(b.server.Check, &pulumirpc.CheckRequest{}, request)
	case opDiff:
		return invoke(b.server.Diff, &pulumirpc.DiffRequest{}, request)
	case opCreate:
		return invoke(b.server.Create, &pulumirpc.CreateRequest{}, request)
	case opUpdate:
		return invoke(b.server.Update, &pulumirpc.UpdateRequest{}, request)
	case opRead:
		return invoke(b.server.Read, &pulumirpc.ReadRequest{}, request)
	case opDelete:
		return invoke(b.server.Delete, &pulumirpc.DeleteRequest{}, request)
	default:
		return nil, fail(failureProbe, "there is no operation %q", method)
	}
}

func invoke[Request, Response proto.Message](
	method func(context.Context, Request) (Response, error), request Request, fields pulumiRequest,
) (json.RawMessage, error) {
	if err := fields.fill(request.ProtoReflect()); err != nil {
		return nil, fail(failureProbe, "reading the request: %v", err)
	}
	response, err := method(context.Background(), request)
	if err != nil {
		return nil, err
	}
	return encodeResponse(response)
}
