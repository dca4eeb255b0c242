// Quoll asks questions of files, converts them, and runs a cluster's workers.
//
//	quoll sql "SELECT item, sum(qty) FROM 'sales.csv' GROUP BY item"
//	quoll head|schema|describe FILE
//	quoll convert FROM TO
//	quoll runs [ID|last]
//	quoll keygen
//	quoll worker [--listen HOST:PORT] [--join HOST:PORT]... [--data DIR]...
//	quoll status [--cluster HOST:PORT]
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"syscall"

	"github.com/spf13/cobra"
)

func main() {
	signal.Ignore(syscall.SIGPIPE) // so that a write fails instead, and the command ends in good order
	os.Exit(run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// run returns the exit status.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := &cobra.Command{Use: "quoll", Short: "Quoll is pandas for Go", SilenceUsage: true, SilenceErrors: true}
	root.AddCommand(sqlCommand(), headCommand(), schemaCommand(), describeCommand(), convertCommand(), runsCommand(), keygenCommand(), workerCommand(), statusCommand())
	root.SetArgs(keepingComments(args))
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	switch err := root.ExecuteContext(ctx); {
	case err == nil || errors.Is(err, syscall.EPIPE) && errors.As(err, new(closedOutput)):
		return 0
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(stderr, "quoll: interrupted")
		return 128 + int(syscall.SIGINT)
	default:
		fmt.Fprintln(stderr, "quoll:", explained(err))
		return 1
	}
}

// comment matches an argument that starts with a comment of SQL, which would pass for a flag.
var comment = regexp.MustCompile(`^--[\w-]*([^\w=-]|[^\n]*\n)`)

func keepingComments(args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		if comment.MatchString(arg) {
			args[i] = " " + arg
		}
	}
	return args
}

// interruptible returns a context that Ctrl-C ends. A second one ends the process.
func interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}
