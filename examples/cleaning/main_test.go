package main

import (
	"os"
	"os/exec"
	"testing"
)

func TestTheSurveyIsCleanedAsInPandas(t *testing.T) {
	want, err := os.ReadFile("expected.csv")
	if err != nil {
		t.Fatal(err)
	}
	got, err := exec.CommandContext(t.Context(), "go", "run", ".", "survey.csv").CombinedOutput()
	if err != nil || string(got) != string(want) {
		t.Errorf("got %v and\n%swant\n%s", err, got, want)
	}
}
