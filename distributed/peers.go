package distributed

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/status"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/distributed/internal/secure"
	"github.com/quolldf/quoll/distributed/internal/wire"
	"github.com/quolldf/quoll/internal/par"
)

// peers holds one connection to each worker that a process has called.
type peers struct {
	credentials *secure.Credentials
	patience    time.Duration
	// received counts the bytes from all connections.
	received atomic.Int64
	mu       sync.Mutex
	conns    map[string]*peer // nil once closed
}

func newPeers(c *secure.Credentials, patience time.Duration) *peers {
	return &peers{credentials: c, patience: patience, conns: map[string]*peer{}}
}

type peer struct {
	*grpc.ClientConn
	bytes           atomic.Int64
	silent, refused atomic.Bool
}

// listening notes every byte that comes, since one message may take longer than our patience.
type listening struct {
	net.Conn
	peer  *peer
	total *atomic.Int64
}

func (l listening) Read(b []byte) (int, error) {
	n, err := l.Conn.Read(b)
	l.peer.bytes.Add(int64(n))
	l.total.Add(int64(n))
	return n, err
}

// Fixed windows spare the pings by which gRPC would size them, and keep a fast link full.
const streamWindow, connectionWindow, socketBuffer = 4 << 20, 16 << 20, 256 << 10

func (p *peers) conn(address string) (_ *peer, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.conns == nil {
		return nil, errClosed
	}
	if p.conns[address] != nil {
		return p.conns[address], nil
	}
	conn := new(peer)
	conn.ClientConn, err = grpc.NewClient("passthrough:///"+address,
		grpc.WithTransportCredentials(credentials.NewTLS(p.credentials.TLS())),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(wire.LargestBatch)),
		grpc.WithStaticStreamWindowSize(streamWindow), grpc.WithStaticConnWindowSize(connectionWindow), grpc.WithWriteBufferSize(socketBuffer),
		grpc.WithContextDialer(func(ctx context.Context, address string) (net.Conn, error) {
			tcp, err := new(net.Dialer).DialContext(ctx, "tcp", address)
			if conn.refused.Store(errors.Is(err, syscall.ECONNREFUSED)); err != nil {
				return nil, err
			}
			return listening{tcp, conn, &p.received}, nil
		}))
	if err == nil {
		p.conns[address] = conn
	}
	return conn, err
}

// hangUp ends all calls on a connection. The next call dials again.
func (p *peers) hangUp(address string, conn *peer) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.conns[address] == conn {
		delete(p.conns, address)
		_ = conn.Close() // it fails only if it is closed
	}
}

// watch hangs up if no byte comes for as long as our patience, until ctx ends.
// It counts ticks, so that a pause of this process is not held against the other.
func (p *peers) watch(ctx context.Context, address string, conn *peer) {
	const ticks = 4
	ticker := time.NewTicker(p.patience / ticks)
	defer ticker.Stop()
	for quiet, before := 0, conn.bytes.Load(); quiet < ticks; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if quiet++; conn.bytes.Load() != before {
			quiet, before = 0, conn.bytes.Load()
		}
	}
	conn.silent.Store(true)
	p.hangUp(address, conn)
}

// pace says whether a call's replies come steadily, so that silence is a fault.
// A caller's other calls share their connection with the steady beats of its lease.
type pace bool

const steady, unhurried pace = true, false

// use calls do with a worker's client, and turns what goes wrong into an error that names the worker and the cause.
func (p *peers) use(ctx context.Context, address string, pace pace, do func(context.Context, flight.FlightServiceClient) error) (err error) {
	defer par.Recover(&err)
	conn, err := p.conn(address)
	if err != nil {
		return err
	}
	during, cancel := context.WithCancel(ctx)
	defer cancel()
	if pace == steady {
		go p.watch(during, address, conn)
	}
	var remote interface{ GRPCStatus() *status.Status }
	err = do(during, flight.NewFlightServiceClient(conn))
	switch deadline, limited := ctx.Deadline(); {
	case err == nil:
		return nil
	case p.closed():
		return errClosed
	case ctx.Err() != nil:
		return ctx.Err()
	case limited && !time.Now().Before(deadline): // the worker's timer may fire before ours
		return context.DeadlineExceeded
	case !errors.As(err, &remote):
		return fmt.Errorf("worker %s: %w", address, err)
	}
	cause := remote.GRPCStatus().Message()
	switch code := remote.GRPCStatus().Code(); {
	case code != codes.Unavailable && code != codes.Canceled && code != codes.Internal:
		return fmt.Errorf("worker %s: %w", address, relayed{cause, coded[code]})
	case conn.silent.Load():
		cause = fmt.Sprint("it has been silent for ", p.patience)
	case conn.refused.Load():
		cause = "the connection is refused"
	case secure.WrongKey(err):
		cause = "it has another cluster key"
	}
	p.hangUp(address, conn)
	return unreachable{address, cause, conn.refused.Load()}
}

// replies runs an action and passes on each of its replies, until each returns false.
func replies[Reply, Request any](ctx context.Context, p *peers, address string, pace pace, action string, request Request, each func(Reply) bool) error {
	body, err := wire.Encode(request)
	if err != nil {
		return err
	}
	return p.use(ctx, address, pace, func(ctx context.Context, client flight.FlightServiceClient) error {
		stream, err := client.DoAction(ctx, &flight.Action{Type: action, Body: body})
		for more := true; err == nil && more; {
			var result *flight.Result
			if result, err = stream.Recv(); err == nil {
				var reply Reply
				reply, err = wire.Decode[Reply](result.Body)
				more = err == nil && each(reply)
			}
		}
		return err
	})
}

// call runs an action that has one reply.
func call[Reply, Request any](ctx context.Context, p *peers, address, action string, request Request) (reply Reply, _ error) {
	err := replies(ctx, p, address, unhurried, action, request, func(r Reply) bool { reply = r; return false })
	return reply, err
}

// get has receive read a part from its worker.
func (p *peers) get(ctx context.Context, part wire.Part, receive func(flight.DataStreamReader) error) error {
	ticket, err := wire.Encode(part)
	if err != nil {
		return err
	}
	return p.use(ctx, part.Worker, steady, func(ctx context.Context, client flight.FlightServiceClient) error {
		stream, err := client.DoGet(ctx, &flight.Ticket{Ticket: ticket})
		if err != nil {
			return err
		}
		return receive(stream)
	})
}

// put stores t on a worker.
func (p *peers) put(ctx context.Context, address string, key wire.Key, t *column.Table) error {
	return p.use(ctx, address, unhurried, func(ctx context.Context, client flight.FlightServiceClient) error {
		stream, err := client.DoPut(ctx)
		if err != nil {
			return err
		}
		// When the worker ends the call, sending gives EOF and receiving gives the cause.
		if err := errors.Join(wire.Send(stream, key, t), stream.CloseSend()); err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		_, err = stream.Recv()
		return err
	})
}

func (p *peers) closed() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.conns == nil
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
