package quoll_test

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// declarations is what code in the manual may use without saying where it comes from.
const declarations = `
var (
	ctx       context.Context
	df, other *frame.DataFrame
	sales     *frame.DataFrame
	s, t      *frame.Series
	e         expr.Expr
	g         frame.Groups
	db        database.DB
	w         io.Writer
	r         io.Reader
	err       error
)

type Sale struct {
	Item  string
	Price float64
}
`

var (
	standardPackages = []string{"context", "errors", "fmt", "io", "log", "math", "os", "slices", "strconv", "strings", "time"}

	codeBlock     = regexp.MustCompile("(?s)```go\n(.*?)```")
	codeSpan      = regexp.MustCompile("`([^`\n]+)`")
	qualified     = regexp.MustCompile(`(?:^|[^\w./])([a-z]\w+)\.([A-Z]\w*)`)
	portingHeader = regexp.MustCompile(`^\| (pandas|gota) \| Quoll \|`)
	// leftOut matches what a fragment need not do.
	leftOut = regexp.MustCompile(`not used|missing return|too many return values|no new variables|redeclared in this block`)
)

// manualPackages returns an importer, and the path of each package that the manual may name.
func manualPackages(t *testing.T, files *token.FileSet) (types.Importer, map[string]string) {
	exports, paths := map[string]string{}, map[string]string{}
	for _, line := range goList(t, slices.Concat([]string{"-deps", "-export", "-f", "{{.ImportPath}} {{.Name}} {{.Export}}", "./..."}, standardPackages)...) {
		if f := strings.SplitN(line, " ", 3); len(f) == 3 {
			exports[f[0]] = f[2]
			if strings.HasPrefix(f[0], module) && f[1] != "main" && !strings.Contains(f[0], "/internal/") || slices.Contains(standardPackages, f[0]) {
				paths[path.Base(f[0])] = f[0]
			}
		}
	}
	return importer.ForCompiler(files, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) }), paths
}

// fragments returns a page's blocks of Go, and the second column of its porting tables.
func fragments(page string) (all []string) {
	for _, block := range codeBlock.FindAllStringSubmatch(page, -1) {
		all = append(all, block[1])
	}
	porting := false
	for line := range strings.Lines(page) {
		cells := strings.Split(strings.ReplaceAll(line, `\|`, "¦"), "|")
		if porting = len(cells) > 3 && (porting || portingHeader.MatchString(line)); porting {
			for _, span := range codeSpan.FindAllStringSubmatch(cells[2], -1) {
				all = append(all, strings.ReplaceAll(span[1], "¦", "|"))
			}
		}
	}
	return all
}

func TestTheManualsCodeCompiles(t *testing.T) {
	files := token.NewFileSet()
	imports, paths := manualPackages(t, files)
	prelude := "package manual\n"
	for _, path := range paths {
		prelude += fmt.Sprintf("import %q\n", path)
	}
	pages, _ := filepath.Glob("docs/*.md")
	for _, name := range append(pages, "README.md") {
		page, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, code := range fragments(string(page)) {
			source := code
			if !strings.HasPrefix(code, "package ") {
				source = prelude + declarations + "func _() {\n" + code + "\n}"
			}
			file, err := parser.ParseFile(files, name, source, 0)
			if err != nil {
				t.Errorf("%s: %s: %v", name, code, err)
				continue
			}
			config := types.Config{Importer: imports, Error: func(err error) {
				if message := err.(types.Error).Msg; !leftOut.MatchString(message) { //nolint:errorlint // the checker promises this type
					t.Errorf("%s: %s: %s", name, code, message)
				}
			}}
			_, _ = config.Check("manual", files, []*ast.File{file}, nil) // each error is reported above
		}
		for _, span := range codeSpan.FindAllString(string(page), -1) {
			for _, m := range qualified.FindAllStringSubmatch(span, -1) {
				if p, err := imports.Import(paths[m[1]]); err == nil && p.Scope().Lookup(m[2]) == nil && !isStandardSQL(m[1], m[2]) {
					t.Errorf("%s: there is no %s.%s", name, m[1], m[2])
				}
			}
		}
	}
}

func isStandardSQL(pkg, name string) bool {
	return pkg == "sql" && (strings.HasPrefix(name, "Null") || name == "DB" || name == "Open")
}
