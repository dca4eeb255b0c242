package distributed

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"time"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/connectivity"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/status"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/distributed/internal/secure"
	"github.com/quolldf/quoll/distributed/internal/wire"
	"github.com/quolldf/quoll/internal/par"
)

// ErrUnreachable is matched by errors about a worker that does not answer or has another key.
var ErrUnreachable = errors.New("cannot reach worker")

// ErrLost is matched by errors about a frame that a live worker no longer holds its part of.
var ErrLost = errors.New("a partition is gone, because its worker restarted or lost its connection to the caller; send the frame to the cluster again")

var errClosed = errors.New("the cluster connection is closed")

// patience is how long the other end may stay silent: in connecting, before a ping, and after one.
const patience = 10 * time.Second

// peers holds one connection to each worker that a process has called.
type peers struct {
	credentials *secure.Credentials
	liveness    grpc.DialOption
	mu          sync.Mutex
	conns       map[string]*grpc.ClientConn // nil once closed
}

// How a connection finds that the other end is gone.
var (
	// byPings gives up on a process that has stalled.
	byPings = grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: patience, Timeout: patience})
	// byTCP waits for it, as long as its machine answers Go's default TCP keep-alives.
	byTCP = grpc.WithContextDialer(func(ctx context.Context, address string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "tcp", address)
	})
)

func newPeers(c *secure.Credentials, liveness grpc.DialOption) *peers {
	return &peers{credentials: c, liveness: liveness, conns: map[string]*grpc.ClientConn{}}
}

func (p *peers) conn(address string) (_ *grpc.ClientConn, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.conns == nil {
		return nil, errClosed
	}
	if p.conns[address] != nil {
		return p.conns[address], nil
	}
	conn, err := grpc.NewClient("passthrough:///"+address,
		grpc.WithTransportCredentials(credentials.NewTLS(p.credentials.TLS())), grpc.WithNoProxy(),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(wire.LargestBatch)),
		p.liveness,
		grpc.WithConnectParams(grpc.ConnectParams{
			MinConnectTimeout: patience,
			Backoff:           backoff.Config{BaseDelay: 100 * time.Millisecond, Multiplier: 2, MaxDelay: time.Second},
		}))
	if err == nil {
		p.conns[address] = conn
	}
	return conn, err
}

// use calls do with a worker's client, and turns what goes wrong into an error that names the worker and the cause.
func (p *peers) use(ctx context.Context, address string, do func(flight.FlightServiceClient) error) (err error) {
	defer par.Recover(&err)
	conn, err := p.conn(address)
	if err != nil {
		return err
	}
	var remote interface{ GRPCStatus() *status.Status }
	err = do(flight.NewFlightServiceClient(conn))
	switch deadline, limited := ctx.Deadline(); {
	case err == nil:
		return nil
	case conn.GetState() == connectivity.Shutdown:
		return errClosed
	case ctx.Err() != nil:
		return ctx.Err()
	case limited && !time.Now().Before(deadline): // the worker's timer may fire before ours
		return context.DeadlineExceeded
	case !errors.As(err, &remote):
		return fmt.Errorf("worker %s: %w", address, err)
	case remote.GRPCStatus().Code() == codes.Unknown:
		return fmt.Errorf("worker %s: %s", address, remote.GRPCStatus().Message())
	case remote.GRPCStatus().Code() == codes.Aborted: // it could not reach another
		return fmt.Errorf("worker %s: %w%s", address, ErrUnreachable, remote.GRPCStatus().Message())
	case remote.GRPCStatus().Code() == codes.NotFound:
		return fmt.Errorf("worker %s: %w", address, ErrLost)
	case secure.WrongKey(err):
		return fmt.Errorf("%w %s: it has another cluster key", ErrUnreachable, address)
	}
	return fmt.Errorf("%w %s: %s", ErrUnreachable, address, remote.GRPCStatus().Message())
}

// start begins an action and returns its first reply, and a function that waits for its end.
func start[Reply, Request any](ctx context.Context, p *peers, address, action string, request Request) (reply Reply, wait func(), _ error) {
	body, err := wire.Encode(request)
	if err != nil {
		return reply, nil, err
	}
	err = p.use(ctx, address, func(client flight.FlightServiceClient) error {
		stream, err := client.DoAction(ctx, &flight.Action{Type: action, Body: body})
		if err != nil {
			return err
		}
		result, err := stream.Recv()
		if err == nil {
			reply, err = wire.Decode[Reply](result.Body)
		}
		wait = func() { _, _ = stream.Recv() } // nothing follows the reply
		return err
	})
	return reply, wait, err
}

// call runs an action.
func call[Reply, Request any](ctx context.Context, p *peers, address, action string, request Request) (Reply, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	reply, _, err := start[Reply](ctx, p, address, action, request)
	return reply, err
}

// get fetches a part from its worker.
func (p *peers) get(ctx context.Context, part wire.Part) (t *column.Table, _ error) {
	ticket, err := wire.Encode(part)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	err = p.use(ctx, part.Worker, func(client flight.FlightServiceClient) error {
		stream, err := client.DoGet(ctx, &flight.Ticket{Ticket: ticket})
		if err == nil {
			_, t, err = wire.Receive(ctx, stream)
		}
		return err
	})
	return t, err
}

// put stores t as a part on its worker.
func (p *peers) put(ctx context.Context, part wire.Part, t *column.Table) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	return p.use(ctx, part.Worker, func(client flight.FlightServiceClient) error {
		stream, err := client.DoPut(ctx)
		if err != nil {
			return err
		}
		// When the worker ends the call, sending gives EOF and receiving gives the cause.
		if err := errors.Join(wire.Send(stream, part.Key, t), stream.CloseSend()); err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		_, err = stream.Recv()
		return err
	})
}

func (p *peers) close() (err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, conn := range p.conns {
		err = errors.Join(err, conn.Close())
	}
	p.conns = nil
	return err
}
