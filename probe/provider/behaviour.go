package provider

import (
	"encoding/json"
	"fmt"
	"reflect"
)

// Code is what a resource's own functions do, beyond echoing their plan.
type Code struct {
	// Own is a real provider's resource, on either SDK. All its code runs but that which talks to its cloud.
	Own any
	// Rules make up its CustomizeDiff or ModifyPlan.
	Rules []Rule
	// Reads has what every read does to a top-level field.
	Reads   map[string]Habit
	Upgrade []Migration
	// PrivateState makes a framework resource keep a note, and look for it in later calls.
	PrivateState bool
	// Timeouts makes an SDKv2 resource declare them.
	Timeouts bool
}

// Rule does something to a top-level field's plan, if a condition holds of the field Of.
type Rule struct {
	Field string
	Do    Effect    `json:"do"`
	If    Condition `json:"if"`
	Of    string    `json:"of"`
}

type (
	Effect    string
	Condition string
	Habit     string
	Change    string
	// Sameness is when a provider takes a new value for the old one.
	Sameness string
)

const (
	Replace Effect = "replace"
	Compute Effect = "compute"
	Clear   Effect = "clear"
	Reject  Effect = "reject"
	Copy    Effect = "copy"

	Changes Condition = "changes"
	Shrinks Condition = "shrinks"

	ReadLower   Habit = "lower"
	ReadReverse Habit = "reverse"
	ReadDrop    Habit = "drop"

	Keep    Change = "keep"
	Rename  Change = "rename"
	Wrap    Change = "wrap"
	Unwrap  Change = "unwrap"
	Drop    Change = "drop"
	Require Change = "require"

	SameCase    Sameness = "case"
	SameJSON    Sameness = "json"
	SameRemoved Sameness = "removed"
)

func (r Rule) subject() string {
	if r.Of == "" {
		return r.Field
	}
	return r.Of
}

func (r Rule) applies(exists bool, old, new any) bool {
	switch r.If {
	case Changes:
		return exists && !reflect.DeepEqual(asDouble(old), asDouble(new))
	case Shrinks:
		return exists && new != Unknown && size(new) < size(old)
	}
	return true
}

func (r Rule) rejection() error { return fmt.Errorf("the provider rejects this change to %s", r.Field) }

func asDouble(value any) any {
	switch number := value.(type) {
	case int:
		return float64(number)
	case interface{ Float64() (float64, error) }:
		double, _ := number.Float64()
		return double
	}
	return value
}

func size(value any) float64 {
	switch value := asDouble(value).(type) {
	case float64:
		return value
	case string:
		return float64(len(value))
	case bool:
		if value {
			return 1
		}
	}
	return 0
}

func (s Sameness) holds(old, new string) bool {
	switch s {
	case SameCase:
		return lower(old) == lower(new)
	case SameJSON:
		var before, after any
		return json.Valid([]byte(old)) && json.Valid([]byte(new)) &&
			DecodeExact([]byte(old), &before) == nil && DecodeExact([]byte(new), &after) == nil && reflect.DeepEqual(before, after)
	}
	return old != "" && new == ""
}

// lower leaves all but ASCII alone, so that it needs no table of Unicode.
func lower(text string) string {
	letters := []byte(text)
	for i, letter := range letters {
		if 'A' <= letter && letter <= 'Z' {
			letters[i] += 'a' - 'A'
		}
	}
	return string(letters)
}

func reversed[T any](items []T) []T {
	turned := make([]T, len(items))
	for i, item := range items {
		turned[len(items)-1-i] = item
	}
	return turned
}

// Migration is one thing that the state upgrader does to a top-level field.
type Migration struct {
	Field string `json:"field"`
	Do    Change `json:"do"`
	From  string `json:"from"`
}

// migrate edits decoded JSON in place. keep gives a value the form that its field has now.
func (c Code) migrate(state Object, keep func(field string, value any) any) error {
	for _, m := range c.Upgrade {
		source := m.Field
		if m.Do == Rename {
			source = m.From
		}
		value := state[source]
		delete(state, source)
		items, isList := value.(Array)
		switch {
		case m.Do == Require && value == nil:
			return fmt.Errorf("the upgrader needs %s", m.Field)
		case m.Do == Drop:
			continue
		case value == nil:
		case m.Do == Keep:
			value = keep(m.Field, value)
		case m.Do == Wrap:
			value = Array{value}
		case m.Do == Unwrap && isList:
			value = append(items, nil)[0]
		}
		state[m.Field] = value
	}
	return nil
}
