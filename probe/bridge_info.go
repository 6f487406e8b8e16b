package main

import (
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"
)

const (
	bridgedPackage = "fuzz"
	bridgedVersion = "1.0.0"
	bridgedType    = "fuzz_resource"
	bridgedToken   = "fuzz:index/resource:Resource"
)

type fieldInfos = map[string]*tfbridge.SchemaInfo

// providerInfo maps the one resource of p, as its author would in a bridged provider.
func providerInfo(p shim.Provider, spec *schemaSpec) tfbridge.ProviderInfo {
	infos := overrideFields(p.ResourcesMap().Get(bridgedType).Schema(), spec.Fields, spec.Bridge.Fields)
	info := tfbridge.ProviderInfo{
		P:            p,
		Name:         bridgedPackage,
		Version:      bridgedVersion,
		MetadataInfo: tfbridge.NewProviderMetadata(nil),
		Resources:    map[string]*tfbridge.ResourceInfo{bridgedType: {Tok: bridgedToken, Fields: infos}},
	}
	if spec.Bridge.AccuratePreview {
		enable(&info, "EnableAccurateBridgePreview")
		enable(&info, "EnableAccuratePFBridgePreview")
	}
	return info
}

func overrideFields(schemas shim.SchemaMap, fs fields, wanted overrides) fieldInfos {
	if len(wanted) == 0 {
		return nil
	}
	infos := fieldInfos{}
	for name, o := range wanted {
		s, ok := schemas.GetOk(name)
		if !ok {
			refuse(failureInvalidSchema, "the bridge section names %q, which is not a field", name)
		}
		f := fs[name]
		if f == nil { // the implicit id
			f = &field{Type: kindString}
		}
		info := &tfbridge.SchemaInfo{}
		if o.AutoName {
			info = tfbridge.AutoNameWithCustomOptions(o.Name, tfbridge.AutoNameOptions{})
		} else if o.Default != nil {
			info.Default = &tfbridge.DefaultInfo{Value: goValue(f, o.Default)}
		}
		info.Name, info.MaxItemsOne = o.Name, o.MaxItemsOne
		if len(o.Fields) > 0 {
			overrideNested(s, info, f.nested(), o.Fields)
		}
		infos[name] = info
	}
	return infos
}

// overrideNested hangs the overrides for a nested object below info, one Elem for each collection.
func overrideNested(s shim.Schema, info *tfbridge.SchemaInfo, fs fields, wanted overrides) {
	info.Elem = &tfbridge.SchemaInfo{}
	switch elem := s.Elem().(type) {
	case shim.Schema:
		overrideNested(elem, info.Elem, fs, wanted)
	case shim.Resource:
		info.Elem.Fields = overrideFields(elem.Schema(), fs, wanted)
		// The shim shows a single object as a map. Some of the bridge then looks for its overrides
		// under Elem, and the framework's value conversion looks on the field itself.
		if s.Type() == shim.TypeMap {
			info.Fields = info.Elem.Fields
		}
	}
}
