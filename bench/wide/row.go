package main

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"

	"github.com/quolldf/quoll/bench/internal/race"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
)

// input is the tables that generate.py describes, and the folders for files.
type input struct {
	t, quotes, sizes, owners, cells, gaps, plain *frame.DataFrame
	folder, out                                  string
}

func load(ctx context.Context, folder string) (in *input, err error) {
	in = new(input)
	if in.folder, err = filepath.Abs(folder); err != nil {
		return nil, err
	}
	for name, table := range in.tables() {
		if *table, err = frame.Read(ctx, filepath.Join(folder, name+".parquet")); err != nil {
			return nil, err
		}
	}
	return in, nil
}

func (in *input) tables() map[string]**frame.DataFrame {
	return map[string]**frame.DataFrame{"t": &in.t, "quotes": &in.quotes, "sizes": &in.sizes, "owners": &in.owners, "cells": &in.cells, "gaps": &in.gaps, "plain": &in.plain}
}

// row is one piece of work. Its exported fields go to peers.py.
type row struct {
	Name string
	// Peers has SQL for DuckDB, and Python for the others, of which only the part after the last "; " is timed.
	Peers map[string]string
	// Writes is the extension of the file that is the answer, if it is one.
	Writes            string
	AnyOrder, Command bool

	pandasIsSlow bool
	// before is untimed. So is after, which makes a frame of an answer that is none.
	before func(context.Context) error
	job    race.Job
	after  race.Job
	result race.Result
	peak   int64
}

// work makes a row. A peer without code is left out.
func work(name string, job race.Job, polars, duckdb, pandas string) *row {
	r := &row{Name: name, job: job, Peers: map[string]string{}, before: func(context.Context) error { return nil }}
	for i, code := range []string{polars, duckdb, pandas} {
		if code != "" {
			r.Peers[engines[i]] = code
		}
	}
	return r
}

// lazy makes a row that builds a frame and computes it.
func lazy(name string, build func() *frame.DataFrame, polars, duckdb, pandas string) *row {
	return work(name, func(ctx context.Context) (*frame.DataFrame, error) { return build().Compute(ctx) }, polars, duckdb, pandas)
}

// column makes a row that computes one expression over the main table.
func (in *input) column(name string, e expr.Expr, polars, duckdb, pandas string) *row {
	if polars != "" {
		polars = "t.select(" + polars + ")"
	}
	if duckdb != "" {
		duckdb = "SELECT " + duckdb + " FROM t"
	}
	return lazy(name, func() *frame.DataFrame { return in.t.Assign("answer", e).Select("answer") }, polars, duckdb, pandas)
}

func (r *row) anyOrder() *row { r.AnyOrder = true; return r }

func (r *row) slowInPandas() *row { r.pandasIsSlow = true; return r }

// weigh runs the row once, from as little memory as the process can have, and returns its peak. Only Linux can forget an earlier one.
func (r *row) weigh(ctx context.Context) (int64, error) {
	defer r.release()
	if r.Command || *alone || runtime.GOOS != "linux" {
		return 0, nil
	}
	if err := r.before(ctx); err != nil {
		return 0, err
	}
	debug.FreeOSMemory()
	if err := os.WriteFile("/proc/self/clear_refs", []byte("5"), 0); err != nil {
		return 0, err
	}
	if _, err := r.job(ctx); err != nil {
		return 0, err
	}
	return race.Peak(os.Getpid())
}

// release frees what the row's functions hold.
func (r *row) release() { r.job, r.before, r.after = nil, nil, nil }

// measure times the row and saves its answer for the peers.
func (r *row) measure(ctx context.Context, in *input) error {
	defer r.release()
	if err := r.before(ctx); err != nil {
		return err
	}
	answer, err := r.result.Measure(ctx, r.job)
	if err == nil && r.after != nil {
		answer, err = r.after(ctx)
	}
	if err != nil || *alone {
		return err
	}
	if names := answer.IndexNames(); len(names) > 0 && names[0] != "" {
		answer = answer.ResetIndex()
	}
	return answer.ResetIndex(dropLabels).Write(ctx, filepath.Join(in.out, r.Name+".parquet"))
}
