package repro

import (
	"fmt"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

const (
	listed    word = "listed as changing"
	notListed word = "not listed as changing"

	aChange    word = "an update"
	anAddition word = "an addition"
	aDeletion  word = "a deletion"

	blamed    word = "shown as the reason for the replacement"
	notBlamed word = "not shown as the reason for the replacement"
)

// inDetailedDiff observes the preview's entries at or inside a Pulumi path, and those around it too if asked.
func (r *result) inDetailedDiff(p keyPath, around bool, judge func([]*pulumirpc.PropertyDiff) any) observation {
	return r.seenOnSuccess("the preview's detailed diff", p, func() (any, string) {
		var found []*pulumirpc.PropertyDiff
		for text, property := range r.preview.diff.GetDetailedDiff() {
			named, err := resource.ParsePropertyPath(text)
			if err != nil {
				named = resource.PropertyPath{text}
			}
			if !strings.HasPrefix(text, "__") && (keyPath(named).startsWith(p) || around && p.startsWith(keyPath(named))) {
				found = append(found, property)
			}
		}
		return judge(found), fmt.Sprintf("Diff returned {%v}", r.preview.diff)
	})
}

func (p keyPath) startsWith(prefix keyPath) bool {
	return len(p) >= len(prefix) && equal(array(p[:len(prefix)]), array(prefix))
}

// changed is whether the detailed diff covers a path that does change. Without one, the engine makes its own.
func (r *result) changed(p ...any) observation {
	return r.inDetailedDiff(p, true, func(found []*pulumirpc.PropertyDiff) any {
		return either(len(found) > 0 || !r.preview.diff.GetHasDetailedDiff(), listed, notListed)
	})
}

// untouched is whether it names a path that does not change.
func (r *result) untouched(p ...any) observation {
	return r.inDetailedDiff(p, false, func(found []*pulumirpc.PropertyDiff) any {
		return either(len(found) > 0, listed, notListed)
	})
}

// shownAs is the kind of its entry for a path that has a value before and after.
func (r *result) shownAs(p ...any) observation {
	return r.inDetailedDiff(p, false, func(found []*pulumirpc.PropertyDiff) any {
		for _, property := range found {
			if len(found) == 1 && property.Kind != pulumirpc.PropertyDiff_UPDATE {
				return either(property.Kind == pulumirpc.PropertyDiff_ADD, anAddition, aDeletion)
			}
		}
		return aChange
	})
}

// blamed is whether it shows a replacement at or inside a path.
func (r *result) blamed(p ...any) observation {
	return r.inDetailedDiff(p, false, func(found []*pulumirpc.PropertyDiff) any {
		for _, property := range found {
			if isReplacement(property) {
				return blamed
			}
		}
		return notBlamed
	})
}
