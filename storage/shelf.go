package storage

import (
	"context"
	"fmt"
	"io"
	"os"
	"sync"
)

// mostSeparate is how many copies of an input's files each get memory or a temporary file of their own.
const mostSeparate = 4

// shelf is one temporary file for the further copies, so that thousands of them take neither memory nor descriptors.
type shelf struct {
	mu     sync.Mutex
	copies int
	file   *os.File
	size   int64
}

// reserve returns where a copy of some size goes, or nil if it may stay where it is.
func (s *shelf) reserve(size int64) (_ *os.File, at int64, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.copies++; s.copies <= mostSeparate {
		return nil, 0, nil
	}
	if s.file == nil {
		s.file, err = Temporary()
	}
	s.size += size
	return s.file, s.size - size, err
}

// take may move a copy onto the shelf. A nil shelf takes none.
func (s *shelf) take(ctx context.Context, copied *File) error {
	if copied.shelf = s; s == nil {
		return nil
	}
	file, at, err := s.reserve(copied.Size)
	if file != nil {
		err = copied.Use(ctx, func(r io.ReaderAt) error {
			_, err := io.Copy(io.NewOffsetWriter(file, at), contextReader{ctx, io.NewSectionReader(r, 0, copied.Size)})
			return err
		})
		copied.discard()
		copied.Open, copied.spool = alwaysOpen(io.NewSectionReader(file, at, copied.Size)), nil
	}
	if err != nil {
		return fmt.Errorf("%s: keeping a copy: %w", copied.Path, err)
	}
	return nil
}

func (s *shelf) discard() {
	if s != nil && s.file != nil {
		_ = s.file.Close() // it has no name, and its bytes are not wanted
	}
}
