package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/peterh/liner"

	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/sql/syntax"
	"github.com/quolldf/quoll/sql"
)

const shellHelp = `End a statement with a semicolon. Tab completes names and paths, Ctrl-R searches the history, and Ctrl-C cancels.
  SELECT * FROM 'sales.csv';                 read a file, folder, glob or URL
  CREATE VIEW sales AS SELECT * FROM '...';  give it a name
  SHOW TABLES;  DESCRIBE sales;  EXPLAIN [ANALYZE] SELECT ...;
  .format table|csv|jsonl|markdown           choose how results look
  .help  .quit
`

// shell reads statements from the terminal until its user leaves.
func (s *session) shell() error {
	terminal, stderr := liner.NewLiner(), s.out.cmd.ErrOrStderr()
	defer terminal.Close() //nolint:errcheck // it only restores the terminal's mode
	names := &completer{catalog: &s.catalog}
	s.opened = func(df *frame.DataFrame) { names.learn(df.Columns()) }
	terminal.SetCtrlCAborts(true)
	terminal.SetMultiLineMode(true)
	terminal.SetTabCompletionStyle(liner.TabPrints)
	terminal.SetWordCompleter(names.complete)
	past := loadHistory(terminal)
	fmt.Fprintln(stderr, "End a statement with a semicolon. Type .help for more, or Ctrl-D to leave.")
	for pending := ""; ; {
		prompt := "quoll> "
		if pending != "" {
			prompt = "  ...> "
		}
		line, err := terminal.Prompt(prompt)
		switch command := strings.Fields(strings.TrimSuffix(strings.TrimSpace(line), ";")); {
		case errors.Is(err, liner.ErrPromptAborted):
			pending = ""
		case errors.Is(err, io.EOF):
			fmt.Fprintln(stderr)
			return nil
		case err != nil:
			return err
		case pending == "" && len(command) == 1 && slices.Contains([]string{".quit", ".exit", "quit", "exit"}, command[0]):
			return nil
		case pending == "" && len(command) > 0 && (command[0][0] == '.' || command[0] == "help"):
			past.add(line)
			s.report(s.command(command))
		default:
			pending = s.enter(pending+line+"\n", past)
		}
	}
}

// enter runs the statements in text once the last is complete. Until then it returns the text.
func (s *session) enter(text string, past history) (pending string) {
	statements, rest := sql.Split(text)
	if rest != "" {
		return text
	} else if statements != nil {
		past.add(text)
		s.report(s.script(text))
	}
	return ""
}

func (s *session) report(err error) {
	if stderr := s.out.cmd.ErrOrStderr(); errors.Is(err, context.Canceled) {
		fmt.Fprintln(stderr, "\rcancelled")
	} else if err != nil {
		fmt.Fprintln(stderr, "error:", explained(err))
	}
}

func (s *session) command(words []string) error {
	switch {
	case words[0] == ".help" || words[0] == "help":
		fmt.Fprint(s.out.cmd.ErrOrStderr(), shellHelp)
	case words[0] == ".format" && len(words) == 2:
		changed := *s.out
		changed.format = words[1]
		if err := changed.check(); err != nil {
			return err
		}
		*s.out = changed
	default:
		return fmt.Errorf("there is no command %q; .help lists them", strings.Join(words, " "))
	}
	return nil
}

// history is what earlier shells were told, in a file that only its user can read. The shell works without the file.
type history struct {
	terminal *liner.State
	path     string
}

func loadHistory(terminal *liner.State) history {
	h := history{terminal: terminal}
	if home, err := os.UserHomeDir(); err == nil {
		h.path = filepath.Join(home, ".quoll_history")
	}
	text, _ := os.ReadFile(h.path)
	for line := range strings.Lines(string(text)) {
		terminal.AppendHistory(strings.TrimSpace(line))
	}
	return h
}

// add appends to the file, so that shells which run side by side keep each other's entries.
func (h history) add(text string) {
	line := syntax.OneLine(text)
	if strings.Contains(line, "\n") { // a line break in quotes has no spelling on one line
		return
	}
	h.terminal.AppendHistory(line)
	if f, err := os.OpenFile(h.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		fmt.Fprintln(f, line)
		_ = f.Close()
	}
}
