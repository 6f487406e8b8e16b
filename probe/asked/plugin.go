// Package asked puts questions to a real Terraform provider's binary. It only ever reads the schema, validates and
// plans: the provider is never configured, so it has no way to reach its cloud.
package asked

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

// Without this, a provider only says that it is a plugin.
const cookie = "TF_PLUGIN_MAGIC_COOKIE=d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2"

// method has a call's names in protocols 5 and 6.
type method struct{ five, fiveMessages, six string }

var (
	getSchema = method{"GetSchema", "GetProviderSchema", "GetProviderSchema"}
	validate  = method{"ValidateResourceTypeConfig", "ValidateResourceTypeConfig", "ValidateResourceConfig"}
	plan      = method{"PlanResourceChange", "PlanResourceChange", "PlanResourceChange"}
)

type plugin struct {
	process    *exec.Cmd
	connection *grpc.ClientConn
	protocol   string
}

func launch(command []string) (*plugin, error) {
	p := &plugin{process: exec.Command(command[0], command[1:]...)}
	p.process.Env = append(os.Environ(), cookie, "PLUGIN_PROTOCOL_VERSIONS=5,6")
	out, err := p.process.StdoutPipe()
	if err == nil {
		err = p.process.Start()
	}
	if err != nil {
		return nil, err
	}
	// Such as "1|5|unix|/tmp/plugin1|grpc|".
	line, _ := bufio.NewReader(out).ReadString('\n')
	go io.Copy(io.Discard, out)
	handshake := strings.Split(strings.TrimSpace(line), "|")
	if len(handshake) < 5 || handshake[4] != "grpc" {
		p.stop()
		return nil, fmt.Errorf("it does not answer as a Terraform provider does: it printed %.100q", line)
	}
	target := handshake[3]
	if p.protocol = handshake[1]; handshake[2] == "unix" {
		target = "unix:" + target
	}
	unlimited := grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32))
	if p.connection, err = grpc.Dial(target, grpc.WithTransportCredentials(insecure.NewCredentials()), unlimited); err != nil {
		p.stop()
		return nil, err
	}
	return p, nil
}

func (p *plugin) stop() {
	if p.connection != nil {
		p.connection.Close()
	}
	p.process.Process.Kill()
	p.process.Wait()
}

// call goes by way of JSON, since the SDK keeps the protocol's Go types to itself, and only registers them.
func (p *plugin) call(m method, request, response any) error {
	name, messages := m.five, m.fiveMessages
	if p.protocol == "6" {
		name, messages = m.six, m.six
	}
	var pair [2]proto.Message
	for i, part := range []string{"Request", "Response"} {
		kind, err := protoregistry.GlobalTypes.FindMessageByName(protoreflect.FullName("tfplugin" + p.protocol + "." + messages + "." + part))
		if err != nil {
			return fmt.Errorf("protocol %s: %w", p.protocol, err)
		}
		pair[i] = kind.New().Interface()
	}
	encoded, err := json.Marshal(request)
	if err == nil {
		err = protojson.UnmarshalOptions{DiscardUnknown: true}.Unmarshal(encoded, pair[0])
	}
	if err == nil {
		err = p.connection.Invoke(context.Background(), "/tfplugin"+p.protocol+".Provider/"+name, pair[0], pair[1])
	}
	if err == nil {
		encoded, err = protojson.MarshalOptions{UseProtoNames: true}.Marshal(pair[1])
	}
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, response)
}
