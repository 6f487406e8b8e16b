package repro

import (
	"encoding/json"
	"fmt"
	"sort"
	"strconv"
	"strings"

	"bridgefuzz/probe/provider"
)

// Values on both sides are nil, bool, int, float64, string, or one of these.
type (
	object = provider.Object
	array  = provider.Array
	set    = provider.Set
	// number is a decimal that keeps every digit.
	number    = json.Number
	typedNull = provider.TypedNull
	secret    struct{ value any }
	// asset is an asset with this content.
	asset string
	// later is an input that is unknown in the preview, and this value in the apply.
	later struct{ value any }
	// word is a result that is not data, such as an action.
	word   string
	change struct{ from, to any }
)

var unknown = provider.Unknown

// keyPath holds the string keys and int indexes that lead into a value.
type keyPath []any

// String spells the path as Pulumi does.
func (p keyPath) String() string {
	const bare = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
	text := ""
	for _, segment := range p {
		if key, isKey := segment.(string); !isKey || key == "*" {
			text += fmt.Sprintf("[%v]", segment)
		} else if key == "" || strings.Trim(key, bare) != "" {
			text += `["` + strings.ReplaceAll(key, `"`, `\"`) + `"]`
		} else {
			text += "." + key
		}
	}
	return strings.TrimPrefix(text, ".")
}

// in returns what the path leads to, which is nil if it leads nowhere.
func (p keyPath) in(value any) any {
	for _, segment := range p {
		if value == unknown {
			break
		}
		entries, _ := value.(object)
		items, _ := value.(array)
		if key, isKey := segment.(string); isKey {
			value = entries[key]
		} else if index := segment.(int); index < len(items) {
			value = items[index]
		} else {
			value = nil
		}
	}
	return value
}

// mapChildren returns the same kind of value with each child replaced.
func mapChildren(value any, replace func(any) any) any {
	switch value := value.(type) {
	case array:
		items := make(array, len(value))
		for i, item := range value {
			items[i] = replace(item)
		}
		return items
	case object:
		entries := make(object, len(value))
		for key, entry := range value {
			entries[key] = replace(entry)
		}
		return entries
	case secret:
		return secret{replace(value.value)}
	}
	return value
}

// holds reports whether the value, or any inside it, passes the test.
func holds(value any, test func(any) bool) bool {
	found := test(value)
	mapChildren(value, func(child any) any {
		found = found || holds(child, test)
		return nil
	})
	return found
}

// without drops the unwanted entries of every object in the value.
func without(value any, unwanted func(key string, entry any) bool) any {
	value = mapChildren(value, func(child any) any { return without(child, unwanted) })
	entries, _ := value.(object)
	for key, entry := range entries {
		if unwanted(key, entry) {
			delete(entries, key)
		}
	}
	return value
}

// plain removes every secret mark.
func plain(value any) any {
	if marked, ok := value.(secret); ok {
		return plain(marked.value)
	}
	return mapChildren(value, plain)
}

// decimal returns the digits of any kind of number.
func decimal(value any) (digits string, ok bool) {
	switch value := value.(type) {
	case int:
		return strconv.Itoa(value), true
	case float64:
		if value == 0 { // or minus zero
			return "0", true
		}
		return strconv.FormatFloat(value, 'f', -1, 64), true
	case number:
		parsed, err := provider.ParseNumber(value)
		if err != nil {
			return "", false
		} else if parsed.Sign() == 0 {
			return "0", true
		}
		return parsed.Text('f', -1), true
	}
	return "", false
}

// show writes a value on one line. Values are equal if they show alike.
func show(value any) string {
	if digits, ok := decimal(value); ok {
		return digits
	}
	var parts []string
	switch value := value.(type) {
	case nil:
		return "null"
	case string:
		return strconv.QuoteToASCII(value)
	case asset:
		return "asset(" + show(string(value)) + ")"
	case typedNull:
		return "null(" + string(value) + ")"
	case secret:
		return "secret(" + show(value.value) + ")"
	case change:
		return show(value.from) + " became " + show(value.to)
	case array:
		for _, item := range value {
			parts = append(parts, show(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case set:
		for _, item := range value {
			parts = append(parts, show(item))
		}
		sort.Strings(parts)
		return "set[" + strings.Join(parts, ", ") + "]"
	case object:
		for _, key := range provider.SortedKeys(value) {
			parts = append(parts, show(key)+": "+show(value[key]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return fmt.Sprint(value)
}

func equal(a, b any) bool { return show(a) == show(b) }
