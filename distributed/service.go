package distributed

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"google.golang.org/grpc"
	"google.golang.org/grpc/status"

	"github.com/quolldf/quoll/distributed/internal/wire"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/storage"
)

// service is a worker's Flight server.
type service struct {
	flight.BaseFlightServer
	worker *Worker
}

// guard keeps a worker alive through a panic, and gives the errors that callers match a code each.
func guard(server any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, handler grpc.StreamHandler) (err error) {
	defer par.Recover(&err)
	if err = handler(server, stream); err == nil {
		return nil
	}
	for code, kind := range coded {
		if errors.Is(err, kind) {
			return status.Error(code, err.Error())
		}
	}
	return err
}

func (s *service) DoAction(action *flight.Action, stream flight.FlightService_DoActionServer) error {
	w, ctx := s.worker, stream.Context()
	switch action.Type {
	case wire.Open:
		return w.lease(action, stream)
	case wire.Run:
		return answer(action, stream, func(task wire.Task) ([]wire.Size, error) { return w.run(ctx, task) })
	case wire.Drop:
		return obey(action, stream, func(spent wire.Spent) error {
			w.store.drop(spent.Keys)
			w.activity.end(spent.Queries...)
			w.store.end(func(id string, _ *session) bool { return id == spent.Session })
			w.noteGarbage()
			return nil
		})
	case wire.Attach:
		return obey(action, stream, func(source wire.Source) error {
			err := w.attach(ctx, source)
			if err != nil && ctx.Err() == nil {
				w.logger.Info("the caller must send files that this worker cannot read", "files", storage.Shown(source.Pattern), "cause", err)
			}
			return err
		})
	case wire.List:
		return answer(action, stream, func(pattern string) ([]wire.Stamp, error) { return w.list(ctx, pattern) })
	case wire.Read:
		return answer(action, stream, func(r wire.Range) ([]byte, error) { return w.read(ctx, r) })
	case wire.Append:
		return obey(action, stream, func(b wire.Bytes) error { return w.append(ctx, b) })
	case wire.Commit:
		return obey(action, stream, w.commit)
	case wire.Sweep:
		return obey(action, stream, w.sweep)
	case wire.Status:
		return answer(action, stream, func(wire.Nothing) (WorkerStatus, error) { return w.Status(), nil })
	}
	return fmt.Errorf("there is no action %q", action.Type)
}

// lease holds a caller's session open, and beats until the call ends.
func (w *Worker) lease(action *flight.Action, stream flight.FlightService_DoActionServer) error {
	session, err := wire.Decode[wire.Session](action.Body)
	if err != nil {
		return err
	} else if session.Version != wire.Version {
		return fmt.Errorf("it speaks protocol %d and the caller %d; run one version of Quoll on both", wire.Version, session.Version)
	}
	beat := wire.Beat{Session: w.store.open(session.ID), Address: w.Addr(), Memory: w.memory, Functions: w.functions.Signatures()}
	defer w.store.leave(beat.Session, w.peers.patience*3/2)
	for ; err == nil && w.store.has(beat.Session); beat.Functions = nil {
		beat.Members, beat.Draining = w.node.Members(), w.draining.Load()
		if err = send(stream, beat); err == nil {
			err = sleep(stream.Context(), beatEvery)
		}
	}
	return cmp.Or(err, errAbsent)
}

func obey[Request any](action *flight.Action, stream flight.FlightService_DoActionServer, do func(Request) error) error {
	return answer(action, stream, func(request Request) (wire.Nothing, error) { return wire.Nothing{}, do(request) })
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
	return send(stream, reply)
}

func send[Reply any](stream flight.FlightService_DoActionServer, reply Reply) error {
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
	t, err := s.worker.store.get(stream.Context(), part)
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
		err = s.worker.store.put(stream.Context(), key, &item{Size: wire.SizeOf(t), table: t})
	}
	if err != nil {
		return err
	}
	return stream.Send(&flight.PutResult{})
}
