package bridged

import (
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"

	"bridgefuzz/probe/provider"
)

// Names tells how the bridge presents each field of an object, by Terraform name.
type Names map[string]fieldName

type fieldName struct {
	Name        string `json:"name"`
	MaxItemsOne bool   `json:"max_items_one"`
	Fields      Names  `json:"fields,omitempty"`
}

func nameFields(schemas shim.SchemaMap, infos provider.Overrides) Names {
	named := Names{}
	schemas.Range(func(name string, s shim.Schema) bool {
		named[name] = fieldName{
			Name:        tfbridge.TerraformToPulumiNameV2(name, schemas, infos),
			MaxItemsOne: tfbridge.IsMaxItemsOne(s, infos[name]),
			Fields:      nameNested(s, infos[name]),
		}
		return true
	})
	return named
}

// nameNested names the fields of the object in s, below any number of collections.
func nameNested(s shim.Schema, info *tfbridge.SchemaInfo) Names {
	below := &tfbridge.SchemaInfo{}
	if info != nil && info.Elem != nil {
		below = info.Elem
	}
	switch elem := s.Elem().(type) {
	case shim.Schema:
		return nameNested(elem, below)
	case shim.Resource:
		return nameFields(elem.Schema(), below.Fields)
	default:
		return nil
	}
}
