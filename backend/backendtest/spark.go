package backendtest

import (
	"context"
	"os"
	"strconv"
	"sync"
	"testing"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/spark"
)

// SparkVariable names the environment variable with the address of a Spark server for tests, such as spark/server.sh starts.
const SparkVariable = "QUOLL_TEST_SPARK"

// ForFewRows spares Spark the work that pays only on many rows.
var ForFewRows = spark.Settings{
	"spark.sql.codegen.wholeStage": "false", "spark.sql.codegen.factoryMode": "NO_CODEGEN", "spark.sql.adaptive.enabled": "false",
	"spark.sql.maxSinglePartitionBytes": "8191p", "spark.sql.leafNodeDefaultParallelism": "1", "spark.sql.shuffle.partitions": "3",
	"spark.sql.ui.explainMode": "simple", "spark.sql.maxPlanStringLength": "0", "spark.sql.artifact.isolation.enabled": "false",
}

// session serves all tests of a program, and expires after it.
var session = sync.OnceValues(func() (*spark.Session, error) {
	return spark.Connect(context.Background(), os.Getenv(SparkVariable), ForFewRows)
})

// Spark returns the session for tests, and skips the test without a server.
func Spark(t *testing.T) *spark.Session {
	t.Helper()
	if os.Getenv(SparkVariable) == "" {
		t.Skip("no Spark server: run spark/server.sh and set " + SparkVariable + "=sc://127.0.0.1:15002")
	}
	s, err := session()
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// Cases runs test on each case. On Spark, where each takes a while, they are numbered subtests that run side by side.
func Cases[T any](t *testing.T, b backend.Backend, cases []T, test func(t *testing.T, c T)) {
	t.Helper()
	_, slow := b.(*spark.Session)
	for i, c := range cases {
		if !slow {
			test(t, c)
			continue
		}
		t.Run(strconv.Itoa(i), func(t *testing.T) {
			t.Parallel()
			test(t, c)
		})
	}
}
