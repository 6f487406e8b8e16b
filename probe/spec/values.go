package spec

import (
	"encoding/json"
	"math/big"

	"bridgefuzz/probe/provider"
)

// Orders turns a step's writes from decoded JSON into the values that the resource's own code would hold.
func (s *Schema) Orders(decoded provider.Orders) provider.Orders {
	writes := provider.Object{}
	for name, value := range decoded.Writes {
		if f := s.Fields[name]; f != nil && s.SDK == SDKv2 {
			writes[name] = goValue(f, value)
		} else {
			writes[name] = withMarkers(value)
		}
	}
	return provider.Orders{Writes: writes, Fail: decoded.Fail}
}

// withMarkers reads the objects that stand for unknowns and typed nulls. It edits the value in place.
func withMarkers(value any) any {
	switch value := value.(type) {
	case provider.Array:
		for i := range value {
			value[i] = withMarkers(value[i])
		}
	case provider.Object:
		if value[provider.UnknownKey] == true {
			return provider.Unknown
		} else if declared := value[provider.TypedNullKey]; declared != nil {
			encoded, _ := json.Marshal(declared) // It came from JSON.
			return provider.TypedNull(encoded)
		}
		for key := range value {
			value[key] = withMarkers(value[key])
		}
	}
	return value
}

// goValue turns decoded JSON into what a provider would pass to SDKv2 for a field. A value that does
// not fit the field keeps its own shape, for the SDK to refuse.
func goValue(f *field, value any) any {
	switch value := value.(type) {
	case json.Number:
		return goNumber(f.Type, value)
	case []any:
		element := f.element()
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = goValue(element, item)
		}
		return items
	case map[string]any:
		entries := map[string]any{}
		if f.Type == kindObject {
			for name, member := range f.Fields {
				entries[name] = goValue(member, value[name])
			}
			return entries
		}
		element := f.element()
		for key, entry := range value {
			entries[key] = goValue(element, entry)
		}
		return entries
	default:
		return value
	}
}

func goNumber(k kind, n json.Number) any {
	if exact, err := provider.ParseNumber(n); err == nil && k == kindInt {
		if whole, accuracy := exact.Int64(); accuracy == big.Exact {
			return int(whole)
		}
	}
	// Out of range, the result is an infinity, which is what a provider would hold.
	nearest, _ := n.Float64()
	return nearest
}

// withoutNils leaves out the entries that a provider's source would not spell. It edits the value in place.
func withoutNils(value any) any {
	items, _ := value.(provider.Array)
	for _, item := range items {
		withoutNils(item)
	}
	entries, _ := value.(provider.Object)
	for key, entry := range entries {
		if withoutNils(entry) == nil {
			delete(entries, key)
		}
	}
	return value
}
