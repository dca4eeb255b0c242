// Quoll runs a cluster's workers.
//
//	quoll keygen
//	quoll worker [--listen HOST:PORT] [--join HOST:PORT]...
package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/quolldf/quoll/distributed"
)

func main() {
	root := &cobra.Command{Use: "quoll", Short: "Quoll is pandas for Go", SilenceUsage: true, SilenceErrors: true}
	root.AddCommand(keygenCommand(), workerCommand())
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := root.ExecuteContext(ctx)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "quoll:", err)
		os.Exit(1)
	}
}

func keygenCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "keygen",
		Short:   "Print a new cluster key",
		Example: "  export " + distributed.KeyVariable + "=$(quoll keygen)",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), distributed.NewKey())
			return err
		},
	}
}

func workerCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "worker",
		Short: "Run a worker until interrupted",
		Long:  "Run a worker until interrupted. The cluster's key comes from " + distributed.KeyVariable + ".",
		Args:  cobra.NoArgs,
	}
	listen := cmd.Flags().String("listen", distributed.DefaultAddress, "`HOST:PORT` to take TCP and UDP on")
	join := cmd.Flags().StringArray("join", nil, "`HOST:PORT` of any worker of the cluster; may be repeated")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		logger := slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
		worker, err := distributed.StartWorker(cmd.Context(), distributed.Listen(*listen), distributed.Join(*join), distributed.Logger(logger))
		if err != nil {
			return err
		}
		logger.Info("worker ready", "address", worker.Addr())
		<-cmd.Context().Done()
		return worker.Close()
	}
	return cmd
}
