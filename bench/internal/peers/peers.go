// Package peers installs the engines that Quoll is timed beside, and runs Python scripts that use them.
package peers

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

var dir = flag.String("dir", "", "folder for the peers and the data (default quoll-bench in the user's cache)")

// Workspace is a folder that all suites share, with the peers, the scripts and the generated data.
type Workspace string

// Open returns the workspace with a fresh copy of a suite's scripts, which lie in folders of their own.
func Open(scripts fs.ReadDirFS) (Workspace, error) {
	w := Workspace(*dir)
	if w == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return "", err
		}
		w = Workspace(filepath.Join(cache, "quoll-bench"))
	}
	folders, err := scripts.ReadDir(".")
	for i := 0; err == nil && i < len(folders); i++ {
		err = os.RemoveAll(w.Path(folders[i].Name()))
	}
	if err != nil {
		return "", err
	}
	return w, os.CopyFS(w.Path(), scripts)
}

// Path returns a place in the workspace.
func (w Workspace) Path(name ...string) string {
	return filepath.Join(append([]string{string(w)}, name...)...)
}

// Once returns a folder of the workspace, and has create make it unless an earlier run finished doing so.
func (w Workspace) Once(name string, create func(folder string) error) (string, error) {
	folder := w.Path(name)
	if _, err := os.Stat(folder + ".done"); err == nil {
		return folder, nil
	}
	log.Print("making ", folder)
	if err := create(folder); err != nil {
		return "", err
	}
	return folder, os.WriteFile(folder+".done", nil, 0o600)
}

// Python is the path of an interpreter.
type Python string

// Environment returns the interpreter of an environment with packages from conda-forge.
func (w Workspace) Environment(ctx context.Context, name string, packages ...string) (Python, error) {
	folder, err := w.Once(name, func(folder string) error {
		_, err := output(ctx, "micromamba", append([]string{"create", "-y", "-q", "-p", folder, "-c", "conda-forge"}, packages...)...)
		return err
	})
	return Python(filepath.Join(folder, "bin", "python")), err
}

// Install returns the interpreter that has Polars, DuckDB and pandas, and the versions of the named ones.
func (w Workspace) Install(ctx context.Context, names ...string) (_ Python, versions string, _ error) {
	python, err := w.Environment(ctx, "peers", "python=3.12", "polars", "python-duckdb", "pandas", "pyarrow", "openpyxl")
	if err != nil {
		return "", "", err
	}
	const script = `import sys; print(*(f"{p} {__import__(p).__version__}" for p in sys.argv[1:]), sep=", ")`
	out, err := python.Run(ctx, append([]string{"-c", script}, names...)...)
	return python, strings.TrimSpace(string(out)), err
}

// Run returns what the interpreter prints.
func (p Python) Run(ctx context.Context, args ...string) ([]byte, error) {
	return output(ctx, string(p), args...)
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

// Timing is a line of JSON that a script prints: a peer's best time, and the rows and a total of its answer.
type Timing struct {
	Peer, Query    string
	Seconds, Check float64
	Rows           int
	// A script that compares the answers itself says how they differ, and gives its process's peak memory in bytes.
	Differs string
	Peak    int64
}

// Time runs a script with each peer's name before args, and returns each query's timings in the order of peers.
func (p Python) Time(ctx context.Context, script string, peers []string, args ...string) (map[string][]Timing, error) {
	timings := map[string][]Timing{}
	for _, peer := range peers {
		log.Print("timing ", peer)
		out, err := p.Run(ctx, append([]string{script, peer}, args...)...)
		if err != nil {
			return nil, err
		}
		for line := range bytes.Lines(out) {
			var t Timing
			if err := json.Unmarshal(line, &t); err != nil {
				return nil, fmt.Errorf("%s printed %q: %w", peer, line, err)
			}
			timings[t.Query] = append(timings[t.Query], t)
		}
	}
	return timings, nil
}
