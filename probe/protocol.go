package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	jsoniter "github.com/json-iterator/go"
)

type op string

const (
	// Bridges a provider, for all the calls that follow.
	opBuild op = "build"

	// Pulumi's calls.
	opCheck  op = "check"
	opDiff   op = "diff"
	opCreate op = "create"
	opUpdate op = "update"
	opRead   op = "read"
	opDelete op = "delete"

	// One step of many cases, under OpenTofu.
	opListen  op = "listen"
	opServe   op = "serve"
	opCollect op = "collect"
)

type request struct {
	Op        op
	Schema    json.RawMessage // build
	Writes    writes          // the first of Pulumi's calls in a step, and no other
	Request   pulumiRequest   // Pulumi's calls
	Resources []resourceSpec  // serve
}

// readRequest goes through a line once, with the JSON library that the bridge links anyway.
func readRequest(line []byte) (req request, err error) {
	in := jsoniter.ParseBytes(jsoniter.ConfigDefault, line)
	in.ReadMapCB(func(in *jsoniter.Iterator, key string) bool {
		switch key {
		case "op":
			req.Op = op(in.ReadString())
		case "schema":
			req.Schema = in.SkipAndReturnBytes()
		case "writes":
			err = decodeExact(in.SkipAndReturnBytes(), &req.Writes)
		case "request":
			req.Request = readFields(in)
		case "resources":
			err = decodeExact(in.SkipAndReturnBytes(), &req.Resources)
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

type reply struct {
	Result  any      `json:"result,omitempty"`
	Failure *failure `json:"failure,omitempty"`
	// What the bridged provider was asked, and what the bridge logged, since the last reply.
	Calls    []call   `json:"calls,omitempty"`
	Messages []string `json:"messages,omitempty"`
}

// write sends the reply as one line. A result that is JSON already is not scanned again.
func (r reply) write(out io.Writer) error {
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

type failureKind string

const (
	// The subject returned an error, or panicked.
	failureError failureKind = "error"
	failurePanic failureKind = "panic"
	// The SDK refuses the schema.
	failureInvalidSchema failureKind = "invalid_schema"
	// This release of the bridge, or its SDK, lacks something that the schema needs.
	failureUnsupported failureKind = "unsupported"
	// The probe itself could not do what was asked.
	failureProbe failureKind = "probe"
)

type failure struct {
	Kind failureKind `json:"kind"`
	Text string      `json:"text"`
	// Only a panic has one.
	Stack []frame `json:"stack,omitempty"`
}

func (f *failure) Error() string { return f.Text }

func fail(kind failureKind, format string, args ...any) *failure {
	return &failure{Kind: kind, Text: fmt.Sprintf(format, args...)}
}

// refuse abandons a schema from deep inside its builder. It must run under guard.
func refuse(kind failureKind, format string, args ...any) {
	panic(fail(kind, format, args...))
}

// guard runs f, and turns its error or panic into a failure.
func guard(f func() error) (result *failure) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *failure:
			result = cause
		default:
			result = fail(failurePanic, "%v", cause)
			result.Stack = panicStack()
		}
	}()
	if err := f(); err != nil && !errors.As(err, &result) {
		return fail(failureError, "%v", err)
	}
	return result
}
