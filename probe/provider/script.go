package provider

import (
	"bytes"
	"encoding/json"
	"sync"
)

// CallKind names a function of the resource.
type CallKind string

const (
	PlanCall    CallKind = "plan"
	CreateCall  CallKind = "create"
	UpdateCall  CallKind = "update"
	ReadCall    CallKind = "read"
	DeleteCall  CallKind = "delete"
	UpgradeCall CallKind = "upgrade"
)

// Call holds the raw values that the resource's own code was given.
type Call struct {
	Kind   CallKind `json:"call"`
	Config any      `json:"config"`
	Plan   any      `json:"plan"`
	Prior  any      `json:"prior"`
}

// Script tells a resource what to write in the current step, and keeps what it was asked.
type Script struct {
	mu     sync.Mutex
	writes Object
	calls  []Call
}

// Begin starts a step in which the resource sets these top-level values.
func (s *Script) Begin(writes Object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.writes, s.calls = writes, nil
}

// Calls returns the step's first call of each kind, in the order in which they came.
func (s *Script) Calls() []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return append([]Call{}, s.calls...)
}

func (s *Script) toWrite() Object {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.writes
}

// record has only the first call of each kind described.
func (s *Script) record(kind CallKind, describe func() (config, plan, prior any)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, earlier := range s.calls {
		if earlier.Kind == kind {
			return
		}
	}
	config, plan, prior := describe()
	s.calls = append(s.calls, Call{kind, config, plan, prior})
}

func (s *Script) recordUpgrade(stateJSON []byte) {
	s.record(UpgradeCall, func() (_, _, prior any) {
		// A state that is not JSON is recorded as null.
		_ = DecodeExact(stateJSON, &prior)
		return nil, nil, prior
	})
}

// DecodeExact is json.Unmarshal that keeps every digit of numbers.
func DecodeExact(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode(into)
}
