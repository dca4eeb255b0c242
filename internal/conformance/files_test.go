package conformance

import (
	"strings"
	"testing"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/format"
	"github.com/quolldf/quoll/format/csv"
	"github.com/quolldf/quoll/format/json"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
)

// fromText reads a file's text in a format.
func fromText(f format.Format, text string, options ...opt.ForRead) twin {
	return func(x data) any {
		return got(frame.Read(x.ctx, "text", append(options, frame.As(f), frame.On(x.backend), frame.FromReader(strings.NewReader(text)))...))
	}
}

// toText writes the rows of a small table that pass a filter, which keeps their labels.
func toText(f format.Format, options ...opt.ForWrite) twin {
	return func(x data) any {
		var out strings.Builder
		err := x.csv("k,n,f\nz,0,0\n\"a,é\",1,1234.5\nb,2,\n").Filter(expr.Col("n").Gt(0)).WriteAs(x.ctx, &out, f, options...)
		return got(strings.TrimSuffix(out.String(), "\n"), err)
	}
}

func TestFiles(t *testing.T) {
	check(t, "files",
		differs(`csv('c,z\nNA,00501\nNone,1\n')`, `D({'c':[nan,'None'],'z':['00501','1']})`, fromText(csv.Format, "c,z\nNA,00501\nNone,1\n")),
		same(`csv('a,a\n1,2\n')`, fromText(csv.Format, "a,a\n1,2\n")),
		refuses(`csv('a,b\n1,2,3\n')`, "the row has 3 fields", fromText(csv.Format, "a,b\n1,2,3\n")),
		differs(`D({'a':[1]}).to_csv()`, `D({'a':[1]}).to_csv(index=False)`, func(x data) any {
			var out strings.Builder
			err := x.D("a", values{1}).WriteCSV(x.ctx, &out)
			return got(out.String(), err)
		}),
		fails(`csv('')`, "is empty", fromText(csv.Format, "")),
		same(`pd.read_csv(file('k,a,b\nx,1,2\nx,3,4\né,5,6'),index_col='k',usecols=['b','k'],nrows=2)`,
			fromText(csv.Format, "k,a,b\nx,1,2\nx,3,4\né,5,6", opt.IndexCol{"k"}, opt.UseCols{"b", "k"}, opt.NRows(2))),
		same(`pd.read_csv(file('k,j,v\nx,1,2\ny,3,4'),index_col=['j','k'])`, fromText(csv.Format, "k,j,v\nx,1,2\ny,3,4", opt.IndexCol{"j", "k"})),
		fails(`pd.read_csv(file('a\n1'),usecols=['b'])`, `no such column "b"`, fromText(csv.Format, "a\n1", opt.UseCols{"b"})),
		same(`pd.read_csv(file('1,x\n2,y'),header=None)`, fromText(csv.Format, "1,x\n2,y", opt.Header(false))),
		same(`pd.read_csv(file('1,x\n2,y'),names=['a','b','c'])`, fromText(csv.Format, "1,x\n2,y", opt.Names{"a", "b", "c"})),
		same(`pd.read_csv(file('p,q\n1,x'),names=['a','b'],header=0)`, fromText(csv.Format, "p,q\n1,x", opt.Names{"a", "b"}, opt.Header(true))),
		same(`pd.read_csv(file('T\n\na,b\n1,2\nsum,2\n'),skiprows=2,skipfooter=1)`, fromText(csv.Format, "T\n\na,b\n1,2\nsum,2\n", opt.SkipRows(2), opt.SkipFooter(1))),
		same(`pd.read_csv(file('a,b\n1.5,?\n-9,x\n-9.0,NA'),na_values=['?','-9'])`, fromText(csv.Format, "a,b\n1.5,?\n-9,x\n-9.0,NA", opt.NAValues{"?", "-9"})),
		same(`pd.read_csv(file('a,b\nNA,\nnull,x'),keep_default_na=False)`, fromText(csv.Format, "a,b\nNA,\nnull,x", opt.KeepDefaultNA(false))),
		same(`pd.read_csv(file('a;b\n1.234;1,234\n2;1.000,5'),sep=';',decimal=',',thousands='.')`,
			fromText(csv.Format, "a;b\n1.234;1,234\n2;1.000,5", opt.Separator(';'), opt.Decimal(','), opt.Thousands('.'))),
		same(`pd.read_csv(file('#t\na,b\n1,"x#y"\n2,w #v'),comment='#')`, fromText(csv.Format, "#t\na,b\n1,\"x#y\"\n2,w #v", opt.Comment('#'))),
		same(`pd.read_csv(file(' a  b\n1\t "x y"'),sep=r'\s+')`, fromText(csv.Format, " a  b\n1\t \"x y\"", opt.Spaces)),
		same(`pd.read_csv(file('é\n€'.encode('cp1252')),encoding='cp1252')`, fromText(csv.Format, "\xe9\n\x80", opt.Encoding("cp1252"))),
		same(`pd.read_csv(file('a,b,c\n1,1,z\n2,2,y'),dtype={'a':str,'b':float,'c':'category'})`,
			fromText(csv.Format, "a,b,c\n1,1,z\n2,2,y", opt.Types{"a": dtype.String, "b": dtype.Float64, "c": dtype.Category()})),
		same(`pd.read_csv(file('d,v\n01/02/2024 08:30,1\n,2'),parse_dates=['d'],dayfirst=True,index_col='d')`,
			fromText(csv.Format, "d,v\n01/02/2024 08:30,1\n,2", opt.ParseDates{"d"}, opt.DayFirst(true), opt.IndexCol{"d"})),
		same(`pd.read_csv(file('d\n24|31|Jan'),sep=',',parse_dates=['d'],date_format='%y|%d|%b')`,
			fromText(csv.Format, "d\n24|31|Jan", opt.Separator(','), opt.ParseDates{"d"}, opt.Format("%y|%d|%b"))),
		same(`pd.read_csv(file('d\n2024-03-31T01:00+01:00'),parse_dates=['d'])`, fromText(csv.Format, "d\n2024-03-31T01:00+01:00", opt.ParseDates{"d"})),
		refuses(`pd.read_csv(file('d\n01/02/2024'),parse_dates=['d'])`, "opt.DayFirst", fromText(csv.Format, "d\n01/02/2024", opt.ParseDates{"d"})),
		same(`pd.read_json(file('{"a":1,"t":["é"]}\n{"b":{"x":true},"a":2.5}'),lines=True)`, fromText(json.Lines, `{"a":1,"t":["é"]}`+"\n"+`{"b":{"x":true},"a":2.5}`)),
		same(`pd.read_json(file('{"a":{"3":1,"5":2},"b":{"3":"x"}}'))`, fromText(json.Format, `{"a":{"3":1,"5":2},"b":{"3":"x"}}`)),
		same(`pd.read_json(file('{"p":{"a":1},"q":{"a":2}}'),orient='index')`, fromText(json.Format, `{"p":{"a":1},"q":{"a":2}}`, opt.OrientIndex)),
		same(`pd.read_json(file('{"columns":["a"],"index":["p","p"],"data":[[1],[2]]}'),orient='split')`,
			fromText(json.Format, `{"columns":["a"],"index":["p","p"],"data":[[1],[2]]}`)),
		same(`pd.read_json(file('[[1,"x"],[2,null]]'))`, fromText(json.Format, `[[1,"x"],[2,null]]`)),
		same(`D({'k':['a,é','b'],'n':[1,2],'f':[1234.5,nan]},index=[1,2]).to_csv()[:-1]`, toText(csv.Format, opt.WithIndex(true))),
		same(`D({'k':['a,é','b'],'f':[1234.5,nan]}).to_csv(index=False,columns=['f','k'],sep=';',na_rep='?',float_format='%.2f',decimal=',',header=False)[:-1]`,
			toText(csv.Format, opt.UseCols{"f", "k"}, opt.Separator(';'), opt.NARep("?"), opt.FloatFormat("%.2f"), opt.Decimal(','), opt.Header(false))),
		same(`D({'k':['a,é','b'],'n':[1,2],'f':[1234.5,nan]},index=[1,2]).to_json(force_ascii=False)`, toText(json.Format, opt.OrientColumns)),
		same(`D({'k':['a,é','b'],'n':[1,2],'f':[1234.5,nan]},index=[1,2]).to_json(orient='split',force_ascii=False)`, toText(json.Format, opt.OrientSplit)),
		same(`D({'k':['a,é','b'],'n':[1,2],'f':[1234.5,nan]}).to_json(orient='records',lines=True,force_ascii=False)[:-1]`, toText(json.Lines)),
	)
}
