package repro

import (
	"fmt"
	"strings"
	"testing"

	"bridgefuzz/probe/provider"
)

// behaviour is what Terraform does, and what the bridge did when the divergence was reported.
type behaviour struct{ terraform, reported any }

// observation is one thing that the bridge did in a step. A detail helps to explain it.
type observation struct {
	what   string
	value  any
	detail string
}

// expect fails unless the bridge behaves as Terraform does.
func expect(t *testing.T, seen observation, b behaviour) {
	t.Helper()
	if equal(seen.value, b.terraform) {
		return
	}
	verdict := "Divergence: as reported"
	if !equal(seen.value, b.reported) {
		verdict = "Divergence: not as reported, which was Pulumi: " + show(b.reported)
	}
	lines := fmt.Sprintf("%s\nTerraform: %s, Pulumi: %s\n%s\n%s", seen.what, show(b.terraform), show(seen.value), verdict, seen.detail)
	t.Error(strings.TrimSpace(lines))
}

func (r *result) seen(what string, p keyPath, value any, detail string) observation {
	if len(p) > 0 {
		what += ", at " + strings.Trim(show(p.String()), `"`)
	}
	return observation{fmt.Sprintf("step %d: %s", r.index, what), value, detail}
}

// seenOnSuccess observes something that only a step has that succeeds, or fails as it is told to.
func (r *result) seenOnSuccess(what string, p keyPath, observe func() (value any, detail string)) observation {
	if r.ending != succeeds && (r.ending != fails || !r.mayFail) {
		return r.seen(what, p, r.ending, r.problem)
	}
	value, detail := observe()
	return r.seen(what, p, value, detail)
}

func either(condition bool, yes, no any) any {
	if condition {
		return yes
	}
	return no
}

func (r *result) outcome() observation {
	return r.seen("the outcome", nil, r.ending, r.problem)
}

func (r *result) action() observation {
	return r.seenOnSuccess("the action", nil, func() (any, string) {
		if r.applied.diff == nil {
			return r.applied.action, ""
		}
		return r.applied.action, fmt.Sprintf("Diff returned {%v}", r.applied.diff)
	})
}

const (
	called    word = "called"
	notCalled word = "not called"
)

// argument names one of the raw values in a call.
type argument string

const (
	rawConfig argument = "raw config"
	rawPlan   argument = "raw plan"
	rawState  argument = "prior state"
)

func (r *result) firstCall(kind provider.CallKind) (provider.Call, bool) {
	for _, call := range r.served.Script.Calls() {
		if call.Kind == kind {
			return call, true
		}
	}
	return provider.Call{}, false
}

// received is a raw value that the provider's own code was given.
func (r *result) received(kind provider.CallKind, arg argument, p ...any) observation {
	what := fmt.Sprintf("the %s that the provider's %s call receives", arg, kind)
	call, ok := r.firstCall(kind)
	if !ok {
		return r.seen(what, p, notCalled, r.problem)
	}
	whole := map[argument]any{rawConfig: call.Config, rawPlan: call.Plan, rawState: call.Prior}[arg]
	return r.seen(what, p, keyPath(p).in(whole), "The whole of it is "+show(whole))
}

// note names one of the things that a call is told besides its values.
type note string

const (
	notePrivateState     note = "whether it gets its private state"
	noteTimeout          note = "its timeout in minutes"
	noteTerraformVersion note = "whether it gets a version of Terraform"
)

func (r *result) told(kind provider.CallKind, n note) observation {
	call, _ := r.firstCall(kind)
	all := map[note]any{notePrivateState: call.Notes.PrivateState, noteTimeout: call.Notes.Timeout, noteTerraformVersion: call.Notes.TerraformVersion}
	return r.seen(fmt.Sprintf("the provider's %s call, %s", kind, n), nil, all[n], r.problem)
}

// reached is whether the provider's own code got a call of this kind, however the step ended.
func (r *result) reached(kind provider.CallKind) observation {
	_, ok := r.firstCall(kind)
	return r.seen(fmt.Sprintf("the provider's %s function", kind), nil, either(ok, called, notCalled), r.problem)
}
