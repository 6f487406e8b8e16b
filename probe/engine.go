package main

import (
	"context"
	"net"
	"sync"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"
)

// stubEngine collects what the bridge would show a user. Without an engine to log to, the bridge
// drops warnings and hides a panic's message behind a nil dereference.
type stubEngine struct {
	pulumirpc.UnimplementedEngineServer
	host *hostClient

	mu       sync.Mutex
	messages []string
}

// connect starts the engine on first use.
func (e *stubEngine) connect() (*hostClient, error) {
	if e.host != nil {
		return e.host, nil
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	// Nearly every call logs. Fixed windows spare the pings that measure bandwidth, and a standing
	// worker spares a new stack for each message.
	const window = 1 << 20
	server := grpc.NewServer(grpc.InitialWindowSize(window), grpc.InitialConnWindowSize(window), grpc.NumStreamWorkers(1))
	pulumirpc.RegisterEngineServer(server, e)
	go server.Serve(listener)

	e.host, err = newHostClient(listener.Addr().String())
	return e.host, err
}

func (e *stubEngine) Log(_ context.Context, req *pulumirpc.LogRequest) (*emptypb.Empty, error) {
	if req.Severity != pulumirpc.LogSeverity_DEBUG {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.messages = append(e.messages, req.Message)
	}
	return &emptypb.Empty{}, nil
}

func (e *stubEngine) takeMessages() []string {
	e.mu.Lock()
	defer e.mu.Unlock()
	messages := e.messages
	e.messages = nil
	return messages
}
