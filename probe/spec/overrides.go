package spec

import (
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"

	"bridgefuzz/probe/failure"
	"bridgefuzz/probe/linked"
	"bridgefuzz/probe/provider"
)

func (s *Schema) Bridging() provider.Bridging {
	b := provider.Bridging{
		Fields: func(schemas shim.SchemaMap) provider.Overrides {
			return overrideFields(schemas, s.Fields, s.Bridge.Fields)
		},
		AccuratePreview:     s.Bridge.AccuratePreview,
		PlanResourceChange:  s.Bridge.PlanResourceChange,
		DeleteBeforeReplace: s.Bridge.DeleteBeforeReplace,
		RawStateDelta:       s.Bridge.RawStateDelta,
		OutputDefaults:      provider.Object{},
		Typed:               s.Bridge.Typed,
		Packaging:           s.Bridge.Packaging,
		Own:                 linked.Overrides(s.Resource),
	}
	for name, o := range s.Bridge.Fields {
		if o.IsID {
			b.IDFrom = name
		}
		if o.OutputDefault != nil {
			b.OutputDefaults[name] = goValue(s.Fields[name], o.OutputDefault)
		}
	}
	return b
}

func overrideFields(schemas shim.SchemaMap, fs fields, wanted overrides) provider.Overrides {
	if len(wanted) == 0 {
		return nil
	}
	infos := provider.Overrides{}
	for name, o := range wanted {
		s, ok := schemas.GetOk(name)
		if !ok {
			failure.Refuse(failure.InvalidSchema, "the bridge section names %q, which is not a field", name)
		}
		f := fs[name]
		if f == nil { // the implicit id
			f = &field{Type: kindString}
		}
		info := &tfbridge.SchemaInfo{}
		if o.AutoName {
			info = tfbridge.AutoNameWithCustomOptions(o.Name, tfbridge.AutoNameOptions{})
		} else if o.FromEnv {
			info.Default = provider.FromEnvironment(goValue(f, o.Default))
		} else if o.Default != nil {
			info.Default = &tfbridge.DefaultInfo{Value: goValue(f, o.Default)}
		}
		info.Name, info.MaxItemsOne = o.Name, o.MaxItemsOne
		switch o.Type {
		case pulumiString:
			info.Type = "string"
		case pulumiAsset:
			info.Asset = &tfbridge.AssetTranslation{Kind: tfbridge.FileAsset}
		}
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
