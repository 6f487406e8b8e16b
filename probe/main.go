// Probe builds Terraform providers from the schemas of bridgefuzz cases, and either bridges them and
// forwards Pulumi's calls, or serves them to OpenTofu or the Pulumi CLI. It judges nothing.
//
// It answers each line of JSON on standard input with one on standard output, until the input ends.
// With an argument it serves the real provider that it was linked with, as that provider's binary would.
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

	"bridgefuzz/probe/asked"
	"bridgefuzz/probe/batch"
	"bridgefuzz/probe/bridged"
	"bridgefuzz/probe/coverage"
	"bridgefuzz/probe/failure"
	"bridgefuzz/probe/linked"
	"bridgefuzz/probe/plugins"
	"bridgefuzz/probe/protocol"
)

func main() {
	if len(os.Args) > 1 {
		log.Fatal(linked.Serve(os.Args[1]))
	}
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
	defer p.asked.Close()
	for lines.Scan() {
		req, err := protocol.ReadRequest(lines.Bytes())
		if err != nil {
			return fmt.Errorf("reading a request: %w", err)
		}
		if err := p.answer(req).Write(out); err != nil {
			return fmt.Errorf("writing a reply: %w", err)
		}
	}
	return lines.Err()
}

type probe struct {
	bridge  bridged.Provider
	batch   batch.Batch
	plugins plugins.Plugins
	meter   coverage.Meter
	asked   asked.Provider
}

func (p *probe) answer(req protocol.Request) protocol.Reply {
	if req.Script != nil {
		p.bridge.BeginStep(*req.Script)
	}
	var r protocol.Reply
	r.Failure = failure.Guard(func() (err error) {
		r.Result, err = p.dispatch(req)
		return err
	})
	if r.Failure != nil {
		r.Result = nil
	}
	r.Calls, r.Messages = p.bridge.TakeNews()
	return r
}

func (p *probe) dispatch(req protocol.Request) (any, error) {
	switch req.Op {
	case protocol.OpBuild:
		return p.bridge.Build(req)
	case protocol.OpListen:
		return p.batch.Listen()
	case protocol.OpServe:
		return p.batch.Serve(req.Resources)
	case protocol.OpCollect:
		return p.batch.Collect(), nil
	case protocol.OpPlug:
		return p.plugins.Plug(req.Plugins), nil
	case protocol.OpCollectPlugins:
		return p.plugins.Collect(), nil
	case protocol.OpOpen:
		if req.Binary == "" {
			return p.asked.Open(linked.Commands())
		}
		return p.asked.Open([][]string{{req.Binary}})
	case protocol.OpMapping:
		return linked.Mapping()
	case protocol.OpAsk:
		return p.asked.Ask(req.Question)
	case protocol.OpBlocks:
		return p.meter.Blocks()
	case protocol.OpReached:
		return p.meter.Take()
	default:
		return p.bridge.Forward(req.Op, req.Request)
	}
}
