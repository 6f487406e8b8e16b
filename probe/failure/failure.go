// Package failure turns errors and panics into what the probe reports of them.
package failure

import (
	"errors"
	"fmt"
)

type Kind string

const (
	// The subject returned an error, or panicked.
	Error Kind = "error"
	Panic Kind = "panic"
	// The SDK refuses the schema.
	InvalidSchema Kind = "invalid_schema"
	// This release of the bridge, or its SDK, lacks something that the schema needs.
	Unsupported Kind = "unsupported"
	// The probe itself could not do what was asked.
	Probe Kind = "probe"
)

type Failure struct {
	Kind Kind   `json:"kind"`
	Text string `json:"text"`
	// Only a panic has one.
	Stack []frame `json:"stack,omitempty"`
}

func (f *Failure) Error() string { return f.Text }

// AsPrinted is a panic as a provider's process would print it.
func (f *Failure) AsPrinted() string {
	text := "panic: " + f.Text + "\n\ngoroutine 1 [running]:"
	for _, call := range f.Stack {
		text += fmt.Sprintf("\n%s(...)\n\t%s:%d", call.Function, call.File, call.Line)
	}
	return text
}

func New(kind Kind, format string, args ...any) *Failure {
	return &Failure{Kind: kind, Text: fmt.Sprintf(format, args...)}
}

// Refuse abandons a schema from deep inside its builder. It must run under Guard.
func Refuse(kind Kind, format string, args ...any) {
	panic(New(kind, format, args...))
}

// Guard runs f, and turns its error or panic into a failure.
func Guard(f func() error) (result *Failure) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *Failure:
			result = cause
		default:
			result = New(Panic, "%v", cause)
			result.Stack = panicStack()
		}
	}()
	if err := f(); err != nil && !errors.As(err, &result) {
		return New(Error, "%v", err)
	}
	return result
}
