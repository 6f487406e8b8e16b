package main

import "reflect"

// enable sets a flag that only some releases of a library have, and reports whether this one does.
// Such flags come and go in several modules, so build tags would need one for each combination.
func enable(structPointer any, flag string) bool {
	member := reflect.ValueOf(structPointer).Elem().FieldByName(flag)
	if member.IsValid() {
		member.SetBool(true)
	}
	return member.IsValid()
}
