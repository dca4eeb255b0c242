package main

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/spf13/cobra"

	"github.com/quolldf/quoll/distributed"
	"github.com/quolldf/quoll/local"
	"github.com/quolldf/quoll/storage/s3"
)

func keygenCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "keygen",
		Short:   "Print a new cluster key",
		Example: "  export " + distributed.KeyVariable + "=$(quoll keygen)",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), string(distributed.NewKey()))
			return err
		},
	}
}

func workerCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "worker",
		Short: "Run a worker until interrupted",
		Long: "Run a worker until interrupted. It then hands its partitions to the others and leaves; a second signal ends it at once.\n" +
			"The cluster's key comes from " + distributed.KeyVariable + ".",
		Args: cobra.NoArgs,
	}
	flags := cmd.Flags()
	listen := flags.String("listen", distributed.DefaultAddress, "`HOST:PORT` to take TCP and UDP on")
	advertise := flags.String("advertise", "", "`HOST:PORT` at which others reach this worker, if its port is forwarded")
	join := flags.StringArray("join", nil, "`HOST:PORT` of any worker of the cluster; may be repeated")
	data := flags.StringArray("data", nil, "`DIR` that the worker may read and write; may be repeated")
	endpoints := flags.StringArray("endpoint", nil, "`URL` of a web server that the worker may read from; may be repeated")
	useS3 := flags.Bool("s3", false, "read and write the S3 service that the AWS_ variables name")
	page := flags.String("status", "", "`[HOST]:PORT` of the status page and metrics, on loopback without a host")
	drain := flags.Duration("drain", 25*time.Second, "how long handing over may take")
	memory := new(input)
	limitMemory(cmd, memory)
	var level slog.Level
	flags.TextVar(&level, "log-level", slog.LevelInfo, "least `LEVEL` to log: debug, info, warn or error")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ctx, stop := interruptible(cmd.Context())
		defer stop()
		logger := slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: level}))
		options := []distributed.ForStartWorker{
			distributed.Listen(*listen), distributed.Advertise(*advertise), distributed.Join(*join), distributed.Logger(logger),
			distributed.Data(*data), distributed.Endpoints(*endpoints), distributed.StatusPage(*page), distributed.Engine(memory.backend.(local.Backend)),
		}
		if *useS3 {
			store, err := s3.New(s3.FromEnv())
			if err != nil {
				return err
			}
			options = append(options, distributed.Storages{store})
		}
		worker, err := distributed.StartWorker(ctx, options...)
		if err != nil {
			return err
		}
		logger.Info("worker ready", "address", worker.Addr())
		<-ctx.Done()
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), *drain)
		defer cancel()
		return worker.Drain(ctx)
	}
	return cmd
}
