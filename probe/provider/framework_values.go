//go:build !no_framework

package provider

import (
	"context"
	"encoding/json"
	"fmt"
	"math/big"
	"strconv"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// ToTftypes gives a value the type t.
func ToTftypes(t tftypes.Type, value any) (tftypes.Value, error) {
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
		return ParseNumber(value)
	case int:
		return ParseNumber(json.Number(strconv.Itoa(value)))
	case float64:
		return ParseNumber(json.Number(strconv.FormatFloat(value, 'f', -1, 64)))
	case unknown:
		return tftypes.UnknownValue, nil
	case TypedNull:
		return nil, nil
	case Array:
		return terraformItems(t, value)
	case Object:
		return terraformEntries(t, value)
	default:
		return value, nil
	}
}

func terraformItems(t tftypes.Type, items Array) (built []tftypes.Value, err error) {
	built = make([]tftypes.Value, len(items))
	for i := 0; i < len(items) && err == nil; i++ {
		switch t := t.(type) {
		case tftypes.List:
			built[i], err = ToTftypes(t.ElementType, items[i])
		case tftypes.Set:
			built[i], err = ToTftypes(t.ElementType, items[i])
		case tftypes.Tuple:
			built[i], err = ToTftypes(t.ElementTypes[i], items[i])
		default:
			err = fmt.Errorf("a sequence is no %s", t)
		}
	}
	return built, err
}

func terraformEntries(t tftypes.Type, entries Object) (map[string]tftypes.Value, error) {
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
		if built[key], err = ToTftypes(member, entries[key]); err != nil {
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
	case json.Number, int, float64:
		return tftypes.Number, nil
	case TypedNull:
		return tftypes.ParseJSONType([]byte(value))
	case Array:
		items := make([]tftypes.Type, len(value))
		for i := 0; i < len(value) && err == nil; i++ {
			items[i], err = impliedType(value[i])
		}
		return tftypes.Tuple{ElementTypes: items}, err
	case Object:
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

// fromTftypes reads a raw value. The schema's type for it, nil inside a dynamic value, tells
// where the type of a null is worth keeping.
func fromTftypes(declared tftypes.Type, v tftypes.Value) any {
	switch t := v.Type(); {
	case t == nil:
		return nil
	case !v.IsKnown():
		return Unknown
	case v.IsNull():
		if declared != nil && declared.Is(tftypes.DynamicPseudoType) && !t.Is(tftypes.DynamicPseudoType) {
			encoded, _ := json.Marshal(t) // Every type has a JSON form.
			return TypedNull(encoded)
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
			return int(whole)
		}
		return fromNumber(&number)
	case v.As(&entries) == nil:
		recorded := make(Object, len(entries))
		for key, entry := range entries {
			recorded[key] = fromTftypes(memberType(declared, key), entry)
		}
		return recorded
	case v.As(&items) == nil:
		recorded := make(Array, len(items))
		for i, item := range items {
			recorded[i] = fromTftypes(memberType(declared, ""), item)
		}
		if _, isSet := declared.(tftypes.Set); isSet {
			return Set(recorded)
		}
		return recorded
	}
	panic(fmt.Sprintf("cannot record %s", v))
}

// memberType is nil if t declares no members. Only an object needs the name.
func memberType(t tftypes.Type, name string) tftypes.Type {
	switch t := t.(type) {
	case tftypes.List:
		return t.ElementType
	case tftypes.Set:
		return t.ElementType
	case tftypes.Map:
		return t.ElementType
	case tftypes.Object:
		return t.AttributeTypes[name]
	}
	return nil
}

// DynamicValue is a dynamic member of a default.
func DynamicValue(value any) attr.Value {
	raw, err := ToTftypes(tftypes.DynamicPseudoType, value)
	var built attr.Value
	if err == nil {
		built, err = types.DynamicType.ValueFromTerraform(context.Background(), raw)
	}
	if err != nil {
		panic(err)
	}
	return built
}
