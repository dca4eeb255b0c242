package distributed

import (
	"errors"
	"fmt"
	"io/fs"

	"google.golang.org/grpc/codes"

	"github.com/quolldf/quoll/storage"
)

// ErrUnreachable is matched by errors about a worker that does not answer or has another key.
var ErrUnreachable = errors.New("cannot reach worker")

// ErrLost is matched by errors about rows that no worker holds any more, and that cannot be computed again.
var ErrLost = errors.New("rows are lost")

var (
	errClosed = errors.New("the cluster connection is closed")
	// errAbsent is a worker's answer about something that it does not keep.
	errAbsent = errors.New("it no longer has what the caller left with it")
	// errUnrepeatable makes a query start again.
	errUnrepeatable = fmt.Errorf("%w that might not come out the same a second time", ErrLost)
)

type unreachable struct {
	address, cause string
	// refused says that nothing listens there, so that waiting is of no use.
	refused bool
}

func (u unreachable) Error() string {
	return fmt.Sprintf("%v %s: %s", ErrUnreachable, u.address, u.cause)
}

func (unreachable) Unwrap() error { return ErrUnreachable }

// passing reports whether the same work may succeed if it is placed again.
func passing(err error) bool { return errors.Is(err, ErrUnreachable) || errors.Is(err, errAbsent) }

// coded are the errors that keep their identity between a worker and its caller.
var coded = map[codes.Code]error{
	codes.Aborted: ErrUnreachable, codes.DataLoss: errAbsent, codes.NotFound: fs.ErrNotExist,
	codes.PermissionDenied: fs.ErrPermission, codes.FailedPrecondition: storage.ErrChanged,
}

// relayed is a worker's error.
type relayed struct {
	message string
	kind    error
}

func (r relayed) Error() string { return r.message }
func (r relayed) Unwrap() error { return r.kind }
