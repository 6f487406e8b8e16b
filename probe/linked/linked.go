// Package linked holds a real provider's code, in a probe that was built with it.
package linked

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"reflect"
	"strconv"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	shimv2 "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim/sdk-v2"

	"bridgefuzz/probe/provider"
)

// half is the part of the provider that is on one SDK.
type half interface {
	// resource is nil if this half lacks it.
	resource(name string) *provider.Served
	serve() error
}

var (
	halves []half
	// bridged is nil unless a Pulumi provider is linked.
	bridged *tfbridge.ProviderInfo
	// asFramework is nil for anything but a framework's provider.
	asFramework = func(any) half { return nil }
)

// Add takes a function that makes a provider, or one that returns such a function.
func Add(maker any) {
	made := reflect.ValueOf(maker)
	for made.Kind() == reflect.Func {
		arguments := make([]reflect.Value, made.Type().NumIn())
		for i := range arguments {
			arguments[i] = argument(made.Type().In(i))
		}
		if made.Type().IsVariadic() {
			arguments = arguments[:len(arguments)-1]
		}
		made = made.Call(arguments)[0]
	}
	switch made := made.Interface().(type) {
	case *schema.Provider:
		halves = append(halves, sdkv2{made})
	case tfbridge.ProviderInfo:
		bridged = &made
	default:
		if framework := asFramework(made); framework != nil {
			halves = append(halves, framework)
		}
	}
}

func argument(wanted reflect.Type) reflect.Value {
	if background := reflect.ValueOf(context.Background()); wanted.Kind() == reflect.Interface && wanted.NumMethod() > 0 && background.Type().Implements(wanted) {
		return background
	} else if wanted.Kind() == reflect.String {
		return reflect.ValueOf(provider.Version).Convert(wanted)
	}
	return reflect.Zero(wanted)
}

// Commands has, for each half of the provider, the command by which this program serves it.
func Commands() (commands [][]string) {
	for index := range halves {
		commands = append(commands, []string{os.Args[0], strconv.Itoa(index)})
	}
	return commands
}

// Serve runs one half as its own binary would, with nothing replaced.
func Serve(argument string) error {
	index, err := strconv.Atoi(argument)
	if err != nil || index < 0 || index >= len(halves) {
		return errors.New("no such provider is linked")
	}
	return halves[index].serve()
}

// Resource is the provider's own, with an echo in place of its cloud. It is nil if there is none.
func Resource(name string) *provider.Served {
	for _, h := range halves {
		if found := h.resource(name); found != nil {
			return found
		}
	}
	return nil
}

// Overrides is what the Pulumi provider says of a resource, if one is linked.
func Overrides(name string) *tfbridge.ResourceInfo {
	if bridged == nil {
		return nil
	}
	return bridged.Resources[name]
}

// Mapping is the text of the answer to GetMapping. It is empty for a Terraform provider on the framework alone.
func Mapping() (string, error) {
	info := bridged
	for _, h := range halves {
		if own, ok := h.(sdkv2); ok && info == nil {
			info = &tfbridge.ProviderInfo{P: shimv2.NewProvider(own.Provider)}
		}
	}
	if info == nil {
		return "", nil
	}
	text, err := json.Marshal(tfbridge.MarshalProviderInfo(info))
	return string(text), err
}

type sdkv2 struct{ *schema.Provider }

func (p sdkv2) resource(name string) *provider.Served {
	own, ok := p.ResourcesMap[name]
	if !ok {
		return nil
	}
	return &provider.Served{Fields: provider.SDKv2(*own), Code: provider.Code{Own: own}}
}

func (p sdkv2) serve() error {
	return tf5server.Serve("linked", func() tfprotov5.ProviderServer { return schema.NewGRPCProviderServer(p.Provider) })
}
