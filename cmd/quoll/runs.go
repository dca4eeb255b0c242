package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/quolldf/quoll/flow"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/storage"
)

func runsCommand() *cobra.Command {
	var (
		store, domain string
		limit         int
		page          string
	)
	cmd := &cobra.Command{
		Use:   "runs [ID|last]",
		Short: "List the runs of workflows, or the tasks of one",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			records, err := chosenRuns(flow.Store(store), flow.Domain(domain), limit, args)
			if err != nil {
				return err
			} else if page != "" {
				return storage.Write(cmd.Context(), page, storage.Options{}, func(w io.Writer) error { return flow.WritePage(w, records) })
			}
			table := runTable(records)
			if len(args) > 0 {
				table = stepTable(records[0])
			}
			return table.Show(cmd.Context(), opt.To(cmd.OutOrStdout()), opt.Rows(math.MaxInt), opt.Truncate(100))
		},
	}
	cmd.Flags().StringVar(&store, "store", string(flow.DefaultStore), "the workflows' `folder`")
	cmd.Flags().StringVar(&domain, "domain", string(flow.DefaultDomain), "the `name` of a part of the store")
	cmd.Flags().IntVarP(&limit, "number", "n", 20, "how many of the latest runs")
	cmd.Flags().StringVar(&page, "page", "", "write an HTML page with each run's graph to this `file` instead")
	return cmd
}

func chosenRuns(store flow.Store, domain flow.Domain, limit int, args []string) ([]flow.Record, error) {
	if len(args) == 0 {
		return flow.History(limit, store, domain)
	}
	records, err := flow.History(math.MaxInt, store, domain)
	i := slices.IndexFunc(records, func(r flow.Record) bool { return args[0] == "last" || strings.HasPrefix(r.ID, args[0]) })
	if err != nil {
		return nil, err
	} else if i < 0 {
		return nil, fmt.Errorf("the domain %s has no run %q", domain, args[0])
	}
	return records[i : i+1], nil
}

func runTable(records []flow.Record) *frame.DataFrame {
	var rows [][]any
	for _, r := range records {
		steps := map[string]int{}
		for _, step := range r.Steps {
			steps[step.State]++
		}
		rows = append(rows, []any{r.ID, r.Workflow, r.State, r.Took.Round(time.Millisecond).String(), steps["ran"], steps["cached"], steps["failed"]})
	}
	return frame.FromRows([]string{"run", "workflow", "state", "time", "ran", "cached", "failed"}, rows)
}

func stepTable(r flow.Record) *frame.DataFrame {
	var rows [][]any
	for _, s := range r.Steps {
		rows = append(rows, []any{s.Name, s.Version, s.State, s.Tries, s.Took.Round(time.Millisecond).String(), s.Why})
	}
	return frame.FromRows([]string{"task", "version", "state", "tries", "time", "why"}, rows)
}
