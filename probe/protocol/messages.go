package protocol

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"unicode/utf8"

	jsoniter "github.com/json-iterator/go"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/structpb"

	"bridgefuzz/probe/failure"
)

// Pulumi's messages travel in protobuf's JSON form. Their bulk is property values, which are
// converted here directly, since protojson takes several times as long over them.

// PulumiRequest holds a request's fields by their names in JSON.
type PulumiRequest map[string]*structpb.Value

func (r PulumiRequest) Fill(message protoreflect.Message) error {
	for name, value := range r {
		field := message.Descriptor().Fields().ByJSONName(name)
		if field == nil {
			continue // Older releases lack some of the fields that today's engine sends.
		}
		switch kind := value.Kind.(type) {
		case *structpb.Value_StringValue, *structpb.Value_BoolValue, *structpb.Value_NumberValue:
			message.Set(field, protoreflect.ValueOf(value.AsInterface()))
		case *structpb.Value_StructValue:
			message.Set(field, protoreflect.ValueOfMessage(kind.StructValue.ProtoReflect()))
		case *structpb.Value_ListValue:
			for _, item := range kind.ListValue.Values {
				message.Mutable(field).List().Append(protoreflect.ValueOf(item.AsInterface()))
			}
		default:
			return fmt.Errorf("%s cannot be a %T", name, kind)
		}
	}
	return nil
}

func readFields(in *jsoniter.Iterator) map[string]*structpb.Value {
	fields := map[string]*structpb.Value{}
	in.ReadMapCB(func(in *jsoniter.Iterator, key string) bool {
		fields[key] = readValue(in)
		return true
	})
	return fields
}

func readValue(in *jsoniter.Iterator) *structpb.Value {
	switch in.WhatIsNext() {
	case jsoniter.BoolValue:
		return structpb.NewBoolValue(in.ReadBool())
	case jsoniter.StringValue:
		return structpb.NewStringValue(in.ReadString())
	case jsoniter.NumberValue:
		// The iterator's own conversion rounds long numbers twice.
		double, err := in.ReadNumber().Float64()
		if err != nil {
			in.ReportError("reading a number", err.Error())
		}
		return structpb.NewNumberValue(double)
	case jsoniter.ArrayValue:
		var list structpb.ListValue
		for in.ReadArray() {
			list.Values = append(list.Values, readValue(in))
		}
		return structpb.NewListValue(&list)
	case jsoniter.ObjectValue:
		return structpb.NewStructValue(&structpb.Struct{Fields: readFields(in)})
	default:
		in.Skip()
		return structpb.NewNullValue()
	}
}

// EncodeResponse takes the property values out of the response, and leaves the rest to protojson.
func EncodeResponse(response proto.Message) (json.RawMessage, error) {
	message, out := response.ProtoReflect(), append(make([]byte, 0, 1024), '{')
	message.Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		if nested, ok := value.Interface().(protoreflect.Message); ok {
			if properties, ok := nested.Interface().(*structpb.Struct); ok {
				out = append(appendStruct(append(appendString(out, field.JSONName()), ':'), properties), ',')
				message.Clear(field)
			}
		}
		return true
	})
	if proto.Size(response) == 0 {
		return closeWith(out, '}'), nil
	}
	rest, err := protojson.Marshal(response)
	if err != nil {
		return nil, err
	}
	return append(out, rest[1:]...), nil
}

func appendStruct(out []byte, properties *structpb.Struct) []byte {
	out = append(out, '{')
	for key, value := range properties.GetFields() {
		out = append(appendValue(append(appendString(out, key), ':'), value), ',')
	}
	return closeWith(out, '}')
}

func appendValue(out []byte, value *structpb.Value) []byte {
	switch kind := value.GetKind().(type) {
	case *structpb.Value_BoolValue:
		return strconv.AppendBool(out, kind.BoolValue)
	case *structpb.Value_StringValue:
		return appendString(out, kind.StringValue)
	case *structpb.Value_NumberValue:
		if math.IsNaN(kind.NumberValue) || math.IsInf(kind.NumberValue, 0) {
			failure.Refuse(failure.Error, "the response holds the number %v", kind.NumberValue)
		}
		return strconv.AppendFloat(out, kind.NumberValue, 'g', -1, 64)
	case *structpb.Value_ListValue:
		out = append(out, '[')
		for _, item := range kind.ListValue.GetValues() {
			out = append(appendValue(out, item), ',')
		}
		return closeWith(out, ']')
	case *structpb.Value_StructValue:
		return appendStruct(out, kind.StructValue)
	default:
		return append(out, "null"...)
	}
}

func appendString(out []byte, text string) []byte {
	if !utf8.ValidString(text) {
		failure.Refuse(failure.Error, "the response holds invalid UTF-8")
	}
	for _, b := range []byte(text) {
		if b < ' ' || b == '"' || b == '\\' {
			escaped, _ := json.Marshal(text) // Every string has a JSON form.
			return append(out, escaped...)
		}
	}
	return append(append(append(out, '"'), text...), '"')
}

// closeWith ends an object or an array, in place of the comma after its last member.
func closeWith(out []byte, bracket byte) []byte {
	if out[len(out)-1] == ',' {
		out = out[:len(out)-1]
	}
	return append(out, bracket)
}
