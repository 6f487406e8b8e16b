package repro

import (
	"strings"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"
)

// visible drops the entries that the bridge keeps for itself.
func visible(properties object) object {
	shown := without(properties, func(key string, _ any) bool { return key == "__defaults" }).(object)
	for key := range shown {
		if strings.HasPrefix(key, "__") {
			delete(shown, key)
		}
	}
	return shown
}

// inTerraformShape undoes Pulumi's names and flattening, so that properties can be compared with
// what Terraform holds. It is nil for a resource that is gone.
func (r *result) inTerraformShape(properties object) any {
	if properties == nil {
		return nil
	}
	shaped := shapeObject(r.bridged.Schemas, r.bridged.Fields, plain(visible(properties)).(object))
	// SDKv2's implicit id is not in the schema that the bridge sees.
	if _, ok := shaped["id"]; !ok {
		shaped["id"] = nil
	}
	return shaped
}

func shapeObject(schemas shim.SchemaMap, fields overrides, properties object) object {
	shaped, declared := object{}, map[string]bool{}
	schemas.Range(func(name string, s shim.Schema) bool {
		pulumiName := tfbridge.TerraformToPulumiNameV2(name, schemas, fields)
		value := properties[pulumiName]
		if text, isAsset := value.(asset); isAsset {
			value = string(text)
		} else if digits, isText := value.(string); isText && fields[name] != nil && fields[name].Type == "string" {
			value = number(digits)
		}
		if value != nil && value != unknown && tfbridge.IsMaxItemsOne(s, fields[name]) {
			value = array{value}
		}
		shaped[name], declared[pulumiName] = shapeValue(s, fields[name], value), true
		return true
	})
	for key, value := range properties {
		if !declared[key] && value != nil {
			shaped[key] = value
		}
	}
	return shaped
}

func shapeValue(s shim.Schema, info *tfbridge.SchemaInfo, value any) any {
	below := infoBelow(info)
	shapeElement := func(element any) any {
		switch elem := s.Elem().(type) {
		case shim.Schema:
			return shapeValue(elem, below, element)
		case shim.Resource:
			if properties, ok := element.(object); ok {
				return shapeObject(elem.Schema(), below.Fields, properties)
			}
		}
		return element
	}
	// The shim shows a single object as a map whose element is a resource.
	if _, nested := s.Elem().(shim.Resource); nested && s.Type() == shim.TypeMap {
		return shapeElement(value)
	}
	value = mapChildren(value, shapeElement)
	if items, ok := value.(array); ok && s.Type() == shim.TypeSet {
		return set(items)
	}
	return value
}

const (
	distinct word = "distinct"
	shared   word = "shared"
)

// pulumiNames is whether every field has a Pulumi name of its own.
func (r *result) pulumiNames() observation {
	name := sharedName(r.bridged.Schemas, r.bridged.Fields)
	return r.seen("the Pulumi names of the fields", nil, either(name == "", distinct, shared), name)
}

// sharedName is a name that two sibling fields have, at any depth, if there is one.
func sharedName(schemas shim.SchemaMap, fields overrides) (found string) {
	taken := map[string]bool{}
	schemas.Range(func(name string, s shim.Schema) bool {
		pulumiName := tfbridge.TerraformToPulumiNameV2(name, schemas, fields)
		if found = sharedNameBelow(s, fields[name]); taken[pulumiName] {
			found = pulumiName
		}
		taken[pulumiName] = true
		return found == ""
	})
	return found
}

func sharedNameBelow(s shim.Schema, info *tfbridge.SchemaInfo) string {
	switch elem := s.Elem().(type) {
	case shim.Schema:
		return sharedNameBelow(elem, infoBelow(info))
	case shim.Resource:
		return sharedName(elem.Schema(), infoBelow(info).Fields)
	}
	return ""
}

func infoBelow(info *tfbridge.SchemaInfo) *tfbridge.SchemaInfo {
	if info == nil || info.Elem == nil {
		return &tfbridge.SchemaInfo{}
	}
	return info.Elem
}

// foretells reports whether everything that a preview showed as known came true.
func foretells(shown, actual any) bool {
	if shown == unknown {
		return true
	}
	switch shown := shown.(type) {
	case array:
		items, ok := actual.(array)
		ok = ok && len(items) == len(shown)
		for i := 0; ok && i < len(shown); i++ {
			ok = foretells(shown[i], items[i])
		}
		return ok
	case set:
		items, ok := actual.(set)
		cameTrue, wasShown := map[int]bool{}, map[int]bool{}
		for i := range shown {
			for j := range items {
				if foretells(shown[i], items[j]) {
					cameTrue[i], wasShown[j] = true, true
				}
			}
		}
		return ok && len(cameTrue) == len(shown) && len(wasShown) == len(items)
	case object:
		entries, ok := actual.(object)
		for key := range entries {
			_, had := shown[key]
			ok = ok && had
		}
		for key, value := range shown {
			entry, has := entries[key]
			ok = ok && (has || value == unknown) && foretells(value, entry)
		}
		return ok
	}
	return equal(shown, actual)
}
