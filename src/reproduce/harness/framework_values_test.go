package repro

import (
	"context"
	"encoding/json"
	"math/big"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// toTftypes turns a write into a value of the type.
func toTftypes(t tftypes.Type, value any) tftypes.Value {
	if t.Is(tftypes.DynamicPseudoType) {
		t = impliedType(value)
	}
	if digits, ok := decimal(value); ok {
		return tftypes.NewValue(t, parseNumber(digits))
	}
	switch value := value.(type) {
	case word:
		return tftypes.NewValue(t, tftypes.UnknownValue)
	case typedNull:
		return tftypes.NewValue(t, nil)
	case array:
		items := make([]tftypes.Value, len(value))
		for i, item := range value {
			items[i] = toTftypes(memberType(t, i), item)
		}
		return tftypes.NewValue(t, items)
	case object:
		entries := map[string]tftypes.Value{}
		for key, entry := range value {
			entries[key] = toTftypes(memberType(t, key), entry)
		}
		return tftypes.NewValue(t, entries)
	}
	return tftypes.NewValue(t, value)
}

// dynamicValue is a dynamic member of a default.
func dynamicValue(value any) attr.Value {
	built, err := types.DynamicType.ValueFromTerraform(context.Background(), toTftypes(tftypes.DynamicPseudoType, value))
	if err != nil {
		panic(err)
	}
	return built
}

// memberType is the type under an index or a key, or nil if t has no members.
func memberType(t tftypes.Type, at any) tftypes.Type {
	switch t := t.(type) {
	case tftypes.List:
		return t.ElementType
	case tftypes.Set:
		return t.ElementType
	case tftypes.Map:
		return t.ElementType
	case tftypes.Tuple:
		return t.ElementTypes[at.(int)]
	case tftypes.Object:
		return t.AttributeTypes[at.(string)]
	}
	return nil
}

// impliedType is the type that HCL gives a literal: arrays are tuples.
func impliedType(value any) tftypes.Type {
	switch value := value.(type) {
	case string:
		return tftypes.String
	case bool:
		return tftypes.Bool
	case int, float64, number:
		return tftypes.Number
	case typedNull:
		t, err := tftypes.ParseJSONType([]byte(value))
		if err != nil {
			panic(err)
		}
		return t
	case array:
		items := make([]tftypes.Type, len(value))
		for i, item := range value {
			items[i] = impliedType(item)
		}
		return tftypes.Tuple{ElementTypes: items}
	case object:
		members := map[string]tftypes.Type{}
		for name, member := range value {
			members[name] = impliedType(member)
		}
		return tftypes.Object{AttributeTypes: members}
	}
	return tftypes.DynamicPseudoType
}

// fromTftypes reads a raw value. Its type in the schema is nil inside a dynamic value.
func fromTftypes(declared tftypes.Type, v tftypes.Value) any {
	// A value's own type may be the dynamic one, so its content decides.
	var (
		text    string
		flag    bool
		n       big.Float
		entries map[string]tftypes.Value
		items   []tftypes.Value
	)
	switch {
	case v.Type() == nil:
		return nil
	case !v.IsKnown():
		return unknown
	case v.IsNull():
		if declared == nil || !declared.Is(tftypes.DynamicPseudoType) || v.Type().Is(tftypes.DynamicPseudoType) {
			return nil
		}
		encoded, _ := json.Marshal(v.Type())
		return typedNull(encoded)
	case v.As(&text) == nil:
		return text
	case v.As(&flag) == nil:
		return flag
	case v.As(&n) == nil:
		// A whole double has fewer digits at its own precision than it will have on the wire.
		whole, accuracy := n.Int64()
		return either(accuracy == big.Exact, int(whole), exact(&n))
	case v.As(&entries) == nil:
		read := object{}
		for key, entry := range entries {
			read[key] = fromTftypes(memberType(declared, key), entry)
		}
		return read
	}
	if err := v.As(&items); err != nil {
		panic(err)
	}
	read := make(array, len(items))
	for i, item := range items {
		read[i] = fromTftypes(memberType(declared, i), item)
	}
	_, isSet := declared.(tftypes.Set)
	return either(isSet, set(read), read)
}
