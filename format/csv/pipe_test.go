//go:build unix

package csv

import (
	"context"
	"errors"
	"fmt"
	"os"
	"testing"
	"time"
)

func pipe(t *testing.T) (path string, w *os.File) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = r.Close(), w.Close() })
	return fmt.Sprint("/dev/fd/", r.Fd()), w
}

func TestPipe(t *testing.T) {
	for name, z := range map[string]sizes{"held": defaultSizes, "spooled": {2, 2, 8}} {
		path, w := pipe(t)
		if _, err := w.WriteString("a,b\n1,2\n3,x\n"); errors.Join(err, w.Close()) != nil {
			t.Fatal(err)
		}
		if got, err := z.readByParts(t.Context(), path, reading{}); err != nil || show(got) != `a int64 [1 3]; b string ["2" "x"]` {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestSilentPipeEndsWithItsContext(t *testing.T) {
	path, _ := pipe(t)
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if _, err := defaultSizes.read(ctx, path, reading{}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}
