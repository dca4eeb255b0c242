package ipc

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"

	"github.com/quolldf/quoll/format/internal/arrowschema"
	"github.com/quolldf/quoll/format/internal/dataset"
	"github.com/quolldf/quoll/internal/arrowdata"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/storage"
)

const magic = "ARROW1"

// The members of the union MessageHeader in Message.fbs.
const (
	schemaMessage = iota + 1
	dictionaryMessage
	batchMessage
)

// file is what one file's messages say, without the bodies of its record batches.
type file struct {
	storage.File
	limit    int64
	fields   []field
	pandas   string
	refusals []error // by column
	batches  []*batch
	// current has the dictionaries that are in force after the messages so far, and states all that a batch has had.
	current  dictionaries
	states   []dictionaries
	encoded  map[int64]*field
	importer arrowdata.Importer
}

// message is the metadata of one, and where its body lies. Its kind is 0 at the end of a stream.
type message struct {
	kind   int64
	header arrowschema.Table
	body   dataset.Range
}

var errCut = errors.New("its end is missing: the file is cut short or still being written")

func (f *file) load(ctx context.Context, r io.ReaderAt) (described dataset.File, err error) {
	head, err := f.read(r, 0, min(f.Size, 8))
	switch {
	case err != nil:
	case f.Size == 0:
		err = errors.New("not an Arrow file: it is empty")
	case bytes.HasPrefix(head, []byte(magic)):
		err = f.walkFile(ctx, r)
	case bytes.HasPrefix(head, []byte("FEA1")):
		err = errors.New("version 1 of Feather is not supported; save it again with a pyarrow from 2020 or later")
	default:
		if err = f.walkStream(ctx, r); err != nil && f.fields == nil && ctx.Err() == nil && !bytes.HasPrefix(head, []byte(arrowschema.Marker)) {
			err = fmt.Errorf("not an Arrow file: it starts with %q", head)
		}
	}
	if err != nil {
		return described, err
	}
	for _, b := range f.batches {
		described.Parts = append(described.Parts, b.rows)
	}
	described.Pandas = f.pandas
	described.Stored, err = f.types(ctx, r)
	return described, err
}

func (f *file) read(r io.ReaderAt, at, n int64) ([]byte, error) {
	if at < 0 || n < 0 || n > f.Size-at {
		return nil, errCut
	}
	data := make([]byte, n)
	return data, dataset.ReadAt(r, data, at)
}

func (f *file) message(r io.ReaderAt, at int64) (m message, err error) {
	const guess = 1024 // bytes that hold most metadata, which saves a second read
	data, err := f.read(r, at, max(4, min(guess, f.Size-at)))
	if err != nil {
		return m, err
	}
	if bytes.HasPrefix(data, []byte(arrowschema.Marker)) {
		if data, at = data[4:], at+4; len(data) < 4 {
			return m, errCut
		}
	}
	size := int64(binary.LittleEndian.Uint32(data))
	if m.body = (dataset.Range{Start: at + 4 + size, End: at + 4 + size}); size == 0 {
		return m, nil
	} else if data = data[4:]; size > int64(len(data)) {
		if data, err = f.read(r, at+4, size); err != nil {
			return m, err
		}
	}
	defer arrowschema.Guard(&err)
	root := arrowschema.Root(data[:size])
	m.kind, m.header = root.Number(1, 1, 0), root.Child(2)
	length := root.Number(3, 8, 0)
	if m.body.End += length; length < 0 || length > f.Size-m.body.Start {
		return m, errCut
	} else if m.kind < schemaMessage || m.kind > batchMessage {
		return m, damaged("a message of kind %d", m.kind)
	}
	return m, nil
}

// walkStream insists on the mark at the end, without which a stream that was cut between messages would seem whole.
func (f *file) walkStream(ctx context.Context, r io.ReaderAt) error {
	for at := int64(0); ctx.Err() == nil; {
		m, err := f.message(r, at)
		switch {
		case err != nil:
		case at == 0 && m.kind == schemaMessage:
			err = f.setSchema(m.header)
		case at == 0:
			err = damaged("it does not start with a schema")
		case m.kind != 0:
			err = f.add(m)
		case m.body.End < f.Size:
			err = damaged("%d bytes follow the end of the stream", f.Size-m.body.End)
		default:
			return nil
		}
		if at = m.body.End; err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (f *file) walkFile(ctx context.Context, r io.ReaderAt) error {
	const trailerSize = int64(4 + len(magic))
	trailer, err := f.read(r, f.Size-trailerSize, trailerSize)
	if err != nil {
		return err
	} else if string(trailer[4:]) != magic {
		return errCut
	}
	size := int64(binary.LittleEndian.Uint32(trailer))
	footer, err := f.read(r, f.Size-trailerSize-size, size)
	if err != nil {
		return err
	}
	blocks, dictionaryCount, err := f.readFooter(footer)
	if err != nil {
		return err
	}
	messages := make([]message, len(blocks)/blockSize)
	err = par.Each(ctx, len(messages), func(_, i int) (err error) {
		messages[i], err = f.message(r, int64(binary.LittleEndian.Uint64(blocks[i*blockSize:])))
		if kind := messages[i].kind; err == nil && (kind < dictionaryMessage || (kind == dictionaryMessage) != (i < dictionaryCount)) {
			return damaged("its footer points at the wrong message")
		}
		return err
	})
	for i := 0; err == nil && i < len(messages); i++ {
		err = f.add(messages[i])
	}
	return err
}

// blockSize is that of the footer's entry for a message, which starts with its position.
const blockSize = 24

// readFooter returns the entries of the dictionaries and then of the record batches.
func (f *file) readFooter(data []byte) (blocks []byte, dictionaryCount int, err error) {
	defer arrowschema.Guard(&err)
	footer := arrowschema.Root(data)
	blocks = bytes.Clone(footer.Vector(2, blockSize))
	return append(blocks, footer.Vector(3, blockSize)...), len(blocks) / blockSize, f.setSchema(footer.Child(1))
}

func (f *file) setSchema(t arrowschema.Table) (err error) {
	defer arrowschema.Guard(&err)
	schema, err := arrowschema.Read(t)
	if err != nil {
		return err
	}
	f.pandas, f.current, f.encoded = schema.Pandas, dictionaries{}, map[int64]*field{}
	f.fields, err = fieldsOf(schema.Fields, false)
	f.findEncoded(f.fields)
	return err
}

func (f *file) findEncoded(fields []field) {
	for i := range fields {
		if fields[i].encoding != nil {
			f.encoded[fields[i].id] = &fields[i]
		}
		f.findEncoded(fields[i].children)
	}
}

func (f *file) add(m message) (err error) {
	defer arrowschema.Guard(&err)
	if m.kind == batchMessage {
		b, err := f.newBatch(m.header, m.body, f.fields)
		f.batches = append(f.batches, b)
		return err
	}
	id := m.header.Number(0, 8, 0)
	field := f.encoded[id]
	if m.kind != dictionaryMessage || field == nil {
		return damaged("a message is neither rows nor the dictionary of a column")
	}
	if isDelta := m.header.Number(2, 1, 0) != 0; f.current[id] == nil {
		f.current[id] = newDictionary(field)
	} else if !isDelta {
		f.states, f.current = append(f.states, f.current), maps.Clone(f.current)
		f.current[id] = newDictionary(field)
	}
	d := f.current[id]
	b, err := f.newBatch(m.header.Child(1), m.body, d.field)
	d.pieces = append(d.pieces, b)
	return err
}
