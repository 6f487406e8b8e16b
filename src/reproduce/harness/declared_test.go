package repro

import (
	"fmt"
	"strings"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"
)

const (
	silent word = "silent"
	warns  word = "warns"

	asAtRunTime word = "as at run time"
	otherwise   word = "not as at run time"
)

func (r *result) typeChecker() observation {
	all := strings.Join(r.messages, "\n")
	return r.seen("the type checker", nil, either(strings.Contains(all, "Type checking failed"), warns, silent), all)
}

// aspect is something that a Pulumi schema says of an input.
type aspect string

const (
	declaredMissing  aspect = "the name"
	declaredShape    aspect = "the shape"
	declaredRequired aspect = "whether it is required"
	declaredDefault  aspect = "the default"
)

// declared is whether the generated Pulumi schema describes a field as the bridge treats it. The field is given by its
// Terraform name and those of the fields around it.
func (r *result) declared(a aspect, names ...any) observation {
	inputs, schemas, fields := r.bridged.Inputs(providerName, r.served.Role), r.bridged.Schemas, r.bridged.Fields
	for _, outer := range names[:len(names)-1] {
		s, info := schemas.Get(outer.(string)), infoBelow(fields[outer.(string)])
		inputs = inputs[tfbridge.TerraformToPulumiNameV2(outer.(string), schemas, fields)].Fields
		for inner, ok := s.Elem().(shim.Schema); ok; inner, ok = s.Elem().(shim.Schema) {
			s, info = inner, infoBelow(info)
		}
		schemas, fields = s.Elem().(shim.Resource).Schema(), info.Fields
	}
	name := names[len(names)-1].(string)
	s, info := schemas.Get(name), fields[name]
	input, isDeclared := inputs[tfbridge.TerraformToPulumiNameV2(name, schemas, fields)]
	if inner, ok := s.Elem().(shim.Schema); ok && tfbridge.IsMaxItemsOne(s, info) {
		s, info = inner, nil
	}
	hasDefault := info != nil && info.HasDefault()
	// A framework attribute has no such default, and says so with an error.
	ownDefault, _ := schemas.Get(name).DefaultValue()
	agrees := map[aspect]bool{
		declaredMissing:  isDeclared,
		declaredShape:    input.IsArray == ((s.Type() == shim.TypeList || s.Type() == shim.TypeSet) && !tfbridge.IsMaxItemsOne(s, info)),
		declaredRequired: !input.Required || schemas.Get(name).Required() && !hasDefault && ownDefault == nil,
		declaredDefault:  input.Default == nil || hasDefault && equal(input.Default, info.Default.Value),
	}
	return r.seen(fmt.Sprintf("the Pulumi schema, %s", a), names, either(agrees[a], asAtRunTime, otherwise), fmt.Sprintf("It has %+v", input))
}
