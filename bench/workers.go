package main

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime/debug"
	"strings"

	"github.com/quolldf/quoll/bench/internal/race"
	"github.com/quolldf/quoll/distributed"
)

var (
	serves      = flag.String("worker", "", "be one of the benchmark's own workers, with this folder")
	workerLimit = flag.Int64("worker-limit", 0, "with -cluster or -scaling, each worker's memory limit in MB")
)

// serve runs a worker until its standard input ends.
func serve(ctx context.Context) error {
	engine := distributed.Engine{MemoryLimit: *workerLimit * 1e6}
	if engine.MemoryLimit > 0 {
		debug.SetMemoryLimit(engine.MemoryLimit) // as quoll worker does
	}
	w, err := distributed.StartWorker(ctx, distributed.Listen("127.0.0.1:0"), distributed.Join(flag.Args()), distributed.Data{*serves}, engine)
	if err != nil {
		return err
	}
	fmt.Println(w.Addr())
	_, err = io.Copy(io.Discard, os.Stdin)
	return errors.Join(err, w.Close())
}

// workers are one-core processes on loopback.
type workers struct {
	*distributed.Cluster
	processes []*exec.Cmd
	inputs    []io.Closer
}

// withWorkers calls do with n workers that may read a folder.
func withWorkers(ctx context.Context, n int, folder string, do func(*workers) error) (err error) {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	w, key, first := new(workers), distributed.NewKey(), []string(nil)
	defer func() {
		err = errors.Join(err, w.Close())
		for i, p := range w.processes {
			err = errors.Join(err, w.inputs[i].Close(), p.Wait())
		}
	}()
	for range n {
		p := exec.CommandContext(ctx, self, append([]string{"-worker", folder, "-worker-limit", fmt.Sprint(*workerLimit)}, first...)...)
		p.Env, p.Stderr = append(os.Environ(), "GOMAXPROCS=1", distributed.KeyVariable+"="+string(key)), os.Stderr
		in, errIn := p.StdinPipe()
		out, errOut := p.StdoutPipe()
		if err := errors.Join(errIn, errOut, p.Start()); err != nil {
			return err
		}
		w.processes, w.inputs = append(w.processes, p), append(w.inputs, in)
		address, err := bufio.NewReader(out).ReadString('\n')
		if err != nil {
			return err
		} else if first == nil {
			first = strings.Fields(address)
		}
	}
	w.Cluster, err = distributed.Connect(ctx, first[0], key)
	for known := []string(nil); err == nil && len(known) < n; {
		known, err = w.Workers(ctx)
	}
	if err != nil {
		return err
	}
	return do(w)
}

// exchanged returns the bytes that have passed between the workers so far.
func (w *workers) exchanged(ctx context.Context) (bytes int64, _ error) {
	status, err := w.Status(ctx)
	for _, s := range status.Workers {
		bytes += s.ReceivedBytes
	}
	return bytes, err
}

// peak returns the most memory that any worker has had, as Linux reports it.
func (w *workers) peak() (bytes int64, _ error) {
	for _, p := range w.processes {
		peak, err := race.Peak(p.Process.Pid)
		if err != nil {
			return 0, err
		}
		bytes = max(bytes, peak)
	}
	return bytes, nil
}
