// Writes a CPU profile of itself, with a label and an inlined function, to the file it is given.
package main

import (
	"context"
	"os"
	"runtime/pprof"
	"time"
)

var sink uint64

func mix(value uint64) uint64 { return (value ^ value>>13) * 0x9e3779b97f4a7c15 }

//go:noinline
func spin(context.Context) {
	for start := time.Now(); time.Since(start) < 400*time.Millisecond; {
		for i := uint64(0); i < 100000; i++ {
			sink = mix(sink + i)
		}
	}
}

func main() {
	file, err := os.Create(os.Args[1])
	if err != nil || pprof.StartCPUProfile(file) != nil {
		os.Exit(1)
	}
	pprof.Do(context.Background(), pprof.Labels("stage", "busy"), spin)
	pprof.StopCPUProfile()
}
