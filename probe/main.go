// Probe builds Terraform providers from the schemas of bridgefuzz cases, and either bridges them and
// forwards Pulumi's calls or serves them to OpenTofu. It judges nothing.
//
// It answers each line of JSON on standard input with one on standard output, until the input ends.
//
// Without build tags it compiles against the release in go.mod. These tags adapt it to older ones:
//
//	host_in_pkg           the host client lives in Pulumi's pkg module
//	no_framework          the bridge has no pkg/pf
//	plan_resource_change  the SDKv2 shim has WithPlanResourceChange
package main

import (
	"bufio"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"runtime/pprof"
)

func main() {
	// A library that prints must not corrupt the replies.
	replies := os.Stdout
	os.Stdout = os.Stderr
	log.SetOutput(io.Discard)

	err := startProfile()
	if err == nil {
		err = serve(os.Stdin, replies)
		pprof.StopCPUProfile()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "probe:", err)
		os.Exit(1)
	}
}

func serve(in io.Reader, out io.Writer) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, math.MaxInt)
	var p probe
	for lines.Scan() {
		req, err := readRequest(lines.Bytes())
		if err != nil {
			return fmt.Errorf("reading a request: %w", err)
		}
		if err := p.answer(req).write(out); err != nil {
			return fmt.Errorf("writing a reply: %w", err)
		}
	}
	return lines.Err()
}

type probe struct {
	bridge bridge
	batch  batch
}

func (p *probe) answer(req request) reply {
	if req.Writes != nil {
		p.bridge.script.begin(req.Writes)
	}
	var r reply
	r.Failure = guard(func() (err error) {
		r.Result, err = p.dispatch(req)
		return err
	})
	if r.Failure != nil {
		r.Result = nil
	}
	r.Calls = p.bridge.script.takeNewCalls()
	r.Messages = p.bridge.engine.takeMessages()
	return r
}

func (p *probe) dispatch(req request) (any, error) {
	switch req.Op {
	case opBuild:
		return p.bridge.build(req.Schema)
	case opListen:
		return p.batch.listen()
	case opServe:
		return p.batch.serve(req.Resources), nil
	case opCollect:
		return p.batch.collect(), nil
	default:
		return p.bridge.forward(req.Op, req.Request)
	}
}
