//go:build !no_framework

package spec

import (
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/objectvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"bridgefuzz/probe/failure"
)

func stringValidators(f *field) []validator.String {
	built := relations[validator.String](f)
	if f.Validate == validateNonEmpty {
		built = append(built, stringvalidator.LengthAtLeast(1))
	}
	return built
}

func boolValidators(f *field) []validator.Bool       { return relations[validator.Bool](f) }
func intValidators(f *field) []validator.Int64       { return relations[validator.Int64](f) }
func floatValidators(f *field) []validator.Float64   { return relations[validator.Float64](f) }
func dynamicValidators(f *field) []validator.Dynamic { return relations[validator.Dynamic](f) }

func listValidators(f *field) []validator.List {
	built := sizes[validator.List](f, listvalidator.SizeAtLeast, listvalidator.SizeAtMost, listvalidator.SizeBetween)
	built = append(built, presence(f, listvalidator.IsRequired)...)
	return append(built, relations[validator.List](f)...)
}

func setValidators(f *field) []validator.Set {
	built := sizes[validator.Set](f, setvalidator.SizeAtLeast, setvalidator.SizeAtMost, setvalidator.SizeBetween)
	built = append(built, presence(f, setvalidator.IsRequired)...)
	return append(built, relations[validator.Set](f)...)
}

func mapValidators(f *field) []validator.Map {
	built := sizes[validator.Map](f, mapvalidator.SizeAtLeast, mapvalidator.SizeAtMost, mapvalidator.SizeBetween)
	return append(built, relations[validator.Map](f)...)
}

func objectValidators(f *field) []validator.Object {
	return append(presence(f, objectvalidator.IsRequired), relations[validator.Object](f)...)
}

// sizes uses the stock validators, since the bridge reads a block's MaxItems from their descriptions.
func sizes[V, L, M, B any](f *field, atLeast func(int) L, atMost func(int) M, between func(int, int) B) []V {
	var size any
	switch {
	case f.MinItems > 0 && f.MaxItems > 0:
		size = between(f.MinItems, f.MaxItems)
	case f.MinItems > 0:
		size = atLeast(f.MinItems)
	case f.MaxItems > 0:
		size = atMost(f.MaxItems)
	default:
		return nil
	}
	return []V{size.(V)}
}

// presence stands in for the Required flag, which blocks lack.
func presence[V any](f *field, isRequired func() V) []V {
	if f.Mode == modeBlock && f.Required {
		return []V{isRequired()}
	}
	return nil
}

// relations validates a field against others. The constructors for every type return the same
// implementation, so those for strings serve all, even in releases with none for dynamic attributes.
func relations[V any](f *field) []V {
	var built []V
	add := func(paths []string, relation func(...path.Expression) validator.String) {
		if len(paths) == 0 {
			return
		}
		expressions := make([]path.Expression, len(paths))
		for i, p := range paths {
			expressions[i] = rootExpression(p)
		}
		typed, ok := relation(expressions...).(V)
		if !ok {
			failure.Refuse(failure.Unsupported, "this release cannot relate a %s field to others", f.Type)
		}
		built = append(built, typed)
	}
	add(f.ConflictsWith, stringvalidator.ConflictsWith)
	add(f.ExactlyOneOf, stringvalidator.ExactlyOneOf)
	add(f.RequiredWith, stringvalidator.AlsoRequires)
	return built
}

// rootExpression reads a path in SDKv2's style, such as rule.0.port.
func rootExpression(dotted string) path.Expression {
	steps := strings.Split(dotted, ".")
	expression := path.MatchRoot(steps[0])
	for _, step := range steps[1:] {
		if index, err := strconv.Atoi(step); err == nil {
			expression = expression.AtListIndex(index)
		} else {
			expression = expression.AtName(step)
		}
	}
	return expression
}
