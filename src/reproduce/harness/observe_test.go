package repro

import (
	"strings"
)

const (
	unchanged word = "unchanged"
	reordered word = "reordered"

	valid   word = "valid"
	invalid word = "invalid"

	asPreviewed word = "as previewed"

	inState    word = "in the state"
	notInState word = "not in the state"

	hidden      word = "hidden"
	inPlainText word = "in plain text"
)

// stored returns the inputs and outputs of an entry, which are nil if the resource is gone.
func (e *entry) stored() (inputs, outputs object) {
	if e == nil {
		return nil, nil
	}
	return e.inputs, e.outputs
}

// state is an output, at a Terraform path and in Terraform's shape.
func (r *result) state(p ...any) observation {
	return r.seenOnSuccess("the state", p, func() (any, string) {
		_, outputs := r.after.stored()
		return keyPath(p).in(r.inTerraformShape(outputs)), "The outputs are " + show(visible(outputs))
	})
}

// refreshedInput is what a refresh did to a stored input, at a Terraform path. Terraform's
// refresh never changes a config.
func (r *result) refreshedInput(p ...any) observation {
	return r.seenOnSuccess("the inputs after a refresh without drift", p, func() (any, string) {
		old, _ := r.before.stored()
		fresh, _ := r.after.stored()
		detail := "The inputs " + show(change{visible(old), visible(fresh)})
		from, to := keyPath(p).in(r.inTerraformShape(old)), keyPath(p).in(r.inTerraformShape(fresh))
		if !equal(from, to) {
			return change{from, to}, detail
		}
		isNull := func(_ string, value any) bool { return value == nil }
		inOrder := equal(without(plain(visible(old)), isNull), without(plain(visible(fresh)), isNull))
		return either(inOrder || len(p) > 0, unchanged, reordered), detail
	})
}

// storedInputs is whether the inputs from a refresh or an import pass Check.
func (r *result) storedInputs() observation {
	return r.seenOnSuccess("the inputs that were read", nil, func() (any, string) {
		inputs, _ := r.after.stored()
		return either(r.refusal == "", valid, invalid), "They are " + show(visible(inputs)) + "\n" + r.refusal
	})
}

// previewed is whether an output, at a Terraform path, turned out as the preview showed it.
func (r *result) previewed(p ...any) observation {
	return r.seenOnSuccess("the outputs, from the preview to the apply", p, func() (any, string) {
		shown := keyPath(p).in(r.inTerraformShape(r.preview.entry.outputs))
		actual := keyPath(p).in(r.inTerraformShape(r.after.outputs))
		return either(foretells(shown, actual), asPreviewed, change{shown, actual}), ""
	})
}

// tracked is whether the resource is in the stack's state.
func (r *result) tracked() observation {
	return r.seen("the resource", nil, either(r.after == nil, notInState, inState), r.problem)
}

// secretInOutput is whether a secret text shows in an output, which is given by its Pulumi name.
func (r *result) secretInOutput(name, text string) observation {
	return r.exposure("the secret "+show(text), keyPath{name}, func(shown any) bool {
		return holds(shown, func(value any) bool { return value == text || value == asset(text) })
	})
}

// sensitiveOutput is whether a sensitive field, at a Pulumi path, has a value that is not secret.
func (r *result) sensitiveOutput(p ...any) observation {
	return r.exposure("a sensitive output", p, func(shown any) bool {
		for _, blank := range []any{nil, unknown, false, 0, "", array{}, object{}} {
			if equal(shown, blank) {
				return false
			}
		}
		return true
	})
}

func (r *result) exposure(what string, p keyPath, exposes func(shown any) bool) observation {
	var masked func(any) any
	masked = func(value any) any {
		if isSecret(value) {
			return unknown
		}
		return mapChildren(value, masked)
	}
	return r.seenOnSuccess(what, p, func() (any, string) {
		for _, e := range []*entry{r.after, r.preview.entry} {
			if _, outputs := e.stored(); exposes(p.in(masked(visible(outputs)))) {
				return inPlainText, "The outputs are " + show(visible(outputs))
			}
		}
		return hidden, ""
	})
}

// secretInMessages is whether a secret text shows in an error, or in what the bridge logged.
func (r *result) secretInMessages(text string) observation {
	all := strings.Join(r.messages, "\n") + "\n" + r.problem
	return r.seen("the secret "+show(text)+" in messages", nil, either(strings.Contains(all, text), inPlainText, hidden), all)
}
