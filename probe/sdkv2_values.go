package main

import (
	"encoding/json"
	"math/big"

	"github.com/hashicorp/go-cty/cty"
)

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
	if exact, err := parseNumber(n); err == nil && k == kindInt {
		if whole, accuracy := exact.Int64(); accuracy == big.Exact {
			return int(whole)
		}
	}
	// Out of range, the result is an infinity, which is what a provider would hold.
	nearest, _ := n.Float64()
	return nearest
}

func recordedCty(v cty.Value) any {
	switch t := v.Type(); {
	case !v.IsKnown():
		return recordedUnknown()
	case v.IsNull():
		return nil
	case t == cty.String:
		return v.AsString()
	case t == cty.Bool:
		return v.True()
	case t == cty.Number:
		return recordedNumber(v.AsBigFloat())
	case t.IsObjectType() || t.IsMapType():
		entries := map[string]any{}
		for key, entry := range v.AsValueMap() {
			entries[key] = recordedCty(entry)
		}
		return entries
	default:
		items := []any{}
		for _, item := range v.AsValueSlice() {
			items = append(items, recordedCty(item))
		}
		return items
	}
}
