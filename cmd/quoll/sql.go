package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/quolldf/quoll/distributed"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/sql/syntax"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
	"github.com/quolldf/quoll/spark"
	"github.com/quolldf/quoll/sql"
)

// session is the tables and settings that statements run with.
type session struct {
	in      *input
	out     *output
	catalog sql.Catalog
	// opened, if set, hears of each file that a statement reads.
	opened func(*frame.DataFrame)
	// held is the result for the output file. It waits for the script's end, so that a later mistake leaves the old file whole.
	held *frame.DataFrame
}

func sqlCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sql [QUERY]",
		Short: "Run SQL on files",
		Long: "Run SQL on files. FROM takes a path, folder, glob or URL in single quotes, or '-' for standard input.\n" +
			"Without a query, statements come from standard input, which on a terminal is an interactive shell.",
		Example: `  quoll sql "SELECT item, sum(qty) AS qty FROM 'sales.csv' GROUP BY item ORDER BY qty DESC"` + "\n" +
			`  quoll sql --table logs='logs/*.parquet' --output errors.csv 'SELECT * FROM logs WHERE status >= 500'`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 1 {
				return fmt.Errorf("the query must be one argument, but there are %d; put it in double quotes", len(args))
			}
			return nil
		},
	}
	s := &session{in: newInput(cmd), out: newOutput(cmd)}
	tables := cmd.Flags().StringArrayP("table", "t", nil, "`NAME=PATH` makes a file, folder or glob a table; may be repeated")
	address := cmd.Flags().String("cluster", "", "`HOST:PORT` of any worker of a cluster to run on; its key comes from "+distributed.KeyVariable)
	server := cmd.Flags().String("spark", "", "`sc://HOST:PORT` of a Spark Connect server to run on; files are read here and sent")
	cmd.MarkFlagsMutuallyExclusive("cluster", "spark")
	cmd.Flags().IntVarP(&s.out.rows, "rows", "n", 0, fmt.Sprintf("most rows that a table shows, or 0 for all (default %d on a terminal, else all)", terminalRows))
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if err := s.out.check(); err != nil {
			return err
		} else if s.out.rows < 0 || s.out.rows > 0 && !s.out.isTable() {
			return errors.New("--rows takes a count for the format table; for other formats, use LIMIT")
		}
		if *address != "" {
			cluster, err := distributed.Connect(cmd.Context(), *address)
			if err != nil {
				return err
			}
			defer cluster.Close() //nolint:errcheck // the workers drop what is left when its lease ends
			s.in.backend, s.out.places = cluster, []opt.ForWrite{frame.Via(cluster.Files())}
		}
		if *server != "" {
			remote, err := spark.Connect(cmd.Context(), *server)
			if err != nil {
				return err
			}
			defer remote.Close() //nolint:errcheck // the server drops what is left when the session expires
			s.in.backend = remote
		}
		if len(args) == 1 {
			s.in.stdin = cmd.InOrStdin()
		}
		if err := s.out.watched(func(ctx context.Context, _ func()) error { return s.register(ctx, *tables) }); err != nil {
			return err
		} else if len(args) == 1 {
			return s.script(args[0])
		} else if isTerminal(cmd.InOrStdin()) {
			return s.shell()
		}
		script, err := io.ReadAll(cmd.InOrStdin())
		if err != nil {
			return err
		}
		return s.script(string(script))
	}
	return cmd
}

func (s *session) register(ctx context.Context, tables []string) error {
	for _, table := range tables {
		name, path, ok := strings.Cut(table, "=")
		if !ok || name == "" || path == "" {
			return fmt.Errorf("--table %q is not NAME=PATH", table)
		} else if _, taken := s.catalog.Lookup(name); taken {
			return fmt.Errorf("--table names %q twice", name)
		}
		df, err := s.in.open(ctx, path)
		if err != nil {
			return err
		}
		s.catalog.Register(name, df)
	}
	return nil
}

// script runs statements until one fails.
func (s *session) script(text string) error {
	statements, last := sql.Split(text)
	if last != "" {
		statements = append(statements, last)
	} else if statements == nil {
		return errors.New("there is no statement to run")
	}
	end := 0
	for _, statement := range statements {
		// Blanks stand for what came before, so that an error's line and column are the script's.
		start := end + strings.Index(text[end:], statement)
		before := text[:start]
		blanks := strings.Repeat("\n", strings.Count(before, "\n")) + strings.Repeat(" ", utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]))
		if err := s.statement(blanks + statement); err != nil {
			return err
		}
		end = start + len(statement)
	}
	if !s.holdsResult() {
		return nil
	} else if s.held == nil {
		return errors.New("--output takes one result, but no statement has one")
	}
	return s.out.watched(func(ctx context.Context, begin func()) error { return s.out.write(ctx, s.held, begin) })
}

// holdsResult is false in the shell, where each result replaces the output file at once.
func (s *session) holdsResult() bool { return s.out.path != standardStream && s.opened == nil }

func (s *session) open(ctx context.Context, path string) (*frame.DataFrame, error) {
	df, err := s.in.open(ctx, path)
	if err != nil {
		return nil, unnamed{err}
	} else if s.opened != nil {
		s.opened(df)
	}
	return df, nil
}

func (s *session) statement(text string) error {
	return s.out.watched(func(ctx context.Context, begin func()) error {
		df := sql.Query(ctx, text, &s.catalog, sql.On(s.in.backend), sql.OpenWith(s.open))
		switch {
		case df.Err() != nil:
			return statementError{df.Err(), text}
		case len(df.Columns()) == 0:
			return nil
		case s.held != nil:
			return errors.New("--output takes one result, but this is a second")
		case s.holdsResult():
			s.held = df
			return nil
		}
		if isExplain(text) && s.out.isTable() && s.out.path == standardStream {
			lines, err := series.Values[string](ctx, df.Col("plan"))
			if err == nil {
				_, err = io.WriteString(standardOutput{s.out.cmd.OutOrStdout(), begin}, strings.Join(lines, "\n")+"\n")
			}
			return err
		}
		return s.out.write(ctx, df, begin)
	})
}

// isExplain reports whether a statement's result is lines of text in the column "plan".
func isExplain(statement string) bool {
	s, err := syntax.Parse(statement)
	return err == nil && (s.Verb == syntax.Explain || s.Verb == syntax.ExplainAnalyze)
}
