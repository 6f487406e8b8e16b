package failure

import (
	"path"
	"runtime"
	"strings"
)

// Deep enough for the bridge's recursion through a nested schema.
const maxFrames = 256

// frame is one call on a panic's stack. It has no folder, which would differ from machine to machine.
type frame struct {
	Function string `json:"function"`
	File     string `json:"file"`
	Line     int    `json:"line"`
}

// panicStack lists the calls that led to the current panic, innermost first. It must run in a deferred function.
func panicStack() (stack []frame) {
	counters := make([]uintptr, maxFrames)
	frames := runtime.CallersFrames(counters[:runtime.Callers(0, counters)])
	for more := true; more; {
		var call runtime.Frame
		call, more = frames.Next()
		switch {
		// The bridge logs a panic and raises it again, so only the calls below the first one count.
		case call.Function == "runtime.gopanic":
			stack = nil
		case !isHarness(call.Function):
			stack = append(stack, frame{call.Function, path.Base(call.File), call.Line})
		}
	}
	return stack
}

func isHarness(function string) bool {
	for _, prefix := range []string{"runtime.", "main.", "bridgefuzz/probe/"} {
		if strings.HasPrefix(function, prefix) {
			return true
		}
	}
	return false
}
