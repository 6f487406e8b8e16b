package main

import (
	"runtime"
	"syscall"
)

// The bridge allocates all the time, and huge pages make that a tenth quicker. Linux gives them to a range of addresses
// that asks, and the heap goes on using this range once it is free again.
func init() {
	_ = syscall.Madvise(make([]byte, 256<<20), syscall.MADV_HUGEPAGE) // Without them it is only slower.
	runtime.GC()
}
