package provider

import (
	"bytes"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/hashicorp/go-version"
)

// CallKind names a function of the resource.
type CallKind string

const (
	PlanCall      CallKind = "plan"
	CreateCall    CallKind = "create"
	UpdateCall    CallKind = "update"
	ReadCall      CallKind = "read"
	DeleteCall    CallKind = "delete"
	UpgradeCall   CallKind = "upgrade"
	ConfigureCall CallKind = "configure"
)

// Call holds the raw values that the resource's own code was given.
type Call struct {
	Kind   CallKind `json:"call"`
	Config any      `json:"config"`
	Plan   any      `json:"plan"`
	Prior  any      `json:"prior"`
	Notes  Notes    `json:"notes"`
}

// Notes is what a call was told besides its values. Each is noted only by a provider that uses it.
type Notes struct {
	PrivateState any `json:"private_state,omitempty"`
	// In minutes.
	Timeout any `json:"timeout,omitempty"`
	// Whether the version can be parsed.
	TerraformVersion any `json:"terraform_version,omitempty"`
}

// Fail is how a create, update, read, delete or configure returns an error.
type Fail string

const (
	// Having changed nothing.
	Early Fail = "early"
	// Having set its ID and stored its plan.
	Late Fail = "late"
	// With neither a result nor an error.
	Silently Fail = "silently"
)

// Orders tell the provider what to do in a step.
type Orders struct {
	// Writes holds top-level values to set.
	Writes Object `json:"writes"`
	Fail   Fail   `json:"fail"`
}

func (o Orders) failure() error {
	if o.Fail == "" {
		return nil
	}
	return fmt.Errorf("the provider failed %s", o.Fail)
}

// Script tells a resource what to do in the current step, and keeps what it was asked.
type Script struct {
	mu     sync.Mutex
	orders Orders
	calls  []Call
}

// Begin starts a step.
func (s *Script) Begin(orders Orders) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.orders, s.calls = orders, nil
}

// Calls returns the step's first call of each kind, in the order in which they came.
func (s *Script) Calls() []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return append([]Call{}, s.calls...)
}

func (s *Script) current() Orders {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.orders
}

// record has only the first call of each kind described.
func (s *Script) record(kind CallKind, notes Notes, describe func() (config, plan, prior any)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, earlier := range s.calls {
		if earlier.Kind == kind {
			return
		}
	}
	config, plan, prior := describe()
	s.calls = append(s.calls, Call{kind, config, plan, prior, notes})
}

func (s *Script) recordUpgrade(stateJSON []byte) {
	s.record(UpgradeCall, Notes{}, func() (_, _, prior any) {
		// A state that is not JSON is recorded as null.
		_ = DecodeExact(stateJSON, &prior)
		return nil, nil, prior
	})
}

func (s *Script) recordConfigure(terraformVersion string, config, settings any) {
	_, err := version.NewVersion(terraformVersion)
	s.record(ConfigureCall, Notes{TerraformVersion: err == nil}, func() (_, _, _ any) { return config, settings, nil })
}

// DecodeExact is json.Unmarshal that keeps every digit of numbers.
func DecodeExact(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode(into)
}
