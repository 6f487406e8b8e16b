// Package protocol reads and writes the lines of JSON that bridgefuzz and the probe exchange.
package protocol

import (
	"encoding/json"
	"fmt"
	"io"

	jsoniter "github.com/json-iterator/go"

	"bridgefuzz/probe/asked"
	"bridgefuzz/probe/failure"
	"bridgefuzz/probe/provider"
	"bridgefuzz/probe/spec"
)

type Op string

const (
	// Bridges a provider, for all the calls that follow.
	OpBuild Op = "build"

	// Pulumi's calls.
	OpCheck       Op = "check"
	OpDiff        Op = "diff"
	OpCreate      Op = "create"
	OpUpdate      Op = "update"
	OpRead        Op = "read"
	OpDelete      Op = "delete"
	OpInvoke      Op = "invoke"
	OpCheckConfig Op = "check_config"
	OpDiffConfig  Op = "diff_config"
	OpConfigure   Op = "configure"

	// One step of many cases, under OpenTofu.
	OpListen  Op = "listen"
	OpServe   Op = "serve"
	OpCollect Op = "collect"

	// One run of the Pulumi CLI, on many cases.
	OpPlug           Op = "plug"
	OpCollectPlugins Op = "collect_plugins"

	// A real provider: the schema of a binary or of the linked code, the latter's mapping, and a question for either.
	OpOpen    Op = "open"
	OpMapping Op = "mapping"
	OpAsk     Op = "ask"

	// What there is to reach in a probe that counts its coverage, and what has been reached since the last asking.
	OpBlocks  Op = "blocks"
	OpReached Op = "reached"
)

type Request struct {
	Op            Op
	Schema        json.RawMessage  // build
	Role          provider.Role    // build
	DynamicBridge string           // build
	Script        *provider.Orders // the first of Pulumi's calls in a step, and no other
	Request       PulumiRequest    // Pulumi's calls
	Resources     []Resource       // serve
	Plugins       []Plugin         // plug
	Binary        string           // open
	Question      asked.Question   // ask
}

// Resource is one case's part in a run of Terraform.
type Resource struct {
	Type   string          `json:"type"`
	Schema spec.Schema     `json:"schema"`
	Role   provider.Role   `json:"role"`
	Script provider.Orders `json:"script"`
	Import bool            `json:"import"`
}

// Plugin is one case's part in a run of the Pulumi CLI.
type Plugin struct {
	Name          provider.Name   `json:"name"`
	Schema        json.RawMessage `json:"schema"`
	Role          provider.Role   `json:"role"`
	Script        provider.Orders `json:"script"`
	DynamicBridge string          `json:"dynamic_bridge"`
}

// ReadRequest goes through a line once, with the JSON library that the bridge links anyway.
func ReadRequest(line []byte) (req Request, err error) {
	in := jsoniter.ParseBytes(jsoniter.ConfigDefault, line)
	in.ReadMapCB(func(in *jsoniter.Iterator, key string) bool {
		switch key {
		case "op":
			req.Op = Op(in.ReadString())
		case "schema":
			req.Schema = in.SkipAndReturnBytes()
		case "role":
			req.Role = provider.Role(in.ReadString())
		case "dynamic_bridge":
			req.DynamicBridge = in.ReadString()
		case "script":
			err = provider.DecodeExact(in.SkipAndReturnBytes(), &req.Script)
		case "request":
			req.Request = readFields(in)
		case "resources":
			err = provider.DecodeExact(in.SkipAndReturnBytes(), &req.Resources)
		case "plugins":
			err = provider.DecodeExact(in.SkipAndReturnBytes(), &req.Plugins)
		case "binary":
			req.Binary = in.ReadString()
		case "question":
			err = provider.DecodeExact(in.SkipAndReturnBytes(), &req.Question)
		default:
			err = fmt.Errorf("a request has no %q", key)
		}
		return err == nil
	})
	if err == nil {
		err = in.Error
	}
	return req, err
}

type Reply struct {
	Result  any              `json:"result,omitempty"`
	Failure *failure.Failure `json:"failure,omitempty"`
	// What the bridged provider was asked, and what the bridge logged, since the last reply.
	Calls    []provider.Call `json:"calls,omitempty"`
	Messages []string        `json:"messages,omitempty"`
}

// Write sends the reply as one line. A result that is JSON already is not scanned again.
func (r Reply) Write(out io.Writer) error {
	result, ok := r.Result.(json.RawMessage)
	if !ok {
		return json.NewEncoder(out).Encode(r)
	}
	r.Result = nil
	line, err := json.Marshal(r)
	if err != nil {
		return err
	}
	if line = line[:len(line)-1]; len(line) > 1 {
		line = append(line, ',')
	}
	_, err = out.Write(append(append(append(line, `"result":`...), result...), "}\n"...))
	return err
}
