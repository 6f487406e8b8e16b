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
func encode(properties object) *structpb.Struct {
	var onWire func(any) any
	onWire = func(value any) any {
		if digits, ok := decimal(value); ok {
			double, _ := strconv.ParseFloat(digits, 64)
			return double
		} else if value == unknown {
			return plugin.UnknownStringValue
		} else if text, ok := value.(asset); ok {
			return object{resource.SigKey: resource.AssetSig, "text": string(text), "hash": fmt.Sprintf("%x", sha256.Sum256([]byte(text)))}
		}
		return mapChildren(value, onWire)
	}
	encoded, err := structpb.NewStruct(onWire(plain(properties)).(object))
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

// during returns the inputs as the program gives them in a preview, or in an apply.
func during(preview bool, value any) any {
	if pending, ok := value.(later); ok && preview {
		return unknown
	} else if ok {
		return during(preview, pending.value)
	}
	return mapChildren(value, func(child any) any { return during(preview, child) })
}

// resetAt is the engine's ignoreChanges, by the engine's own code: it puts back what the old inputs have, or lack, at a
// path. It edits inputs in place.
func resetAt(ignored keyPath, old any, inputs object) {
	options := plugin.MarshalOptions{KeepUnknowns: true}
	before, _ := plugin.UnmarshalProperties(encode(old.(object)), options)
	after, _ := plugin.UnmarshalProperties(encode(inputs), options)
	resource.PropertyPath(ignored).Reset(before, after)
	reset, _ := plugin.MarshalProperties(after, options)
	for key := range inputs {
		delete(inputs, key)
	}
	for key, value := range decode(reset) {
		inputs[key] = value
	}
}
