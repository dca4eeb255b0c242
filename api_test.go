package quoll_test

import (
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// publicPackages returns the documentation of the packages that programs import.
func publicPackages(t *testing.T) (all []*doc.Package) {
	for _, line := range goList(t, "-f", "{{.Name}}\t{{.ImportPath}}\t{{.Dir}}", "./...") {
		f := strings.Split(line, "\t")
		if f[0] == "main" || strings.Contains(f[1], "/internal/") {
			continue
		}
		paths, _ := filepath.Glob(filepath.Join(f[2], "*.go"))
		positions, files := token.NewFileSet(), make([]*ast.File, len(paths))
		for i, path := range paths {
			var err error
			if files[i], err = parser.ParseFile(positions, path, nil, parser.ParseComments); err != nil {
				t.Fatal(err)
			}
		}
		p, err := doc.NewFromFiles(positions, files, f[1])
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, p)
	}
	return all
}

// comments returns the doc comment of each of a package's exported names. A group's comment serves all its values.
func comments(p *doc.Package) map[string]string {
	all, funcs, values := map[string]string{"": p.Doc}, p.Funcs, slices.Concat(p.Consts, p.Vars)
	for _, t := range p.Types {
		all[t.Name], funcs, values = t.Doc, slices.Concat(funcs, t.Funcs, t.Methods), slices.Concat(values, t.Consts, t.Vars)
	}
	for _, f := range funcs {
		all[strings.TrimPrefix(f.Recv+"."+f.Name, ".")] = f.Doc
	}
	for _, v := range values {
		for _, spec := range v.Decl.Specs {
			spec := spec.(*ast.ValueSpec)
			all[spec.Names[0].Name] = v.Doc + spec.Doc.Text()
		}
	}
	return all
}

func TestEveryExportedNameHasADocComment(t *testing.T) {
	for _, p := range publicPackages(t) {
		for name, comment := range comments(p) {
			if comment == "" && !strings.HasSuffix(name, ".String") {
				t.Errorf("%s.%s has none", p.ImportPath, name)
			}
		}
	}
}

func TestOptionsComeThroughAnInterfaceCalledFor(t *testing.T) {
	for _, p := range publicPackages(t) {
		funcs := p.Funcs
		for _, t := range p.Types {
			funcs = slices.Concat(funcs, t.Funcs, t.Methods)
		}
		for _, f := range funcs {
			for _, param := range f.Decl.Type.Params.List {
				trailing, ok := param.Type.(*ast.Ellipsis)
				if !ok {
					continue
				}
				name := types.ExprString(trailing.Elt)
				isOption := strings.HasPrefix(name, "opt.") || len(param.Names) > 0 && param.Names[0].Name == "options"
				if isOption && !strings.HasPrefix(strings.TrimPrefix(name, "opt."), "For") {
					t.Errorf("%s.%s takes ...%s", p.ImportPath, f.Name, name)
				}
			}
		}
	}
}
