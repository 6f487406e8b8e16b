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
	result *result
}

// pass is one run of a program: a preview, or an apply.
type pass struct {
	action word
	entry  *entry
	diff   *pulumirpc.DiffResponse
}

func (e engine) take(s step) (err error) {
	r := e.result
	switch s.op {
	case up:
		if r.preview, err = e.run(s, r.before, true); err == nil {
			r.applied, err = e.run(s, r.before, false)
		}
		if err == nil {
			r.after = r.applied.entry
		}
		if err == nil && r.after.halfDone != "" {
			err = errors.New(r.after.halfDone)
		}
		return err
	case destroy:
		r.applied.action = either(r.before == nil, noChange, deletes).(word)
		return e.delete()
	case lookup:
		return e.lookUp(s)
	case configure:
		return e.configure(s)
	}
	fresh := r.before
	if s.op == importing {
		fresh, err = e.read(&pulumirpc.ReadRequest{Urn: urn, Id: provider.ResourceID}, &entry{})
		if err == nil && (fresh == nil || fresh.inputs == nil) {
			err = errors.New("the provider returned nothing to import")
		}
	} else if r.before != nil {
		fresh, err = e.refresh(r.before)
	}
	if err != nil {
		return err
	}
	if r.after = fresh; fresh == nil {
		return nil
	}
	fresh.markOutputs()
	// An import calls Check, and only warns of its failures. A refresh does not call it.
	if s.op == importing {
		request := &pulumirpc.CheckRequest{Urn: urn, Olds: encode(fresh.inputs), News: encode(fresh.inputs)}
		if _, err = e.server.Check(context.Background(), request); err != nil {
			return err
		}
	}
	_, r.refusal = attempt(func() error {
		_, err := e.check(fresh.inputs, fresh.inputs)
		return err
	})
	return nil
}

func (e engine) run(s step, old *entry, preview bool) (p pass, err error) {
	program := s.sent(preview)
	p.entry = &entry{secretNames: s.secretNames}
	defer p.entry.markOutputs()
	for _, ignored := range s.ignoreChanges {
		p.entry.ignoreChanges = append(p.entry.ignoreChanges, ignored.String())
	}
	if old == nil {
		p.action = creates
		return p, e.create(s, p.entry, preview, false)
	}

	for _, ignored := range s.ignoreChanges {
		program = reset(ignored, old.inputs, program)
	}
	inputs, err := e.check(old.inputs, program)
	if err != nil {
		return p, err
	}
	inputs = markLike(inputs, program)
	p.entry.id, p.entry.inputs, p.entry.outputs = old.id, inputs, old.outputs
	if p.diff, err = e.diff(old, p.entry); err != nil {
		return p, err
	}

	if p.action = actionOf(p.diff, old.inputs, inputs); p.action == noChange && old.halfDone != "" {
		p.action = updates
	}
	switch p.action {
	case replaces:
		err = e.create(s, p.entry, preview, p.diff.DeleteBeforeReplace)
		if err == nil && !preview && p.entry.halfDone == "" {
			err = e.delete()
		}
	case updates:
		reply, failure := e.server.Update(context.Background(), &pulumirpc.UpdateRequest{
			Urn: urn, Id: old.id, Olds: encode(old.outputs), OldInputs: encode(old.inputs), News: encode(inputs),
			IgnoreChanges: p.entry.ignoreChanges, Preview: preview, Timeout: 60 * s.timeoutMinutes,
		})
		if err = p.entry.keep(reply.GetProperties(), failure, preview); p.entry.halfDone != "" {
			p.entry.inputs = old.inputs
		}
	}
	return p, err
}

// keep takes the outputs from the reply to a create or an update, or from an error that has some.
func (e *entry) keep(outputs *structpb.Struct, failure error, preview bool) (err error) {
	if partial := provider.PartialState(failure); partial != nil {
		outputs, e.id, e.halfDone = partial.Properties, partial.Id, failure.Error()
	} else if failure != nil {
		return failure
	}
	e.outputs, err = outputsOf(outputs, e.inputs, preview)
	return err
}

// delete deletes the resource that is in the state, if one is.
func (e engine) delete() error {
	old := e.result.after
	if old == nil {
		return nil
	}
	request := &pulumirpc.DeleteRequest{Urn: urn, Id: old.id, Properties: encode(old.outputs)}
	provider.SetIfPresent(request, "OldInputs", encode(old.inputs))
	_, err := e.server.Delete(context.Background(), request)
	if err == nil {
		e.result.after = nil
	}
	return err
}

func (e engine) check(old, inputs object) (object, error) {
	request := &pulumirpc.CheckRequest{Urn: urn, Olds: encode(old), News: encode(inputs)}
	reply, err := e.server.Check(context.Background(), request)
	return decode(reply.GetInputs()), refusal(reply.GetFailures(), err)
}

func refusal(failures []*pulumirpc.CheckFailure, err error) error {
	var reasons []string
	for _, failure := range failures {
		reasons = append(reasons, failure.Reason)
	}
	if len(reasons) > 0 {
		return fmt.Errorf("the inputs fail Check: %s", strings.Join(reasons, "\n"))
	}
	return err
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
	if asksToReplace(diff) && !undecided {
		return replaces
	}
	return updates
}

func asksToReplace(diff *pulumirpc.DiffResponse) bool {
	replace := len(diff.Replaces) > 0
	for _, property := range diff.DetailedDiff {
		replace = replace || diff.HasDetailedDiff && isReplacement(property)
	}
	return replace
}

func isReplacement(property *pulumirpc.PropertyDiff) bool {
	return strings.HasSuffix(property.Kind.String(), "_REPLACE")
}

func (e engine) create(s step, created *entry, preview, deletesFirst bool) error {
	program := s.sent(preview)
	inputs, err := e.check(nil, program)
	if err == nil && deletesFirst && !preview {
		err = e.delete()
	}
	if err != nil {
		return err
	}
	request := &pulumirpc.CreateRequest{Urn: urn, Properties: encode(inputs), Preview: preview, Timeout: 60 * s.timeoutMinutes}
	reply, err := e.server.Create(context.Background(), request)
	created.id, created.inputs = reply.GetId(), markLike(inputs, program)
	if err = created.keep(reply.GetProperties(), err, preview); err == nil && created.id == "" && !preview {
		return errors.New("the provider returned an empty ID from Create")
	}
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
	fresh := &entry{id: reply.Id, inputs: old.inputs, ignoreChanges: old.ignoreChanges, secretNames: old.secretNames}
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
