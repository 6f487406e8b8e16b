package repro

import (
	"bytes"
	"context"
	"encoding/json"
	"net"
	"reflect"
	"sync"
	"testing"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"
	pulumiprovider "github.com/pulumi/pulumi/sdk/v3/go/pulumi/provider"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"
)

const (
	providerName    = "repro"
	providerVersion = "1.0.0"
	resourceType    = "repro_resource"
	resourceToken   = "repro:index/resource:Resource"
	resourceID      = "id0"
)

// testProvider is one release of a provider with one resource. The resource echoes its plan and
// then applies the step's writes, and its upgraders pass the state through.
type testProvider interface {
	bridged(*script, *hostClient) (pulumirpc.ResourceProviderServer, tfbridge.ProviderInfo, error)
	// unbridged returns a server for protocol 5 or 6 of Terraform.
	unbridged(*script) any
}

type (
	hostClient = pulumiprovider.HostClient
	overrides  = map[string]*tfbridge.SchemaInfo
)

func providerInfo(p shim.Provider, fields overrides, accuratePreview bool) tfbridge.ProviderInfo {
	info := tfbridge.ProviderInfo{
		P:            p,
		Name:         providerName,
		Version:      providerVersion,
		MetadataInfo: tfbridge.NewProviderMetadata(nil),
		Resources:    map[string]*tfbridge.ResourceInfo{resourceType: {Tok: resourceToken, Fields: fields}},
	}
	setIfPresent(&info, "EnableAccurateBridgePreview", accuratePreview)
	setIfPresent(&info, "EnableAccuratePFBridgePreview", accuratePreview)
	return info
}

// setIfPresent sets a field that only some releases have.
func setIfPresent(structPointer any, name string, value any) {
	if field := reflect.ValueOf(structPointer).Elem().FieldByName(name); field.IsValid() {
		field.Set(reflect.ValueOf(value))
	}
}

// call names a function of the provider.
type call string

const (
	upgradeCall call = "state upgrader"
	readCall    call = "Read"
	planCall    call = "plan hook"
	createCall  call = "Create"
	updateCall  call = "Update"
	deleteCall  call = "Delete"
)

// argument names one of the raw values in a call.
type argument string

const (
	rawConfig argument = "raw config"
	rawPlan   argument = "raw plan"
	rawState  argument = "prior state"
)

// script tells the resource what to write in a step, and keeps its first call of each kind.
type script struct {
	writes object
	calls  sync.Map
}

func (s *script) record(kind call, config, plan, state any) {
	s.calls.LoadOrStore(kind, map[argument]any{rawConfig: config, rawPlan: plan, rawState: state})
}

func (s *script) recordUpgrade(stateJSON []byte) {
	var withNumbers func(any) any
	withNumbers = func(value any) any {
		if digits, ok := value.(json.Number); ok {
			return exact(parseNumber(string(digits)))
		}
		return mapChildren(value, withNumbers)
	}
	var state any
	decoder := json.NewDecoder(bytes.NewReader(stateJSON))
	decoder.UseNumber()
	// A state that is not JSON is recorded as null.
	_ = decoder.Decode(&state)
	s.record(upgradeCall, nil, nil, withNumbers(state))
}

// userLog collects what the bridge would show a user. With nothing to log to, the bridge drops
// warnings and hides a panic's message behind a nil dereference.
type userLog struct {
	pulumirpc.UnimplementedEngineServer
	mu       sync.Mutex
	messages []string
}

func (l *userLog) Log(_ context.Context, request *pulumirpc.LogRequest) (*emptypb.Empty, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if request.Severity != pulumirpc.LogSeverity_DEBUG {
		l.messages = append(l.messages, request.Message)
	}
	return &emptypb.Empty{}, nil
}

func (l *userLog) taken() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.messages
}

func startHost(t *testing.T) (*hostClient, *userLog) {
	log, server := &userLog{}, grpc.NewServer()
	pulumirpc.RegisterEngineServer(server, log)
	host, err := pulumiprovider.NewHostClient(listen(t, server).String())
	must(t, err)
	return host, log
}

// listen serves on loopback until the test ends.
func listen(t *testing.T, server *grpc.Server) *net.TCPAddr {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	go server.Serve(listener)
	t.Cleanup(server.Stop)
	return listener.Addr().(*net.TCPAddr)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
