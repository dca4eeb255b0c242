package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/quolldf/quoll/distributed"
)

func statusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show a cluster's workers and queries",
		Long:  "Show a cluster's workers and queries. Its key comes from " + distributed.KeyVariable + ".",
		Args:  cobra.NoArgs,
	}
	address := cmd.Flags().String("cluster", distributed.DefaultAddress, "`HOST:PORT` of any worker")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		cluster, err := distributed.Connect(cmd.Context(), *address)
		if err != nil {
			return err
		}
		defer cluster.Close() //nolint:errcheck // it holds nothing
		status, err := cluster.Status(cmd.Context())
		if err != nil {
			return err
		}
		_, err = io.WriteString(cmd.OutOrStdout(), statusText(status))
		return err
	}
	return cmd
}

func statusText(status distributed.Status) string {
	const recent = 10
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	row := func(format string, values ...any) { _, _ = fmt.Fprintf(table, format+"\n", values...) } // to memory
	row("WORKER\tSTATE\tMEMORY\tPARTITIONS\tHELD\tON DISK\tTASKS\tPAGE")
	for _, w := range status.Workers {
		if w.Fault != "" {
			row("%s\t%s\t\t\t\t\t\t%s", w.Address, w.State(), w.Fault)
			continue
		}
		row("%s\t%s\t%d of %d MB\t%d\t%d MB\t%d MB\t%d\t%s", w.Address, w.State(), w.MemoryBytes/1e6, w.MemoryLimit/1e6,
			w.Partitions, w.HeldBytes/1e6, w.SpilledBytes/1e6, w.RunningTasks, w.Page)
	}
	if len(status.Queries) > 0 {
		row("\nQUERY\tSTATE\tSTARTED\tTOOK\tTASKS\tLAST STEP OR ERROR")
	}
	for i, q := range status.Queries {
		if detail, _, _ := strings.Cut(cmp.Or(q.Error, q.Plan), "\n"); i < recent || q.Ended.IsZero() {
			row("%s\t%s\t%v ago\t%v\t%d\t%.80q", q.ID, q.State(), time.Since(q.Started).Round(time.Second), q.Took(), q.Tasks, detail)
		}
	}
	_ = table.Flush() // to memory
	return text.String()
}
