package connect

import (
	"fmt"
	"strings"
	"testing"
)

func TestAddresses(t *testing.T) {
	t.Setenv("SPARK_CONNECT_AUTHENTICATE_TOKEN", "")
	for text, want := range map[string]string{
		"sc://spark.example":                              "spark.example:15002 false []",
		"sc://[::1]:9/;token=a":                           "[::1]:9 false [authorization Bearer a]",
		"sc://spark.example:443/;token=a=;k=%20":          "spark.example:443 true [k   authorization Bearer a=]",
		"sc://localhost/;use_ssl=true":                    "localhost:15002 true []",
		"sc://spark.example/;use_ssl=false;token=hunter2": "needs TLS",
		"sc://spark.example/;hunter2":                     "must be name=value",
		"sc://me:hunter2@spark.example":                   "must look like",
		"sc://spark.example/?token=hunter2":               "must look like",
		"spark.example:15002":                             "must look like",
	} {
		a, err := parseAddress(text)
		got := fmt.Sprint(a, " ", a.tls, " ", a.headers)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) || err != nil && strings.Contains(got, "hunter2") {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
