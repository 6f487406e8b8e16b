package provider

import (
	"fmt"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// Suppress is a DiffSuppressFunc for a string.
func Suppress(same Sameness) schema.SchemaDiffSuppressFunc {
	return func(_, old, new string, _ *schema.ResourceData) bool { return same.holds(old, new) }
}

// SuppressRemoved is a DiffSuppressFunc for a top-level block, which stays once the config no longer has it.
func SuppressRemoved(block string) schema.SchemaDiffSuppressFunc {
	return func(_, _, _ string, d *schema.ResourceData) bool {
		config := d.GetRawConfig()
		if d.Id() == "" || config.IsNull() {
			return false
		}
		blocks := config.GetAttr(block)
		return blocks.IsKnown() && !blocks.IsNull() && blocks.LengthInt() == 0
	}
}

// Lower is a StateFunc.
func Lower(value any) string { return lower(value.(string)) }

// Returns is a DefaultFunc.
func Returns(value any) schema.SchemaDefaultFunc {
	return func() (any, error) { return value, nil }
}

// HashOf is the hash of a set's element that covers only these strings in it.
func HashOf(fields ...string) schema.SchemaSetFunc {
	return func(element any) int {
		object, _ := element.(Object)
		texts := make([]string, len(fields))
		for i, name := range fields {
			texts[i], _ = object[name].(string)
		}
		return schema.HashString(fmt.Sprintf("%q", texts))
	}
}

func (r Rule) customize(d *schema.ResourceDiff) error {
	old, new := d.GetChange(r.subject())
	switch {
	case !r.applies(d.Id() != "", old, new):
		return nil
	case r.Do == Reject:
		return r.rejection()
	case r.Do == Replace:
		return d.ForceNew(r.Field)
	case r.Do == Clear:
		return d.Clear(r.Field)
	case r.Do == Copy && d.NewValueKnown(r.Of) && d.NewValueKnown(r.Of+".%"):
		return d.SetNew(r.Field, new)
	}
	return d.SetNewComputed(r.Field)
}

func (h Habit) read(d *schema.ResourceData, field string) error {
	value, isSet := d.GetOk(field)
	switch {
	case h == ReadDrop:
		return d.Set(field, nil)
	case !isSet:
		return nil
	case h == ReadLower:
		return d.Set(field, lower(value.(string)))
	}
	return d.Set(field, reversed(value.(Array)))
}
