package main

import (
	"fmt"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/quolldf/quoll/distributed"
)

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
		ctx, stop := interruptible(cmd.Context())
		defer stop()
		logger := slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
		worker, err := distributed.StartWorker(ctx, distributed.Listen(*listen), distributed.Join(*join), distributed.Logger(logger))
		if err != nil {
			return err
		}
		logger.Info("worker ready", "address", worker.Addr())
		<-ctx.Done()
		return worker.Close()
	}
	return cmd
}
