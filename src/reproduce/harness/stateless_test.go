package repro

import (
	"context"
	"encoding/json"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// lookUp calls the data source, and keeps its result as if it were a resource's outputs.
func (e engine) lookUp(s step) error {
	reply, err := e.server.Invoke(context.Background(), &pulumirpc.InvokeRequest{Tok: providerName.DataToken(), Args: encode(s.inputs)})
	found := decode(reply.GetReturn())
	if holds(s.inputs, isSecret) || holds(found, isSecret) {
		found = mapChildren(found, func(value any) any { return secret{plain(value)} }).(object)
	}
	e.result.after = &entry{outputs: found}
	return refusal(reply.GetFailures(), err)
}

// configure sets up an explicit provider, and keeps its settings as if they were a resource's inputs.
func (e engine) configure(s step) error {
	const urn = "urn:pulumi:stack::project::pulumi:providers:" + string(providerName) + "::explicit"
	ctx, r, settings := context.Background(), e.result, plain(s.inputs).(object)
	for _, name := range s.asJSON {
		text, _ := json.Marshal(settings[name]) // Settings hold nothing unknown.
		settings[name] = string(text)
	}
	old, _ := r.before.stored()
	checked, err := e.server.CheckConfig(ctx, &pulumirpc.CheckRequest{Urn: urn, Olds: encode(old), News: encode(settings)})
	if err = refusal(checked.GetFailures(), err); err != nil {
		return err
	}
	settings, r.applied.action = decode(checked.Inputs), noChange
	if r.before != nil {
		request := &pulumirpc.DiffRequest{Urn: urn, Olds: encode(old), OldInputs: encode(old), News: encode(settings)}
		if r.applied.diff, err = e.server.DiffConfig(ctx, request); err != nil {
			return err
		} else if asksToReplace(r.applied.diff) {
			r.applied.action = replaces
		}
	}
	if _, err = e.server.Configure(ctx, &pulumirpc.ConfigureRequest{Args: encode(settings), AcceptSecrets: true}); err == nil {
		r.after = &entry{inputs: settings}
	}
	return err
}
