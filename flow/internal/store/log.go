package store

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// The states of a [Step], and of a [Record].
const (
	Running    = "running"
	Ran        = "ran"
	Cached     = "cached"
	Failed     = "failed"
	Skipped    = "skipped"
	Done       = "done"
	Unfinished = "unfinished"
)

// Record is one run of a workflow.
type Record struct {
	ID, Workflow string
	// State is "done", "failed", or "unfinished" for a run that is under way or was killed.
	State   string
	Error   string `json:",omitzero"`
	Started time.Time
	Took    time.Duration
	Steps   []Step `json:"-"`
}

// Step is what became of a task in a run.
type Step struct {
	// Number tells the step from the others of its run. After has the numbers of those that it waited for.
	Number        int
	After         []int `json:",omitzero"`
	Name, Version string
	// State is "ran", "cached", "failed", "skipped" or, in an unfinished run, "running". Why gives the reason or the error.
	State, Why string
	Tries      int
	Started    time.Time `json:",omitzero"`
	Took       time.Duration
}

// event is a line of a log. It replaces any earlier one about the same thing.
type event struct {
	Run  *Record `json:",omitzero"`
	Step *Step   `json:",omitzero"`
}

// Log records a run as it goes. Goroutines may share it.
type Log struct {
	mu   sync.Mutex
	file *os.File
	run  Record
	err  error
}

// StartLog begins the record of a run.
func (s *Store) StartLog(workflow string) (_ *Log, err error) {
	now := time.Now()
	l := &Log{run: Record{ID: now.UTC().Format("20060102-150405.000000-") + strings.ToLower(rand.Text()[:4]), Workflow: workflow, State: Unfinished, Started: now}}
	if err = os.MkdirAll(filepath.Join(s.folder, "runs"), 0o700); err == nil {
		l.file, err = os.OpenFile(filepath.Join(s.folder, "runs", l.run.ID+".jsonl"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	}
	if err == nil {
		l.add(event{Run: &l.run})
	}
	return l, err
}

func (l *Log) add(e event) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.err = cmp.Or(l.err, json.NewEncoder(l.file).Encode(e))
}

// Note records the state of a step. End reports any failure to do so.
func (l *Log) Note(step Step) { l.add(event{Step: &step}) }

// End records the run's outcome.
func (l *Log) End(outcome error) error {
	if l.run.State, l.run.Took = Done, time.Since(l.run.Started); outcome != nil {
		l.run.State, l.run.Error = Failed, outcome.Error()
	}
	l.add(event{Run: &l.run})
	return errors.Join(l.err, l.file.Close())
}

// History returns at most limit runs of a domain, the latest first.
func History(root, domain string, limit int) (records []Record, _ error) {
	if err := checkFormat(root, domain); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s holds no store of workflows: %w", root, fs.ErrNotExist)
	} else if err != nil {
		return nil, err
	}
	folder := filepath.Join(root, domain, "runs")
	logs, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, log := range slices.Backward(logs) {
		if len(records) >= limit || filepath.Ext(log.Name()) != ".jsonl" {
			continue
		}
		content, err := os.ReadFile(filepath.Join(folder, log.Name()))
		if err != nil {
			return nil, err
		}
		if record := replay(content); record.ID != "" {
			records = append(records, record)
		}
	}
	return records, nil
}

func replay(log []byte) (record Record) {
	steps := map[int]Step{}
	for line := range bytes.Lines(log) {
		var e event
		if json.Unmarshal(line, &e) != nil { // a crash may have cut the last line short
			break
		}
		if e.Run != nil {
			record = *e.Run
		} else if e.Step != nil {
			steps[e.Step.Number] = *e.Step
		}
	}
	record.Steps = slices.SortedFunc(maps.Values(steps), func(a, b Step) int { return a.Number - b.Number })
	return record
}
