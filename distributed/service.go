package distributed

import (
	"errors"
	"fmt"
	"strings"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/distributed/internal/wire"
	"github.com/quolldf/quoll/internal/par"
)

// service is a worker's Flight server.
type service struct {
	flight.BaseFlightServer
	worker *Worker
}

// guard keeps a worker alive through a panic, and gives the errors that callers match a code each.
func guard(server any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, handler grpc.StreamHandler) (err error) {
	defer par.Recover(&err)
	switch err = handler(server, stream); {
	case errors.Is(err, ErrUnreachable):
		return status.Error(codes.Aborted, strings.TrimPrefix(err.Error(), ErrUnreachable.Error()))
	case errors.Is(err, ErrLost):
		return status.Error(codes.NotFound, err.Error())
	}
	return err
}

func (s *service) DoAction(action *flight.Action, stream flight.FlightService_DoActionServer) error {
	w, ctx := s.worker, stream.Context()
	switch action.Type {
	case wire.Members:
		return answer(action, stream, func(wire.Nothing) ([]string, error) { return w.node.Members(), nil })
	case wire.Run:
		return answer(action, stream, func(task wire.Task) ([]wire.Size, error) { return w.run(ctx, task) })
	case wire.Drop:
		return answer(action, stream, func(keys []wire.Key) (wire.Nothing, error) {
			w.store.drop(keys)
			return wire.Nothing{}, nil
		})
	case wire.Open:
		var id string
		defer func() { w.store.end(id) }()
		err := answer(action, stream, func(session wire.Session) (wire.Nothing, error) {
			if session.Version != wire.Version {
				return wire.Nothing{}, fmt.Errorf("it speaks protocol %d and the caller %d; run one version of Quoll on both", wire.Version, session.Version)
			}
			id = session.ID
			w.store.open(id)
			return wire.Nothing{}, nil
		})
		if err == nil {
			<-ctx.Done()
		}
		return err
	}
	return fmt.Errorf("there is no action %q", action.Type)
}

func answer[Request, Reply any](action *flight.Action, stream flight.FlightService_DoActionServer, do func(Request) (Reply, error)) error {
	request, err := wire.Decode[Request](action.Body)
	if err != nil {
		return err
	}
	reply, err := do(request)
	if err != nil {
		return err
	}
	body, err := wire.Encode(reply)
	if err != nil {
		return err
	}
	return stream.Send(&flight.Result{Body: body})
}

func (s *service) DoGet(ticket *flight.Ticket, stream flight.FlightService_DoGetServer) error {
	part, err := wire.Decode[wire.Part](ticket.Ticket)
	if err != nil {
		return err
	}
	t, err := s.worker.store.get(part)
	if err != nil {
		return err
	}
	if part.Sample > 0 {
		t = sample(t.Select(part.Columns), part.Sample)
	}
	return wire.Send(stream, part.Key, t)
}

func (s *service) DoPut(stream flight.FlightService_DoPutServer) error {
	key, t, err := wire.Receive(stream.Context(), stream)
	if err == nil {
		err = s.worker.store.put(stream.Context(), key, []*column.Table{t})
	}
	if err != nil {
		return err
	}
	return stream.Send(&flight.PutResult{})
}
