package provider

import (
	"context"
	"net"
	"sync"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"
)

// UserLog collects what the bridge would show a user. Without an engine to log to, the bridge
// drops warnings and hides a panic's message behind a nil dereference.
type UserLog struct {
	pulumirpc.UnimplementedEngineServer
	host    *HostClient
	address string

	mu       sync.Mutex
	messages []string
}

// Connect starts a stub of the engine on loopback, on first use.
func (l *UserLog) Connect() (*HostClient, error) {
	if l.host != nil {
		return l.host, nil
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	// Nearly every call logs. Fixed windows spare the pings that measure bandwidth, and a standing
	// worker spares a new stack for each message.
	const window = 1 << 20
	server := grpc.NewServer(grpc.InitialWindowSize(window), grpc.InitialConnWindowSize(window), grpc.NumStreamWorkers(1))
	pulumirpc.RegisterEngineServer(server, l)
	go server.Serve(listener)

	l.address = listener.Addr().String()
	l.host, err = newHostClient(l.address)
	return l.host, err
}

func (l *UserLog) Log(_ context.Context, req *pulumirpc.LogRequest) (*emptypb.Empty, error) {
	if req.Severity != pulumirpc.LogSeverity_DEBUG {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.messages = append(l.messages, req.Message)
	}
	return &emptypb.Empty{}, nil
}

func (l *UserLog) TakeMessages() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	messages := l.messages
	l.messages = nil
	return messages
}
