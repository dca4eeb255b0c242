// Package wire is what callers and workers say to each other: msgpack messages in Flight
// actions and tickets, and tables as Arrow Flight streams.
package wire

import (
	"bytes"
	"fmt"

	"github.com/vmihailenco/msgpack/v5"
)

// Version changes whenever a message or the meaning of a plan does.
const Version = 4

// The Flight actions, each with its request and reply.
const (
	// Open takes a Session and gives one Beat after another. The session lasts until it is dropped, or a while longer than the call.
	Open = "open"
	// Run takes a Task and gives the Size of each bucket.
	Run = "run"
	// Drop takes Spent and gives nothing.
	Drop = "drop"
	// Attach takes a Source and gives nothing.
	Attach = "attach"
	// List takes a pattern and gives Stamps. Read takes a Range and gives bytes.
	List, Read = "list", "read"
	// Append takes Bytes and gives nothing. Commit takes the Key of a draft and gives nothing.
	Append, Commit = "append", "commit"
	// Sweep takes the paths of files in one folder, and removes the drafts of them that are left. It gives nothing.
	Sweep = "sweep"
	// Status takes nothing and gives the worker's status.
	Status = "status"
)

// Nothing is an empty request or reply.
type Nothing struct{}

// Session asks for a lease on a worker: the one with this ID if it has not lapsed, or else a new one.
type Session struct {
	ID      string
	Version int
}

// Beat shows a caller that a worker lives.
type Beat struct {
	Session  string
	Address  string
	Members  []string
	Draining bool
	// Memory is the worker's limit in bytes.
	Memory int
	// Functions has the signature of each Go function, in the first beat of a call.
	Functions map[string]string
}

// Key names something that a worker keeps for a caller: a table, an open source or the draft of a file.
type Key struct {
	Session string
	ID      uint64
}

// Size is how much a table holds.
type Size struct{ Rows, Bytes int }

// Part is some rows of a table on one worker, and the ticket to get them.
type Part struct {
	Worker string
	Key    Key
	First  int
	Size
	// Sample, if positive, asks for only that many evenly spaced rows of only Columns.
	Sample  int
	Columns []int
}

// Query is what a worker shows of the work that it is given.
type Query struct{ ID, Plan, Error string }

// Spent is what a caller needs no longer, and the queries that have ended.
type Spent struct {
	Keys    []Key
	Queries []Query
	// Session, unless empty, ends with all that it holds.
	Session string
}

// Task runs a plan and keeps the rows under Output, as a table or, with Write, as the draft of a file.
type Task struct {
	Query  Query
	Plan   Plan
	Output Key
	Split  Split
	Write  *Write
}

// Split arranges a task's rows bucket after bucket, and otherwise keeps their order. The zero Split makes one bucket.
type Split struct {
	Buckets int
	// Keys are the columns to hash with Seed. With none, the last column is the bucket and is dropped.
	Keys []int
	Seed uint64
}

const largestMessage = 64 << 20

func checkSize(message []byte) error {
	if len(message) > largestMessage {
		return fmt.Errorf("a plan or other message of %d bytes is over the limit of %d", len(message), largestMessage)
	}
	return nil
}

// Encode returns a message as msgpack.
func Encode[T any](message T) ([]byte, error) {
	b, err := msgpack.Marshal(message)
	if err != nil {
		return nil, err
	}
	return b, checkSize(b)
}

// Decode reads what Encode wrote. Messages are flat and unknown fields are refused, so none can nest deeply.
func Decode[T any](b []byte) (message T, _ error) {
	if err := checkSize(b); err != nil {
		return message, err
	}
	decoder := msgpack.NewDecoder(bytes.NewReader(b))
	decoder.DisallowUnknownFields(true)
	err := decoder.Decode(&message)
	return message, err
}
