package repro

import (
	"crypto/sha256"
	"fmt"
	"strconv"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	"google.golang.org/protobuf/types/known/structpb"
)

// encode writes properties for a request. The engine unwraps secrets for a bridged provider.
func encode(properties object) *structpb.Struct { return encodeWithSecrets(plain(properties).(object)) }

func encodeWithSecrets(properties object) *structpb.Struct {
	var onWire func(any) any
	onWire = func(value any) any {
		if digits, ok := decimal(value); ok {
			double, _ := strconv.ParseFloat(digits, 64)
			return double
		} else if value == unknown {
			return plugin.UnknownStringValue
		} else if text, ok := value.(asset); ok {
			return object{resource.SigKey: resource.AssetSig, "text": string(text), "hash": fmt.Sprintf("%x", sha256.Sum256([]byte(text)))}
		} else if marked, ok := value.(secret); ok {
			return object{resource.SigKey: resource.SecretSig, "value": onWire(marked.value)}
		}
		return mapChildren(value, onWire)
	}
	encoded, err := structpb.NewStruct(onWire(properties).(object))
	if err != nil {
		panic(err)
	}
	return encoded
}

func decode(properties *structpb.Struct) object {
	var offWire func(any) any
	offWire = func(value any) any {
		switch value {
		case plugin.UnknownStringValue, plugin.UnknownBoolValue, plugin.UnknownNumberValue,
			plugin.UnknownArrayValue, plugin.UnknownObjectValue:
			return unknown
		}
		if entries, _ := value.(object); entries[resource.SigKey] == resource.SecretSig {
			return secret{offWire(entries["value"])}
		} else if entries[resource.SigKey] == resource.AssetSig {
			return asset(fmt.Sprint(entries["text"]))
		}
		return mapChildren(value, offWire)
	}
	return offWire(properties.AsMap()).(object)
}

// markLike puts a secret mark on the reply wherever the request had one, as the engine does. It
// follows objects inward, and marks an array whole.
func markLike(reply, request object) object {
	marked := object{}
	for key, value := range reply {
		inner, isObject := value.(object)
		if asked, ok := request[key].(object); ok && isObject {
			value = markLike(inner, asked)
		} else if holds(request[key], isSecret) && !isSecret(value) {
			value = secret{value}
		}
		marked[key] = value
	}
	return marked
}

func isSecret(value any) bool {
	_, ok := value.(secret)
	return ok
}

// markOutputs is the engine's last act in a step: an output is secret if the program asks, or the input of its name is.
func (e *entry) markOutputs() {
	e.outputs = markLike(e.outputs, nil)
	for name, input := range e.inputs {
		if isSecret(input) {
			mark(e.outputs, name)
		}
	}
	mark(e.outputs, e.secretNames...)
}

func mark(properties object, names ...string) object {
	for _, name := range names {
		if value, ok := properties[name]; ok && !isSecret(value) {
			properties[name] = secret{value}
		}
	}
	return properties
}

// sent returns the inputs as the language's SDK sends them in a preview, or in an apply.
func (s step) sent(preview bool) object {
	var during func(any) any
	during = func(value any) any {
		switch value := value.(type) {
		case later:
			return either(preview, unknown, during(value.value))
		case secret:
			// A secret is one output, which is unknown if any part of it is.
			inner := plain(during(value.value))
			return secret{either(holds(inner, func(part any) bool { return part == unknown }), unknown, inner)}
		}
		return mapChildren(value, during)
	}
	return during(mark(markLike(s.inputs, nil), s.secretNames...)).(object)
}

// reset is the engine's ignoreChanges, by the engine's own code: it puts back what the old inputs have, or lack, at a
// path.
func reset(ignored keyPath, old, inputs object) object {
	options := plugin.MarshalOptions{KeepUnknowns: true, KeepSecrets: true}
	before, _ := plugin.UnmarshalProperties(encodeWithSecrets(old), options)
	after, _ := plugin.UnmarshalProperties(encodeWithSecrets(inputs), options)
	resource.PropertyPath(ignored).Reset(before, after)
	encoded, _ := plugin.MarshalProperties(after, options)
	return decode(encoded)
}
