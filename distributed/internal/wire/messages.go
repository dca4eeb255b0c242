// Package wire is what callers and workers say to each other: msgpack messages in Flight
// actions and tickets, and tables as Arrow Flight streams.
package wire

import (
	"bytes"
	"fmt"

	"github.com/vmihailenco/msgpack/v5"
)

// Version changes whenever a message or the meaning of a plan does.
const Version = 2

// The Flight actions, each with its request and reply.
const (
	// Members takes nothing and gives the workers' addresses.
	Members = "members"
	// Open takes a Session and gives nothing, then stays open. The session's tables last until it ends.
	Open = "open"
	// Run takes a Task and gives the Size of each bucket.
	Run = "run"
	// Drop takes Keys and gives nothing.
	Drop = "drop"
)

// Nothing is an empty request or reply.
type Nothing struct{}

// Session is one caller's lease on a worker.
type Session struct {
	ID      string
	Version int
}

// Key names the output of a task or an upload: a list of tables, one for each bucket.
type Key struct {
	Session string
	ID      uint64
}

// Size is how much a table holds.
type Size struct{ Rows, Bytes int }

// Part is one table on one worker, and the ticket to get it.
type Part struct {
	Worker string
	Key    Key
	Bucket int
	Size
	// Sample, if positive, asks for only that many evenly spaced rows of only Columns.
	Sample  int
	Columns []int
}

// Parts stands in a plan for the rows of its parts, one after another.
type Parts []Part

// Rows returns how many rows the parts have together.
func (p Parts) Rows() (rows int) {
	for _, part := range p {
		rows += part.Rows
	}
	return rows
}

func (p Parts) String() string { return fmt.Sprintf("%d parts", len(p)) }

// Task runs a plan and keeps the rows under Output.
type Task struct {
	Plan   Plan
	Output Key
	Split  Split
}

// Split deals a task's rows into buckets, keeping their order. The zero Split makes one bucket.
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
