package provider

import (
	"encoding/json"
	"math/big"
	"sort"
)

// A value is nil, a bool, an int, a float64, a string, a json.Number, Unknown, or one of these.
type (
	Object = map[string]any
	Array  = []any
	// Set equals any other with the same items, in whatever order.
	Set []any
	// TypedNull is a null in a dynamic attribute, with cty's JSON for its type.
	TypedNull string

	unknown struct{}
)

var Unknown any = unknown{}

// In JSON, the two values that it lacks are objects with one of these keys.
const (
	UnknownKey   = "$unknown"
	TypedNullKey = "$null"
)

func (unknown) String() string { return "unknown" }

func (unknown) MarshalJSON() ([]byte, error) { return json.Marshal(Object{UnknownKey: true}) }

func (t TypedNull) MarshalJSON() ([]byte, error) {
	return json.Marshal(Object{TypedNullKey: json.RawMessage(t)})
}

// ParseNumber reads a number at the precision that Terraform gives to literals.
func ParseNumber(n json.Number) (*big.Float, error) {
	parsed, _, err := big.ParseFloat(string(n), 10, 512, big.ToNearestEven)
	return parsed, err
}

// fromNumber is the shortest decimal that identifies n at its own precision.
func fromNumber(n *big.Float) any {
	if n.IsInf() {
		return n.String()
	}
	return json.Number(n.Text('f', -1))
}

func SortedKeys[T any](entries map[string]T) []string {
	keys := make([]string, 0, len(entries))
	for key := range entries {
		keys = append(keys, key)
	}
	sort.Strings(keys)
	return keys
}
