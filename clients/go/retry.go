package main

import (
	"context"
	"math/rand/v2"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
)

const (
	retryFor     = 30 * time.Second
	firstPause   = 50 * time.Millisecond
	longestPause = time.Second
)

// patience makes pauses that grow, until the context's deadline, or else for retryFor from the
// first of them. Its zero value is a fresh one.
type patience struct {
	end  time.Time
	next time.Duration
}

// pause sleeps before another attempt, or returns false if there is no time for one.
func (p *patience) pause(ctx context.Context) bool {
	if p.end.IsZero() {
		p.end, p.next = time.Now().Add(retryFor), firstPause
		if deadline, ok := ctx.Deadline(); ok {
			p.end = deadline
		}
	}
	// Jitter keeps clients that were refused together from returning together.
	pause := p.next/2 + rand.N(p.next/2)
	if pause >= time.Until(p.end) {
		return false
	}
	p.next = min(2*p.next, longestPause)
	select {
	case <-time.After(pause):
		return true
	case <-ctx.Done():
		return false
	}
}

func isBusy(trailer metadata.MD) bool {
	reason := trailer.Get("hanabi-reason")
	return len(reason) > 0 && (reason[0] == "SERVER_BUSY" || reason[0] == "RATE_LIMITED")
}

// busyError is the refusal of a busy server, whose status alone does not tell it from lasting ones.
type busyError struct{ error }

func (e busyError) Unwrap() error { return e.error }

// explained marks the error of a call by its trailer.
func explained(err error, trailer metadata.MD) error {
	if err != nil && isBusy(trailer) {
		return busyError{err}
	}
	return err
}

// mayPass tells whether a stream that ended so is worth opening again.
func mayPass(err error) bool {
	_, busy := err.(busyError)
	return busy || status.Code(err) == codes.Unavailable
}

// retryWhenBusy repeats a unary call that a busy server refused.
func retryWhenBusy(
	ctx context.Context, method string, request, reply any,
	conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption,
) error {
	var waiting patience
	for {
		var trailer metadata.MD
		err := invoke(ctx, method, request, reply, conn, append(options, grpc.Trailer(&trailer))...)
		if err == nil || !isBusy(trailer) || !waiting.pause(ctx) {
			return explained(err, trailer)
		}
	}
}
