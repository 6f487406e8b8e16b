package main

import (
	"encoding/json"
	"math/big"
	"sort"
	"sync"
)

const resourceID = "id0"

// writes holds the top-level values that the provider sets in a step, as decoded JSON.
type writes map[string]any

// names gives the writes an order that is the same in every run.
func (w writes) names() []string {
	names := make([]string, 0, len(w))
	for name := range w {
		names = append(names, name)
	}
	sort.Strings(names)
	return names
}

type callKind string

const (
	callPlan    callKind = "plan"
	callCreate  callKind = "create"
	callUpdate  callKind = "update"
	callRead    callKind = "read"
	callDelete  callKind = "delete"
	callUpgrade callKind = "upgrade"
)

// call is what the provider received, in values ready for encoding as JSON.
type call struct {
	Kind   callKind `json:"call"`
	Config any      `json:"config"`
	Plan   any      `json:"plan"`
	Prior  any      `json:"prior"`
}

// script tells a resource what to write in the current step, and keeps what it was asked.
type script struct {
	mu     sync.Mutex
	writes writes
	calls  []call
	taken  int
}

func (s *script) begin(w writes) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.writes, s.calls, s.taken = w, nil, 0
}

func (s *script) toWrite() writes {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.writes
}

// record keeps the first call of each kind, and has only that one described.
func (s *script) record(kind callKind, describe func() call) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, earlier := range s.calls {
		if earlier.Kind == kind {
			return
		}
	}
	c := describe()
	c.Kind = kind
	s.calls = append(s.calls, c)
}

func (s *script) recorded() []call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return append([]call{}, s.calls...)
}

func (s *script) takeNewCalls() []call {
	s.mu.Lock()
	defer s.mu.Unlock()
	calls := s.calls[s.taken:]
	s.taken = len(s.calls)
	return calls
}

const (
	unknownKey   = "$unknown"
	typedNullKey = "$null"
)

func recordedUnknown() any { return map[string]bool{unknownKey: true} }

// recordedNumber is the shortest decimal that identifies n at its own precision.
func recordedNumber(n *big.Float) any {
	if n.IsInf() {
		return n.String()
	}
	return json.Number(n.Text('f', -1))
}

// parseNumber reads a number at the precision that Terraform gives to literals.
func parseNumber(n json.Number) (*big.Float, error) {
	parsed, _, err := big.ParseFloat(string(n), 10, 512, big.ToNearestEven)
	return parsed, err
}
