package main

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/quolldf/quoll/distributed"
)

func output(t *testing.T, program string, args ...string) string {
	t.Helper()
	cmd, problems := exec.CommandContext(t.Context(), program, args...), new(strings.Builder)
	cmd.Stderr = problems
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, problems)
	}
	return string(out)
}

// startWorker returns the address of a process that ends with the test.
func startWorker(t *testing.T, quoll string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), quoll, append([]string{"worker", "--listen", "127.0.0.1:0"}, args...)...)
	log, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() }) // the test's context kills it
	for lines := bufio.NewScanner(log); lines.Scan(); t.Log(lines.Text()) {
		if _, address, ready := strings.Cut(lines.Text(), `"worker ready" address=`); ready {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return address
		}
	}
	t.Fatal("the worker ended")
	return ""
}

func startCluster(t *testing.T, quoll string) string {
	t.Helper()
	t.Setenv(distributed.KeyVariable, output(t, quoll, "keygen"))
	first := startWorker(t, quoll)
	startWorker(t, quoll, "--join", startWorker(t, quoll, "--join", first))
	cluster, err := distributed.Connect(t.Context(), first)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = cluster.Close() }()
	// The first worker hears of the third only by gossip.
	for range 6000 {
		if workers, _ := cluster.Workers(t.Context()); len(workers) == 3 {
			return first
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Fatal("the workers did not find each other")
	return ""
}

func TestTotalsLocallyAndOnThreeWorkerProcesses(t *testing.T) {
	bin := t.TempDir()
	output(t, "go", "build", "-o", bin, ".", "../../cmd/quoll")
	address := startCluster(t, filepath.Join(bin, "quoll"))
	both := func(t *testing.T, args ...string) string {
		here, there := output(t, filepath.Join(bin, "totals"), args...), output(t, filepath.Join(bin, "totals"), append([]string{"-cluster", address}, args...)...)
		if here != there {
			t.Errorf("locally\n%son the cluster\n%s", here, there)
		}
		return here
	}

	if got, want := both(t, "../../frame/testdata/sales.csv", "shop", "qty"), "shop,qty\neast,2\nnorth,6\nsouth,7\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	t.Run("birdstrikes", func(t *testing.T) {
		const (
			path = "../../../shared/data/birdstrikes.csv"
			// The SHA-256 of what pandas 3.0.6 writes for the line in the package comment, with to_csv(index=False).
			want = "ad2ad9156fbcb50916cd2203c3ae93535d2ac0ad204c83ba47afd72cc5f7c2c5"
		)
		if _, err := os.Stat(path); err != nil {
			t.Skip(err)
		}
		if got := both(t, path, "Origin State", "Cost Total $"); fmt.Sprintf("%x", sha256.Sum256([]byte(got))) != want {
			t.Errorf("this is not pandas' answer:\n%s", got)
		}
	})
}
