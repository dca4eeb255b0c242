package flow

import (
	"context"
	"encoding"
	"encoding/json"
	"flag"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/quolldf/quoll/internal/option"
)

// RunArgs is [Workflow.Run] with parameters from a command line, such as os.Args[1:]. Params is a struct. Its field MinQty
// is the flag -min-qty, described by its tag `help:"..."`, with the value in defaults unless given. Further flags are
// -store, -domain and -refresh for those options; -save NAME, which keeps the given parameters; and -use NAME, which starts from those.
// After -help it returns flag.ErrHelp.
func (w Workflow[Params, Result]) RunArgs(ctx context.Context, args []string, defaults Params, options ...ForRun) (result Result, _ error) {
	options, err := w.parse(ctx, args, reflect.ValueOf(&defaults).Elem(), options)
	if err != nil {
		return result, fmt.Errorf("flow: %s: %w", w.Name, err)
	}
	return w.Run(ctx, defaults, options...)
}

var wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z])`)

// parse sets params, and returns the options with those of the flags.
func (w Workflow[Params, Result]) parse(ctx context.Context, args []string, params reflect.Value, options []ForRun) ([]ForRun, error) {
	flags, given := flag.NewFlagSet(w.Name, flag.ContinueOnError), map[string]string{}
	folder, domain := place(options)
	flags.StringVar(&folder, "store", folder, "`folder` for results, history and saved parameters")
	flags.StringVar(&domain, "domain", domain, "`name` of a part of the store, such as production")
	refresh := flags.Bool("refresh", bool(option.Get[Refresh](options)), "run every task again")
	save, use := flags.String("save", "", "keep the given parameters under a `name`"), flags.String("use", "", "start from the parameters of that `name`")
	if params.Kind() != reflect.Struct {
		return nil, fmt.Errorf("the parameters must be a struct, not %s", params.Type())
	}
	for field, value := range params.Fields() {
		name := strings.ToLower(wordStart.ReplaceAllString(field.Name, "$1$3-$2$4"))
		if !field.IsExported() || flags.Lookup(name) != nil {
			return nil, fmt.Errorf("the field %s is not exported, or its flag -%s is taken", field.Name, name)
		}
		flags.Var(parameter{value, name, given}, name, field.Tag.Get("help"))
	}
	if err := flags.Parse(args); err != nil {
		return nil, err
	} else if flags.NArg() > 0 {
		return nil, fmt.Errorf("%q is not a flag", flags.Arg(0))
	}
	if options = append(slices.Clip(options), Store(folder), Domain(domain), Refresh(*refresh)); *save+*use == "" {
		return options, nil
	}
	s, err := open(ctx, options)
	var saved map[string]string
	if err == nil && *use != "" {
		saved, err = s.Parameters(w.Name, *use)
	}
	for name, text := range saved {
		if _, overridden := given[name]; !overridden && err == nil {
			if err = flags.Set(name, text); err != nil {
				err = fmt.Errorf("the saved parameter -%s: %w", name, err)
			}
		}
	}
	if err == nil && *save != "" {
		err = s.SaveParameters(ctx, w.Name, *save, given)
	}
	return options, err
}

// parameter is a field as a flag. Text, durations and types that unmarshal text are spelled as usual, and all else as JSON.
type parameter struct {
	field reflect.Value
	name  string
	given map[string]string
}

func (p parameter) IsBoolFlag() bool { return p.field.Kind() == reflect.Bool }

func (p parameter) String() string {
	if !p.field.IsValid() || p.field.IsZero() {
		return ""
	}
	return fmt.Sprint(p.field)
}

func (p parameter) Set(text string) (err error) {
	p.given[p.name] = text
	p.field.SetZero() // a default list or map is the caller's
	switch target := p.field.Addr().Interface().(type) {
	case *time.Duration:
		*target, err = time.ParseDuration(text)
	case *time.Time:
		if *target, err = time.Parse(time.DateOnly, text); err != nil {
			*target, err = time.Parse(time.RFC3339, text)
		}
	case encoding.TextUnmarshaler:
		err = target.UnmarshalText([]byte(text))
	default:
		if p.field.Kind() == reflect.String {
			p.field.SetString(text)
		} else if json.Unmarshal([]byte(text), target) != nil {
			err = fmt.Errorf("it does not spell a %s in JSON", p.field.Type())
		}
	}
	return err
}
