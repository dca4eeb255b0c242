package storage

import (
	"context"
	"errors"
	"io"
)

// Stream is the storage of one file, whatever its path: what Reader gives, or what Writer is given. It closes neither.
type Stream struct {
	Reader io.Reader
	Writer io.Writer
}

// Serves returns true.
func (Stream) Serves(string) bool { return true }

// List spools the reader.
func (s Stream) List(ctx context.Context, path string) ([]File, error) {
	if s.Reader == nil {
		return nil, errors.New("the reader is nil")
	}
	f, err := Spool(ctx, Shown(path), s.Reader)
	return []File{f}, err
}

// Create returns a draft that passes each write on at once.
func (s Stream) Create(context.Context, string) (Draft, error) {
	if s.Writer == nil {
		return nil, errors.New("the writer is nil")
	}
	return passedOn{s.Writer}, nil
}

type passedOn struct{ io.Writer }

func (passedOn) Commit() error { return nil }
func (passedOn) Abort() error  { return nil }
