//go:build !no_framework

package main

import (
	"encoding/json"
	"fmt"
	"math/big"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// terraformValue turns decoded JSON into a value of type t.
func terraformValue(t tftypes.Type, value any) (tftypes.Value, error) {
	if t.Is(tftypes.DynamicPseudoType) {
		var err error
		if t, err = impliedType(value); err != nil {
			return tftypes.Value{}, err
		}
	}
	content, err := terraformContent(t, value)
	if err == nil {
		err = tftypes.ValidateValue(t, content)
	}
	if err != nil {
		return tftypes.Value{}, err
	}
	return tftypes.NewValue(t, content), nil
}

func terraformContent(t tftypes.Type, value any) (any, error) {
	switch value := value.(type) {
	case json.Number:
		return parseNumber(value)
	case []any:
		return terraformItems(t, value)
	case map[string]any:
		if value[unknownKey] == true {
			return tftypes.UnknownValue, nil
		} else if value[typedNullKey] != nil {
			return nil, nil
		}
		return terraformEntries(t, value)
	default:
		return value, nil
	}
}

func terraformItems(t tftypes.Type, items []any) (built []tftypes.Value, err error) {
	built = make([]tftypes.Value, len(items))
	for i := 0; i < len(items) && err == nil; i++ {
		switch t := t.(type) {
		case tftypes.List:
			built[i], err = terraformValue(t.ElementType, items[i])
		case tftypes.Set:
			built[i], err = terraformValue(t.ElementType, items[i])
		case tftypes.Tuple:
			built[i], err = terraformValue(t.ElementTypes[i], items[i])
		default:
			err = fmt.Errorf("a sequence is no %s", t)
		}
	}
	return built, err
}

func terraformEntries(t tftypes.Type, entries map[string]any) (map[string]tftypes.Value, error) {
	members := map[string]tftypes.Type{}
	switch t := t.(type) {
	case tftypes.Object:
		members = t.AttributeTypes
	case tftypes.Map:
		for key := range entries {
			members[key] = t.ElementType
		}
	}
	built := make(map[string]tftypes.Value, len(members))
	for key, member := range members {
		var err error
		if built[key], err = terraformValue(member, entries[key]); err != nil {
			return nil, err
		}
	}
	return built, nil
}

// impliedType is the type that HCL gives a literal: sequences are tuples, and mappings are objects.
func impliedType(value any) (t tftypes.Type, err error) {
	switch value := value.(type) {
	case string:
		return tftypes.String, nil
	case bool:
		return tftypes.Bool, nil
	case json.Number:
		return tftypes.Number, nil
	case []any:
		items := make([]tftypes.Type, len(value))
		for i := 0; i < len(value) && err == nil; i++ {
			items[i], err = impliedType(value[i])
		}
		return tftypes.Tuple{ElementTypes: items}, err
	case map[string]any:
		if value[unknownKey] == true {
			break
		} else if declared := value[typedNullKey]; declared != nil {
			encoded, _ := json.Marshal(declared)
			return tftypes.ParseJSONType(encoded)
		}
		members := map[string]tftypes.Type{}
		for name, member := range value {
			if members[name], err = impliedType(member); err != nil {
				return nil, err
			}
		}
		return tftypes.Object{AttributeTypes: members}, nil
	}
	return tftypes.DynamicPseudoType, nil
}

// recordedValue prepares v for JSON. The schema's type for it, nil inside a dynamic value, tells
// where the type of a null is worth keeping.
func recordedValue(declared tftypes.Type, v tftypes.Value) any {
	switch t := v.Type(); {
	case t == nil:
		return nil
	case !v.IsKnown():
		return recordedUnknown()
	case v.IsNull():
		if declared != nil && declared.Is(tftypes.DynamicPseudoType) && !t.Is(tftypes.DynamicPseudoType) {
			return map[string]tftypes.Type{typedNullKey: t}
		}
		return nil
	}

	// A value's own type may be the dynamic one, and then its content decides.
	mayBe := func(t tftypes.Type) bool { return v.Type().Is(t) || v.Type().Is(tftypes.DynamicPseudoType) }
	var (
		text    string
		flag    bool
		number  big.Float
		entries map[string]tftypes.Value
		items   []tftypes.Value
	)
	switch {
	case mayBe(tftypes.String) && v.As(&text) == nil:
		return text
	case mayBe(tftypes.Bool) && v.As(&flag) == nil:
		return flag
	case mayBe(tftypes.Number) && v.As(&number) == nil:
		// A whole double has fewer digits at its own precision than it will have on the wire.
		if whole, accuracy := number.Int64(); accuracy == big.Exact {
			return whole
		}
		return recordedNumber(&number)
	case v.As(&entries) == nil:
		recorded := make(map[string]any, len(entries))
		for key, entry := range entries {
			recorded[key] = recordedValue(memberType(declared, key), entry)
		}
		return recorded
	case v.As(&items) == nil:
		recorded := make([]any, len(items))
		for i, item := range items {
			recorded[i] = recordedValue(nil, item)
		}
		return recorded
	}
	panic(fail(failureProbe, "cannot record %s", v))
}

// memberType looks only into objects: the framework allows nothing dynamic in a collection.
func memberType(t tftypes.Type, name string) tftypes.Type {
	if object, ok := t.(tftypes.Object); ok {
		return object.AttributeTypes[name]
	}
	return nil
}
