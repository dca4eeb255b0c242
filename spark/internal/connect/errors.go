package connect

import (
	"fmt"
	"strings"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// Error is a failure that Spark reports.
type Error struct {
	// Class is Spark's name for it, such as TABLE_OR_VIEW_NOT_FOUND. It and SQLState may be empty.
	Class, SQLState string
	// Message is all that Spark says, which may quote the query and its plan.
	Message string
}

// Error returns the start of the message, with the class.
func (e *Error) Error() string {
	text := e.Message
	for _, appendix := range []string{" SQLSTATE: ", "\n== ", ";\n", "\n\tat ", "\n\n"} {
		text, _, _ = strings.Cut(text, appendix)
	}
	if text = strings.TrimSpace(text); e.Class != "" && !strings.Contains(text, e.Class) {
		text = "[" + e.Class + "] " + text
	}
	return "Spark failed: " + text
}

// reported returns the failure in a gRPC error, or nil if it is not Spark's.
func reported(err error) *Error {
	s := status.Convert(err)
	for _, detail := range s.Details() {
		if info, ok := detail.(*errdetails.ErrorInfo); ok {
			return &Error{info.GetMetadata()["errorClass"], info.GetMetadata()["sqlState"], s.Message()}
		}
	}
	return nil
}

func hasClass(err error, class string) bool {
	return err != nil && strings.Contains(status.Convert(err).Message(), class)
}

// broke reports whether err is the loss of a stream, which leaves its operation running.
func broke(err error) bool {
	code := status.Code(err)
	return reported(err) == nil && (code == codes.Unavailable || code == codes.Internal || code == codes.Canceled) || hasClass(err, "INVALID_CURSOR.DISCONNECTED")
}

func (c *Client) explained(err error) error {
	failure := reported(err)
	switch code, text := status.Code(err), status.Convert(err).Message(); {
	case err == nil:
		return nil
	case c.closed.Err() != nil:
		return fmt.Errorf("the session with Spark at %s is closed", c.address)
	case strings.Contains(text, "stopped SparkContext") || strings.Contains(text, "SparkContext was shut down") || strings.Contains(text, "SparkContext has been shutdown"):
		return fmt.Errorf("the Spark server at %s was stopped during the query", c.address)
	case failure != nil && strings.HasPrefix(failure.Class, "INVALID_HANDLE.SESSION"):
		return fmt.Errorf("the session with Spark at %s is gone, as after a restart; connect again: %w", c.address, failure)
	case failure != nil:
		return failure
	case code == codes.Unauthenticated || code == codes.PermissionDenied:
		return fmt.Errorf("the server at %s refused the token: %s", c.address, text)
	case code == codes.Unimplemented:
		return fmt.Errorf("the server at %s is not Spark Connect 4 or later: %s", c.address, text)
	case code == codes.Unavailable:
		return fmt.Errorf("cannot reach Spark at %s: %s", c.address, text)
	default:
		return &Error{Message: text}
	}
}

func (c *Client) unreleased(err error) error {
	return fmt.Errorf("the server at %s did not release the session, and will when it expires: %s", c.address, status.Convert(err).Message())
}
