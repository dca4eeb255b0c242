package main

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

//go:embed yardstick
var yardstick embed.FS

var (
	peers    = []string{"polars", "duckdb", "pandas"}
	packages = []string{"python=3.12", "polars", "python-duckdb", "pandas", "pyarrow"}
)

// workspace is a folder with the peers, their scripts and the generated data.
type workspace string

func (w workspace) path(name ...string) string {
	return filepath.Join(append([]string{string(w)}, name...)...)
}

func output(ctx context.Context, program string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", program, err)
	}
	return out, nil
}

func (w workspace) python(ctx context.Context, args ...string) ([]byte, error) {
	return output(ctx, w.path("peers", "bin", "python"), args...)
}

// once makes a folder, unless an earlier run finished making it.
func once(folder string, create func() error) error {
	done := folder + ".done"
	if _, err := os.Stat(done); err == nil {
		return nil
	}
	log.Print("making ", folder)
	if err := create(); err != nil {
		return err
	}
	return os.WriteFile(done, nil, 0o600)
}

// install returns the peers' versions.
func (w workspace) install(ctx context.Context) (string, error) {
	if err := os.RemoveAll(w.path("yardstick")); err != nil {
		return "", err
	}
	if err := os.CopyFS(w.path(), yardstick); err != nil {
		return "", err
	}
	err := once(w.path("peers"), func() error {
		_, err := output(ctx, "micromamba", append([]string{"create", "-y", "-q", "-p", w.path("peers"), "-c", "conda-forge"}, packages...)...)
		return err
	})
	if err != nil {
		return "", err
	}
	versions, err := w.python(ctx, "-c", `import sys; print(*(f"{p} {__import__(p).__version__}" for p in sys.argv[1:]), sep=", ")`, peers[0], peers[1], peers[2])
	return strings.TrimSpace(string(versions)), err
}

// generate returns the folder of the data that generate.py writes for these arguments.
func (w workspace) generate(ctx context.Context, args []string) (string, error) {
	folder := w.path("data" + strings.ReplaceAll(strings.Join(args, ""), "--", "-"))
	return folder, once(folder, func() error {
		_, err := w.python(ctx, append([]string{w.path("yardstick", "generate.py"), folder}, args...)...)
		return err
	})
}

// timing is a line that peers.py prints.
type timing struct {
	Peer, Query    string
	Seconds, Check float64
	Rows           int
}

// timePeers returns each query's timings, in the order of peers. It leaves Polars' answers beside the data.
func (w workspace) timePeers(ctx context.Context, folder string, names []string, runs int) (map[string][]timing, error) {
	timings := map[string][]timing{}
	for _, peer := range peers {
		log.Print("timing ", peer)
		out, err := w.python(ctx, w.path("yardstick", "peers.py"), peer, folder,
			"--only", strings.Join(names, ","), "--runs", fmt.Sprint(runs), "--answers", folder)
		if err != nil {
			return nil, err
		}
		for line := range bytes.Lines(out) {
			var t timing
			if err := json.Unmarshal(line, &t); err != nil {
				return nil, fmt.Errorf("%s printed %q: %w", peer, line, err)
			}
			timings[t.Query] = append(timings[t.Query], t)
		}
	}
	return timings, nil
}
