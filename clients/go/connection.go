package main

import (
	"os"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"
)

// keepaliveTime is the silence before a ping, and the wait for its answer.
const keepaliveTime = 10 * time.Second

// dial takes host:port or a URL, and uses TLS for https.
func dial(server string) (conn *grpc.ClientConn, err error) {
	target, secure := strings.CutPrefix(strings.TrimSuffix(server, "/"), "https://")
	transport := insecure.NewCredentials()
	if authority := os.Getenv("HANABI_TLS_CA"); secure && authority != "" {
		if transport, err = credentials.NewClientTLSFromFile(authority, ""); err != nil {
			return nil, err
		}
	} else if secure {
		transport = credentials.NewTLS(nil)
	}
	return grpc.NewClient(
		strings.TrimPrefix(target, "http://"),
		grpc.WithTransportCredentials(transport),
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: keepaliveTime, Timeout: keepaliveTime}),
		grpc.WithUnaryInterceptor(retryWhenBusy),
	)
}
