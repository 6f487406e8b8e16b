package repro

import (
	"context"
	"errors"
	"fmt"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"bridgefuzz/probe/provider"
)

var urn = "urn:pulumi:stack::project::" + resourceToken + "::auto"

// engine makes the calls that the Pulumi engine makes.
type engine struct {
	server pulumirpc.ResourceProviderServer
}

// pass is one run of a program: a preview, or an apply.
type pass struct {
	action word
	entry  *entry
	diff   *pulumirpc.DiffResponse
}

func (e engine) take(s step, r *result) (err error) {
	if s.op == up {
		if r.preview, err = e.run(s, r.before, true); err == nil {
			r.applied, err = e.run(s, r.before, false)
		}
		r.after = r.applied.entry
		return err
	}
	if s.op == importing {
		r.after, err = e.read(&pulumirpc.ReadRequest{Urn: urn, Id: provider.ResourceID}, &entry{})
		if err == nil && (r.after == nil || r.after.inputs == nil) {
			err = errors.New("the provider returned nothing to import")
		}
	} else if r.before != nil {
		r.after, err = e.refresh(r.before)
	}
	if err == nil && r.after != nil {
		_, r.refusal = attempt(func() error {
			_, err := e.check(r.after.inputs, r.after.inputs)
			return err
		})
	}
	return err
}

func (e engine) run(s step, old *entry, preview bool) (p pass, err error) {
	program := during(preview, s.inputs).(object)
	p.entry = &entry{}
	for _, ignored := range s.ignoreChanges {
		p.entry.ignoreChanges = append(p.entry.ignoreChanges, ignored.String())
	}
	if old == nil {
		p.action = creates
		return p, e.create(p.entry, program, preview)
	}

	inputs := plain(program).(object)
	for _, ignored := range s.ignoreChanges {
		resetAt(ignored, plain(old.inputs).(object), inputs)
	}
	if inputs, err = e.check(old.inputs, inputs); err != nil {
		return p, err
	}
	inputs = markLike(inputs, program)
	if len(s.ignoreChanges) > 0 {
		inputs = markLike(inputs, old.inputs)
	}
	p.entry.id, p.entry.inputs, p.entry.outputs = old.id, inputs, old.outputs
	if p.diff, err = e.diff(old, p.entry); err != nil {
		return p, err
	}

	switch p.action = actionOf(p.diff, old.inputs, inputs); p.action {
	case replaces:
		if err = e.create(p.entry, program, preview); err == nil && !preview {
			request := &pulumirpc.DeleteRequest{Urn: urn, Id: old.id, Properties: encode(old.outputs)}
			provider.SetIfPresent(request, "OldInputs", encode(old.inputs))
			_, err = e.server.Delete(context.Background(), request)
		}
	case updates:
		var reply *pulumirpc.UpdateResponse
		reply, err = e.server.Update(context.Background(), &pulumirpc.UpdateRequest{
			Urn: urn, Id: old.id, Olds: encode(old.outputs), OldInputs: encode(old.inputs), News: encode(inputs),
			IgnoreChanges: p.entry.ignoreChanges, Preview: preview,
		})
		if err == nil {
			p.entry.outputs, err = outputsOf(reply.Properties, inputs, preview)
		}
	}
	return p, err
}

func (e engine) check(old, inputs object) (object, error) {
	request := &pulumirpc.CheckRequest{Urn: urn, Olds: encode(old), News: encode(inputs)}
	reply, err := e.server.Check(context.Background(), request)
	if err == nil && len(reply.Failures) > 0 {
		var reasons []string
		for _, failure := range reply.Failures {
			reasons = append(reasons, failure.Reason)
		}
		err = fmt.Errorf("the inputs fail Check: %s", strings.Join(reasons, "\n"))
	}
	return decode(reply.GetInputs()), err
}

func (e engine) diff(old, next *entry) (*pulumirpc.DiffResponse, error) {
	return e.server.Diff(context.Background(), &pulumirpc.DiffRequest{
		Urn: urn, Id: old.id, Olds: encode(old.outputs), OldInputs: encode(old.inputs), News: encode(next.inputs),
		IgnoreChanges: next.ignoreChanges,
	})
}

func actionOf(diff *pulumirpc.DiffResponse, old, inputs object) word {
	undecided := diff.Changes == pulumirpc.DiffResponse_DIFF_UNKNOWN
	if diff.Changes == pulumirpc.DiffResponse_DIFF_NONE || undecided && equal(plain(old), plain(inputs)) {
		return noChange
	}
	replace := len(diff.Replaces) > 0
	for _, property := range diff.DetailedDiff {
		replace = replace || diff.HasDetailedDiff && strings.HasSuffix(property.Kind.String(), "_REPLACE")
	}
	if replace && !undecided {
		return replaces
	}
	return updates
}

func (e engine) create(created *entry, program object, preview bool) error {
	inputs, err := e.check(nil, program)
	if err != nil {
		return err
	}
	request := &pulumirpc.CreateRequest{Urn: urn, Properties: encode(inputs), Preview: preview}
	reply, err := e.server.Create(context.Background(), request)
	if err != nil {
		return err
	} else if reply.Id == "" && !preview {
		return errors.New("the provider returned an empty ID from Create")
	}
	created.id, created.inputs = reply.Id, markLike(inputs, program)
	created.outputs, err = outputsOf(reply.Properties, created.inputs, preview)
	return err
}

func (e engine) refresh(old *entry) (*entry, error) {
	request := &pulumirpc.ReadRequest{Urn: urn, Id: old.id, Properties: encode(old.outputs), Inputs: encode(old.inputs)}
	fresh, err := e.read(request, old)
	if fresh != nil && err == nil {
		// The engine shows what an update back to the old inputs would do.
		_, err = e.diff(fresh, old)
	}
	return fresh, err
}

// read returns nil if the resource is gone.
func (e engine) read(request *pulumirpc.ReadRequest, old *entry) (*entry, error) {
	reply, err := e.server.Read(context.Background(), request)
	if err != nil || reply.Id == "" {
		return nil, err
	}
	fresh := &entry{id: reply.Id, inputs: old.inputs, ignoreChanges: old.ignoreChanges}
	if reply.Inputs != nil {
		fresh.inputs = markLike(decode(reply.Inputs), old.inputs)
	}
	fresh.outputs, err = outputsOf(reply.Properties, old.outputs, false)
	return fresh, err
}

func outputsOf(reply *structpb.Struct, request object, preview bool) (object, error) {
	outputs := decode(reply)
	if !preview && holds(outputs, func(value any) bool { return value == unknown }) {
		return nil, errors.New("the provider returned an unknown value outside a preview")
	}
	return markLike(outputs, request), nil
}
