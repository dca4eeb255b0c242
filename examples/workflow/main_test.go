package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/quolldf/quoll/flow"
)

func lastStates(store string) string {
	var states []string
	records, _ := flow.History(1, flow.Store(store)) // there is no store at first
	for _, record := range records {
		for _, step := range record.Steps {
			states = append(states, step.State)
		}
	}
	return strings.Join(states, " ")
}

func TestAKilledRunResumesAndThenAllIsCached(t *testing.T) {
	program := filepath.Join(t.TempDir(), "workflow.exe")
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-o", program, ".").CombinedOutput(); err != nil {
		t.Fatal(err, string(out))
	}
	want, err := os.ReadFile("../cleaning/expected.csv")
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(http.FileServer(http.Dir("../cleaning")))
	defer server.Close()
	for _, survey := range []string{"../cleaning/survey.csv", server.URL + "/survey.csv"} {
		store := t.TempDir()
		killed := exec.CommandContext(t.Context(), program, "-store", store, "-survey", survey, "-pause", "1h")
		if err := killed.Start(); err != nil {
			t.Fatal(err)
		}
		for deadline := time.Now().Add(time.Minute); lastStates(store) != "ran ran ran running"; time.Sleep(10 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("the tasks are: %s", lastStates(store))
			}
		}
		if killed.Process.Kill() != nil || killed.Wait() == nil {
			t.Fatal("the run was not killed")
		}
		for _, states := range []string{"cached cached cached ran", "cached cached cached cached"} {
			got, err := exec.CommandContext(t.Context(), program, "-store", store, "-survey", survey).CombinedOutput()
			if err != nil || string(got) != string(want) || lastStates(store) != states {
				t.Errorf("%s: got %v with the tasks %s, want %s:\n%s", survey, err, lastStates(store), states, got)
			}
		}
	}
}
