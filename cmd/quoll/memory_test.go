package main

import (
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"testing"
)

func TestAMemoryLimitSendsRowsToDisk(t *testing.T) {
	inFolder(t)
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(-1))
	const n = 30_000
	var rising, falling strings.Builder
	for i := range n {
		fmt.Fprintf(&rising, "%d,item %d\n", i, i)
		fmt.Fprintf(&falling, "%d,item %d\n", n-1-i, n-1-i)
	}
	if err := os.WriteFile("items.csv", []byte("id,name\n"+rising.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	const query = "SELECT * FROM 'items.csv' ORDER BY id DESC"
	prints(t, "id,name\n"+falling.String(), "", "sql", "--memory-limit", "1MB", "--format", "csv", query)
	fails(t, "cannot spill to the folder nowhere", "sql", "--memory-limit", "1MB", "--spill-dir", "nowhere", "--output", "out.csv", query)
	for _, size := range []string{"500", "much", "-1GB"} {
		fails(t, "such as 500MB", "sql", "--memory-limit", size, query)
	}
}
