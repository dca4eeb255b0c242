// Package spill keeps tables on disk while a query needs more memory than it may have, and finds how much that is.
package spill

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"sync"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/storage"
)

// File holds tables in a private file without a name, which the first Write makes. Goroutines may share it.
type File struct {
	// Dir is the folder that holds it. The default is the system's for temporary files.
	Dir string

	mu   sync.Mutex
	file *os.File
	out  encoder
}

// Block is a table in a [File].
type Block struct {
	Schema *dtype.Schema
	Len    int

	file   *os.File
	starts []int64 // of each column, and then the end
	text   int64   // bytes of the values that have no fixed width, once they are spelled out
}

// Write adds a table to the file.
func (f *File) Write(t *column.Table) (_ Block, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.file == nil {
		if f.file, err = storage.TemporaryIn(f.dir()); err != nil {
			return Block{}, f.failed(err)
		}
		f.out.Writer = bufio.NewWriterSize(f.file, 32<<10)
	}
	b := Block{Schema: t.Schema, Len: t.Len, file: f.file, starts: append(make([]int64, 0, len(t.Columns)+1), f.out.written)}
	a := mem.NewArena()
	defer a.Free()
	for i := range t.Columns {
		if f.out.column(a, &t.Columns[i]); Varies(t.Columns[i].Type) {
			b.text += SpelledSize(&t.Columns[i])
		}
		b.starts = append(b.starts, f.out.written)
		a.Reset()
	}
	if err := f.out.Flush(); err != nil {
		return Block{}, f.failed(err)
	}
	return b, nil
}

// Varies reports whether the values of a type differ in size.
func Varies(t dtype.Type) bool { return t.IsText() || t.IsNested() }

func (f *File) dir() string { return cmp.Or(f.Dir, os.TempDir()) }

func (f *File) failed(err error) error {
	return fmt.Errorf("the work exceeds the memory limit, and cannot spill to the folder %s: %w; raise the limit, or name a folder with room",
		f.dir(), err)
}

// Close frees the file's space. Its blocks can no longer be read.
func (f *File) Close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.file != nil {
		_ = f.file.Close() // its bytes are not wanted
	}
}

// Read returns all of the block.
func (b Block) Read() (*column.Table, error) {
	return b.Columns(mem.Iota(make([]int, len(b.Schema.Fields)), 0))
}

// Columns returns some of the block's columns.
func (b Block) Columns(cols []int) (*column.Table, error) {
	t := &column.Table{Schema: b.Schema.Select(cols), Columns: make([]column.Column, len(cols)), Len: b.Len}
	for i, col := range cols {
		words := mem.Make[uint64](int(b.starts[col+1]-b.starts[col]) / 8)
		if _, err := b.file.ReadAt(mem.Cast[byte](words), b.starts[col]); err != nil {
			return nil, fmt.Errorf("reading rows back from disk: %w", err)
		}
		t.Columns[i] = (&decoder{words}).column(t.Schema.Fields[i].Type)
	}
	return t, nil
}
