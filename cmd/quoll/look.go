package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/sql"
)

// onFile makes cmd write what view makes of one file, or of standard input.
func onFile(cmd *cobra.Command, in *input, view func(context.Context, *frame.DataFrame) (*frame.DataFrame, error)) *cobra.Command {
	out := newOutput(cmd)
	cmd.Args = cobra.MaximumNArgs(1)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 && isTerminal(cmd.InOrStdin()) {
			return errors.New("name a file, or pipe one in")
		}
		return copyFile(in, out, append(args, standardStream)[0], view)
	}
	return cmd
}

func copyFile(in *input, out *output, path string, view func(context.Context, *frame.DataFrame) (*frame.DataFrame, error)) error {
	if err := out.check(); err != nil {
		return err
	}
	in.stdin = out.cmd.InOrStdin()
	return out.watched(func(ctx context.Context, begin func()) error {
		df, err := in.open(ctx, path)
		if err == nil {
			df, err = view(ctx, df)
		}
		if err != nil {
			return err
		}
		return out.write(ctx, df, begin)
	})
}

func schemaCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "schema [FILE]", Short: "Print the names and types of a file's columns"}
	return onFile(cmd, newInput(cmd), func(ctx context.Context, df *frame.DataFrame) (*frame.DataFrame, error) {
		return sql.Query(ctx, "DESCRIBE file", sql.Table("file", df)), nil
	})
}

func describeCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "describe [FILE]", Short: "Print statistics of each of a file's columns"}
	return onFile(cmd, newInput(cmd), func(_ context.Context, df *frame.DataFrame) (*frame.DataFrame, error) {
		return df.Describe(opt.IncludeAll), nil
	})
}

func convertCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "convert FROM TO",
		Short:   "Copy a file into another format",
		Long:    "Copy a file, folder or glob into one file in the format of its extension. Either path may be - for a pipe.",
		Example: "  quoll convert 'logs/*.csv.gz' logs.parquet\n  quoll convert sales.parquet - --format jsonl",
		Args:    cobra.ExactArgs(2),
	}
	in, out := newInput(cmd), &output{cmd: cmd}
	cmd.Flags().StringVarP(&out.format, "format", "f", "", "`FORMAT` to write, whatever the extension: "+formatNames(canWrite))
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if out.path = args[1]; out.path == standardStream && out.format == "" {
			out.format = "csv"
		}
		return copyFile(in, out, args[0], func(_ context.Context, df *frame.DataFrame) (*frame.DataFrame, error) { return df, nil })
	}
	return cmd
}
