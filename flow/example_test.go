package flow_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"testing/fstest"

	"github.com/quolldf/quoll/flow"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/storage"
)

func ExampleWorkflow_Run() {
	store, err := os.MkdirTemp("", "flow")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(store) //nolint:errcheck // it is temporary
	files := storage.FS(fstest.MapFS{"sales.csv": {Data: []byte("qty\n3\n12\n")}})

	count := flow.Task[flow.File, int]{Name: "count", Version: "1", Do: func(ctx context.Context, f flow.File) (int, error) {
		fmt.Println("reading", f)
		return frame.Scan(ctx, string(f), frame.Via(files)).Len(ctx)
	}}
	report := flow.Workflow[flow.File, int]{Name: "report", Define: func(r *flow.Run, f flow.File) flow.Value[int] {
		return count.Start(r, flow.Const(f))
	}}
	for range 2 {
		fmt.Println(report.Run(context.Background(), "sales.csv", flow.Store(store), flow.Via(files)))
	}
	// Output:
	// reading sales.csv
	// 2 <nil>
	// 2 <nil>
}
