package main

import (
	"os"
	"runtime"
	"runtime/pprof"
	"time"
)

// The probe is killed when its work is done, so a profile has to end by itself.
const profileLength = time.Minute

// startProfile writes a CPU profile to the file that BRIDGEFUZZ_PROFILE names, if it names one.
func startProfile() error {
	name := os.Getenv("BRIDGEFUZZ_PROFILE")
	// Sampling allocations costs two percent, and nothing reads the samples.
	runtime.MemProfileRate = 0
	if name == "" {
		return nil
	}
	file, err := os.Create(name)
	if err != nil {
		return err
	}
	time.AfterFunc(profileLength, pprof.StopCPUProfile)
	return pprof.StartCPUProfile(file)
}
