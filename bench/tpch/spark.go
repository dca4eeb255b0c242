package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/quolldf/quoll/convert"
	"github.com/quolldf/quoll/spark"
	"github.com/quolldf/quoll/sql"
)

var server = flag.String("spark", "", "only check the answers, on the Spark Connect server at this address, which must see the files")

func checkOnSpark(ctx context.Context, folder string, names []string) error {
	session, err := spark.Connect(ctx, *server)
	if err != nil {
		return err
	}
	defer session.Close() //nolint:errcheck // the server drops it in time
	paths, err := filepath.Glob(filepath.Join(folder, "*.parquet"))
	if err != nil {
		return err
	}
	var catalog sql.Catalog
	for _, path := range paths {
		catalog.Register(strings.TrimSuffix(filepath.Base(path), ".parquet"), session.Read(ctx, "parquet", path))
	}
	for _, name := range names {
		text, err := os.ReadFile(filepath.Join(folder, name+".sql"))
		if err != nil {
			return err
		}
		start := time.Now()
		answer, err := convert.ToLocal(ctx, sql.Query(ctx, string(text), &catalog))
		if err == nil {
			err = check(ctx, answer, filepath.Join(folder, name+".answer"), nil)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		fmt.Println(name, "gives the published answer in", time.Since(start).Round(time.Millisecond))
	}
	return nil
}
