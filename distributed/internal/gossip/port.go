package gossip

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/hashicorp/go-sockaddr"
	"github.com/hashicorp/memberlist"

	"github.com/quolldf/quoll/distributed/internal/secure"
)

// The protocols that share a port's TLS.
const (
	gossipProtocol = "quoll-gossip"
	grpcProtocol   = "h2"
)

const (
	handshakeTimeout = 10 * time.Second
	// retryDelay spaces out attempts after a passing failure, such as having no file descriptor left.
	retryDelay = 50 * time.Millisecond
)

// port is a worker's one address. It is memberlist's Transport, and a listener for the
// gRPC connections that arrive there. No byte of a stream is read before its sender has proved the key.
type port struct {
	tcp         net.Listener
	udp         net.PacketConn
	credentials *secure.Credentials
	advertised  string

	packets        chan *memberlist.Packet
	streams, calls chan net.Conn
	closed         context.Context
	close          context.CancelFunc
	running        sync.WaitGroup
}

func listen(address string, credentials *secure.Credentials) (*port, error) {
	p := &port{credentials: credentials, packets: make(chan *memberlist.Packet), streams: make(chan net.Conn), calls: make(chan net.Conn)}
	// A port that the system picks for TCP may be taken for UDP.
	for attempts := 10; p.udp == nil; attempts-- {
		var err error
		if p.tcp, err = net.Listen("tcp", address); err != nil {
			return nil, err
		}
		if p.udp, err = net.ListenPacket("udp", p.tcp.Addr().String()); err != nil {
			if err = errors.Join(err, p.tcp.Close()); attempts == 0 {
				return nil, err
			}
		}
	}
	p.closed, p.close = context.WithCancel(context.Background())
	p.running.Go(p.acceptStreams)
	p.running.Go(p.readPackets)
	return p, nil
}

func (p *port) acceptStreams() {
	config := p.credentials.TLS(grpcProtocol, gossipProtocol)
	for p.closed.Err() == nil {
		if conn, err := p.tcp.Accept(); err == nil {
			p.running.Go(func() { p.route(tls.Server(conn, config)) })
		} else if !errors.Is(err, net.ErrClosed) {
			time.Sleep(retryDelay)
		}
	}
}

func (p *port) route(conn *tls.Conn) {
	ctx, cancel := context.WithTimeout(p.closed, handshakeTimeout)
	defer cancel()
	if conn.HandshakeContext(ctx) == nil {
		to := p.streams
		if conn.ConnectionState().NegotiatedProtocol == grpcProtocol {
			to = p.calls
		}
		select {
		case to <- conn:
			return
		case <-ctx.Done():
		}
	}
	_ = conn.Close() // a stranger is owed no report
}

// readPackets passes on datagrams, which memberlist decrypts or drops.
func (p *port) readPackets() {
	for buffer := make([]byte, 1<<16); p.closed.Err() == nil; {
		n, from, err := p.udp.ReadFrom(buffer)
		if err != nil || n == 0 {
			continue
		}
		select {
		case p.packets <- &memberlist.Packet{Buf: append([]byte(nil), buffer[:n]...), From: from, Timestamp: time.Now()}:
		case <-p.closed.Done():
		}
	}
}

// FinalAdvertiseAddr gives a worker that listens on all interfaces its private address.
func (p *port) FinalAdvertiseAddr(string, int) (net.IP, int, error) {
	bound := p.tcp.Addr().(*net.TCPAddr)
	if p.advertised != "" {
		var err error
		if bound, err = net.ResolveTCPAddr("tcp", p.advertised); err != nil || bound.IP == nil || bound.Port == 0 {
			return nil, 0, fmt.Errorf("cannot advertise %q: want HOST:PORT", p.advertised)
		}
	}
	if !bound.IP.IsUnspecified() {
		return bound.IP, bound.Port, nil
	}
	private, err := sockaddr.GetPrivateIP()
	if err != nil || private == "" {
		return nil, 0, errors.Join(errors.New("this machine has no private address; listen on the one that the other workers reach"), err)
	}
	return net.ParseIP(private), bound.Port, nil
}

func (p *port) WriteTo(b []byte, address string) (time.Time, error) {
	to, err := net.ResolveUDPAddr("udp", address)
	if err == nil {
		_, err = p.udp.WriteTo(b, to)
	}
	return time.Now(), err
}

func (p *port) DialTimeout(address string, timeout time.Duration) (net.Conn, error) {
	dialer := tls.Dialer{NetDialer: &net.Dialer{Timeout: timeout}, Config: p.credentials.TLS(gossipProtocol)}
	return dialer.DialContext(p.closed, "tcp", address)
}

func (p *port) PacketCh() <-chan *memberlist.Packet { return p.packets }
func (p *port) StreamCh() <-chan net.Conn           { return p.streams }
func (p *port) Addr() net.Addr                      { return p.tcp.Addr() }

func (p *port) Accept() (net.Conn, error) {
	select {
	case conn := <-p.calls:
		return conn, nil
	case <-p.closed.Done():
		return nil, net.ErrClosed
	}
}

func (p *port) Shutdown() error { return p.Close() }

// Close may be called by both gRPC and memberlist.
func (p *port) Close() error {
	p.close()
	err := errors.Join(p.tcp.Close(), p.udp.Close())
	if p.running.Wait(); errors.Is(err, net.ErrClosed) {
		return nil
	}
	return err
}
