//go:build !no_framework

package provider

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"
)

// startDynamic serves the provider as it would to Terraform, and has the unmodified dynamic bridge attach to it.
func startDynamic(name Name, r *Served, b Bridging, log *UserLog) (built Bridged, err error) {
	if b.DynamicBridge == "" {
		return built, ErrTooOld
	}
	server := r.Fields.NewServer(name)
	server.Publish([]*Served{r})
	attachment, stopProvider, err := Listen(server)
	if err != nil {
		return built, err
	}
	// The provider is attached, so this host is never contacted.
	source := "example.invalid/local/" + string(name)
	f, err := launch(b.DynamicBridge, log.address, Object{source: attachment})
	built.Server, built.Close = f, func() { f.stop(); stopProvider() }
	if err == nil {
		err = f.learn(name, source, r.Role, b.Typed, &built)
	}
	if err != nil {
		built.Close()
		return Bridged{}, err
	}
	return built, nil
}

// forwarder passes Pulumi's calls on to a plugin in a process of its own.
type forwarder struct {
	pulumirpc.UnimplementedResourceProviderServer
	client pulumirpc.ResourceProviderClient
	// stop ends the process, and returns what it printed to standard error.
	stop func() string
}

func launch(binary, engine string, attachments Object) (f forwarder, err error) {
	f.stop = func() string { return "" }
	encoded, _ := json.Marshal(attachments) // It has only strings and numbers.
	var printed bytes.Buffer
	plugin := exec.Command(binary, engine)
	plugin.Env, plugin.Stderr = append(os.Environ(), "PULUMI_BRIDGE_REATTACH_PROVIDERS="+string(encoded)), &printed
	out, err := plugin.StdoutPipe()
	if err == nil {
		err = plugin.Start()
	}
	if err != nil {
		return f, err
	}
	port, err := bufio.NewReader(out).ReadString('\n')
	connection, _ := grpc.NewClient("127.0.0.1:"+strings.TrimSpace(port), grpc.WithTransportCredentials(insecure.NewCredentials()))
	var once sync.Once
	f.client, f.stop = pulumirpc.NewResourceProviderClient(connection), func() string {
		once.Do(func() { connection.Close(); plugin.Process.Kill(); plugin.Wait() })
		return printed.String()
	}
	return f, err
}

// learn tells the plugin which provider to bridge, and asks how it presents the fields.
func (f forwarder) learn(name Name, source string, role Role, typed bool, built *Bridged) error {
	ctx := context.Background()
	arguments := &pulumirpc.ParameterizeRequest_Args{Args: &pulumirpc.ParameterizeRequest_ParametersArgs{Args: []string{source}}}
	if _, err := forward(ctx, f, f.client.Parameterize, &pulumirpc.ParameterizeRequest{Parameters: arguments}); err != nil {
		return err
	}
	mapping, err := forward(ctx, f, f.client.GetMapping, &pulumirpc.GetMappingRequest{Key: "terraform"})
	var described tfbridge.MarshallableProviderInfo
	if err == nil {
		err = json.Unmarshal(mapping.Data, &described)
	}
	if err != nil {
		return err
	}
	info := described.Unmarshal()
	built.Schemas, built.Fields = schemasOf(name, role, info.P), info.Config
	if only := info.Resources[name.Type()]; only != nil {
		built.Fields = only.Fields
	}
	if typed {
		generated, err := forward(ctx, f, f.client.GetSchema, &pulumirpc.GetSchemaRequest{})
		built.PulumiSchema = []byte(generated.GetSchema())
		return err
	}
	return nil
}

// forward raises the plugin's panic again, as if it were linked in.
func forward[Request, Response any](
	ctx context.Context, f forwarder, method func(context.Context, Request, ...grpc.CallOption) (Response, error), request Request,
) (Response, error) {
	response, err := method(ctx, request)
	if status.Code(err) == codes.Unavailable {
		if _, cause, panicked := strings.Cut(f.stop(), "panic: "); panicked {
			message, _, _ := strings.Cut(cause, "\n")
			panic(message)
		}
		return response, fmt.Errorf("%w: %v", ErrPluginLost, err)
	}
	return response, err
}

func (f forwarder) Attach(ctx context.Context, req *pulumirpc.PluginAttach) (*emptypb.Empty, error) {
	return forward(ctx, f, f.client.Attach, req)
}

func (f forwarder) GetPluginInfo(ctx context.Context, req *emptypb.Empty) (*pulumirpc.PluginInfo, error) {
	return forward(ctx, f, f.client.GetPluginInfo, req)
}

func (f forwarder) CheckConfig(ctx context.Context, req *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	return forward(ctx, f, f.client.CheckConfig, req)
}

func (f forwarder) DiffConfig(ctx context.Context, req *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	return forward(ctx, f, f.client.DiffConfig, req)
}

func (f forwarder) Configure(ctx context.Context, req *pulumirpc.ConfigureRequest) (*pulumirpc.ConfigureResponse, error) {
	return forward(ctx, f, f.client.Configure, req)
}

func (f forwarder) Invoke(ctx context.Context, req *pulumirpc.InvokeRequest) (*pulumirpc.InvokeResponse, error) {
	return forward(ctx, f, f.client.Invoke, req)
}

func (f forwarder) Check(ctx context.Context, req *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	return forward(ctx, f, f.client.Check, req)
}

func (f forwarder) Diff(ctx context.Context, req *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	return forward(ctx, f, f.client.Diff, req)
}

func (f forwarder) Create(ctx context.Context, req *pulumirpc.CreateRequest) (*pulumirpc.CreateResponse, error) {
	return forward(ctx, f, f.client.Create, req)
}

func (f forwarder) Read(ctx context.Context, req *pulumirpc.ReadRequest) (*pulumirpc.ReadResponse, error) {
	return forward(ctx, f, f.client.Read, req)
}

func (f forwarder) Update(ctx context.Context, req *pulumirpc.UpdateRequest) (*pulumirpc.UpdateResponse, error) {
	return forward(ctx, f, f.client.Update, req)
}

func (f forwarder) Delete(ctx context.Context, req *pulumirpc.DeleteRequest) (*emptypb.Empty, error) {
	return forward(ctx, f, f.client.Delete, req)
}
