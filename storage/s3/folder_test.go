package s3_test

import (
	"errors"
	"io"
	"io/fs"
	"slices"
	"testing"

	"github.com/quolldf/quoll/internal/s3test"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/storage"
)

func TestAFolderIsReplacedOnlyByAWholeOne(t *testing.T) {
	b, failure := s3test.New(t), errors.New("the query failed")
	b.Put(t, "t/k=1/old.parquet", "old")
	b.Put(t, "t/notes.txt", "notes")
	b.Put(t, "t2/k=1/other.parquet", "other")
	for _, step := range []struct {
		old       opt.IfExists
		end, want error
		left      []string
	}{
		{0, nil, fs.ErrExist, []string{"old", "notes", "other"}},
		{opt.Replace, failure, failure, []string{"old", "notes", "other"}},
		{opt.Append, nil, nil, []string{"old", "new", "notes", "other"}},
		{opt.Replace, nil, nil, []string{"new", "notes", "other"}},
	} {
		err := storage.WriteFolder(t.Context(), b.Path("t"), "parquet", via(t, b.Config), step.old, func(add storage.AddFile) error {
			return errors.Join(add("k=a%2Fb/", func(w io.Writer) error { _, err := io.WriteString(w, "new"); return err }), step.end)
		})
		files, errList := b.Store.List(t.Context(), b.Path(""))
		var left []string
		for _, f := range files {
			data, err := contents(t.Context(), f)
			left, errList = append(left, string(data)), errors.Join(errList, err)
		}
		if !errors.Is(err, step.want) || errList != nil || !slices.Equal(left, step.left) {
			t.Errorf("%+v gives %v and leaves %q (%v)", step, err, left, errList)
		}
	}
}
