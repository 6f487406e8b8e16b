package repro

import (
	"fmt"
	"runtime/debug"
	"testing"

	"bridgefuzz/probe/provider"
)

const rawStateKey = "__pulumi_raw_state_delta"

type operation string

const (
	// up is a preview and then an apply, with no refresh.
	up        operation = "up"
	refresh   operation = "refresh"
	importing operation = "import"
	destroy   operation = "destroy"
	lookup    operation = "lookup"
	configure operation = "configure"
)

// step is one run of Pulumi on a stack with one resource.
type step struct {
	op            operation
	provider      testProvider
	inputs        object
	ignoreChanges []keyPath
	// writes holds what the provider sets in its Create, Update or Read, by Terraform name.
	writes object
	// fail makes its Create, Update, Read or Delete return an error.
	fail           provider.Fail
	timeoutMinutes float64
	// withoutRawState first takes the raw state delta out of the stored outputs.
	withoutRawState bool
	// terraformOnly is for the refresh that Terraform makes by itself, and Pulumi does not.
	terraformOnly bool
	// secretNames are the inputs and outputs that the Pulumi schema calls secret.
	secretNames []string
	// untyped is for inputs that a language with types would refuse.
	untyped bool
	// asJSON names the settings that the language's SDK sends as JSON.
	asJSON []string
	// stored is what an older bridge left in the state. It stands in for taking the step.
	stored *entry
}

// entry is the resource in the stack's state.
type entry struct {
	id              string
	inputs, outputs object
	ignoreChanges   []string
	secretNames     []string
	// halfDone is the error of a create or update that failed after it had changed the resource.
	halfDone string
}

// How a step ends, and what an up does.
const (
	succeeds word = "succeeds"
	fails    word = "fails"
	panics   word = "panics"

	noChange word = "no change"
	creates  word = "create"
	updates  word = "update"
	replaces word = "replace"
	deletes  word = "delete"
)

// result is everything that happened in a step.
type result struct {
	index    int
	bridged  provider.Bridged
	served   *provider.Served
	messages []string

	ending word
	// mayFail is whether the provider was told to fail, so that the state matters even then.
	mayFail bool
	// problem is the error, or the panic and its stack.
	problem          string
	before, after    *entry
	preview, applied pass
	// refusal is why the inputs from a refresh or an import fail Check.
	refusal string
}

// playElsewhere may take over from play, and end the test.
var playElsewhere = func(*testing.T, []step) {}

// play takes the steps as the Pulumi engine would. All but the last must succeed, or fail as they are told to.
func play(t *testing.T, steps ...step) *result {
	t.Helper()
	playElsewhere(t, steps)
	last := &result{ending: succeeds}
	for index, s := range steps {
		if last.ending != succeeds && (last.ending != fails || steps[index-1].fail == "") {
			t.Fatalf("step %d %s, which is before the step under test:\n%s", last.index, last.ending, last.problem)
		}
		if s.withoutRawState && last.after != nil {
			delete(last.after.outputs, rawStateKey)
		}
		last = &result{index: index, before: last.after, after: last.after, ending: succeeds, served: s.served(), mayFail: s.fail != ""}
		if s.stored != nil {
			last.after = s.stored
		}
		if s.stored != nil || s.terraformOnly {
			continue
		}
		var log provider.UserLog
		last.ending, last.problem = attempt(func() (err error) {
			if last.bridged, err = bridge(t, last.served, s.provider.bridging(t), &log); err != nil {
				return err
			}
			return engine{last.bridged.Server, last}.take(s)
		})
		last.messages = log.TakeMessages()
	}
	return last
}

func attempt(work func() error) (ending word, problem string) {
	defer func() {
		if cause := recover(); cause != nil {
			ending, problem = panics, fmt.Sprintf("%v\n%s", cause, debug.Stack())
		}
	}()
	if err := work(); err != nil {
		return fails, err.Error()
	}
	return succeeds, ""
}
