// Package store keeps workflows' results, history and saved parameters in a folder:
//
//	FORMAT                              the version of this layout
//	DOMAIN/cache/TASK/VERSION/INPUT     a result, under the digests of the three
//	DOMAIN/cache/frames/CONTENT.arrow   a frame that results refer to
//	DOMAIN/runs/ID.jsonl                a line for each event of a run
//	DOMAIN/parameters/WORKFLOW/NAME.json
//
// A log only grows. Every other file appears whole or not at all, so processes may share a store.
package store

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/storage"
)

const format = "quoll flow store 1\n"

// Store is one domain of a store.
type Store struct {
	folder   string
	remote   backend.Backend
	storages []storage.Storage
}

var plainName = regexp.MustCompile(`^[a-z0-9][a-z0-9_.-]{0,99}$`)

func checkName(kind, name string) error {
	if !plainName.MatchString(name) || name == "format" {
		return fmt.Errorf("the name of %s must be lower-case letters, digits, dots, dashes and underscores, not %q", kind, name)
	}
	return nil
}

func checkFormat(root, domain string) error {
	if err := checkName("a domain", domain); err != nil {
		return err
	}
	found, err := os.ReadFile(filepath.Join(root, "FORMAT"))
	if err == nil && string(found) != format {
		return fmt.Errorf("%s is a %q, and this program reads only %q; use a later Quoll", root, bytes.TrimSpace(found), strings.TrimSpace(format))
	}
	return err
}

// Open returns a domain of the store in a folder, which it makes if need be.
func Open(ctx context.Context, root, domain string, remote backend.Backend, storages []storage.Storage) (*Store, error) {
	root, err := filepath.Abs(root)
	if err == nil {
		err = checkFormat(root, domain)
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = write(ctx, filepath.Join(root, "FORMAT"), []byte(format))
	}
	return &Store{filepath.Join(root, domain), remote, storages}, err
}

func write(ctx context.Context, path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return storage.Write(ctx, path, storage.Options{}, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

// Digest stands for some content.
type Digest string

// DigestOf returns the digest of a list of texts.
func DigestOf(parts ...string) Digest {
	h := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(h, "%d:%s", len(part), part)
	}
	return Digest(hex.EncodeToString(h.Sum(nil)[:20]))
}

// Key finds a result.
type Key struct {
	Task           string
	Version, Input Digest
}

func (s *Store) path(key Key) string {
	return filepath.Join(s.folder, "cache", string(DigestOf(key.Task)), string(key.Version), string(key.Input))
}

// Entry is a result as it is kept.
type Entry struct {
	// Value has the digest of each frame in place of its rows.
	Value []byte
	// Frames has the size of each frame's file.
	Frames map[Digest]int64
	// Files are those that the value names, and Content is the digest of the value with their content.
	Files   []File
	Content Digest

	path string
}

// Keep writes a result, followed by its checksum.
func (s *Store) Keep(ctx context.Context, key Key, entry *Entry) error {
	content, err := msgpack.Marshal(entry)
	if err != nil {
		return err
	}
	sum := sha256.Sum256(content)
	return write(ctx, s.path(key), append(content, sum[:]...))
}

// Find returns a result if it is kept and still whole, and says why or why not.
func (s *Store) Find(ctx context.Context, key Key) (_ *Entry, why string) {
	entry := &Entry{path: s.path(key)}
	content, err := os.ReadFile(entry.path)
	if version := filepath.Dir(entry.path); err != nil && exists(version) {
		return nil, "its input is new"
	} else if err != nil && exists(filepath.Dir(version)) {
		return nil, "its version or its types are new"
	} else if err != nil {
		return nil, "it has no result yet"
	}
	const damaged = "its kept result was damaged"
	end := len(content) - sha256.Size
	if end < 0 || sha256.Sum256(content[:end]) != [sha256.Size]byte(content[end:]) || msgpack.Unmarshal(content[:end], entry) != nil {
		return nil, damaged
	}
	for digest, size := range entry.Frames {
		if info, err := os.Stat(s.framePath(digest)); err != nil || info.Size() != size {
			return nil, damaged
		}
	}
	if now, err := s.Current(ctx, entry); err != nil || now != entry.Content {
		return nil, "a file that it made has changed"
	}
	return entry, "its version and input are unchanged"
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (s *Store) parametersPath(workflow, name string) (string, error) {
	return filepath.Join(s.folder, "parameters", string(DigestOf(workflow)), name+".json"), checkName("a set of parameters", name)
}

// SaveParameters keeps the text of some flags under a name.
func (s *Store) SaveParameters(ctx context.Context, workflow, name string, flags map[string]string) error {
	path, err := s.parametersPath(workflow, name)
	if err != nil {
		return err
	}
	content, _ := json.MarshalIndent(flags, "", "\t") // texts always encode
	return write(ctx, path, content)
}

// Parameters returns what SaveParameters kept.
func (s *Store) Parameters(workflow, name string) (flags map[string]string, _ error) {
	path, err := s.parametersPath(workflow, name)
	if err != nil {
		return nil, err
	}
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the domain %s has no parameters saved as %q", filepath.Base(s.folder), name)
	} else if err == nil {
		err = json.Unmarshal(content, &flags)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return flags, nil
}
