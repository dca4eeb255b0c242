package conformance

import (
	"testing"

	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
)

// onNames is the twin that applies e to the column v of the table names.
func onNames(e expr.Expr) twin { return func(x data) any { return of(x.table("names").Col("v"), e) } }

func TestStrings(t *testing.T) {
	s, patterns, anyCase := v.Str(), opt.Regex(true), opt.Case(false)
	names := func(x data) frame.Str { return x.table("names").Col("v").Str() }
	numerals := values{"²", "½", "٣", "一", "Ⅷ", "12", "1a", "", " \t", nil}
	check(t, "strings",
		same(`S(['a',None]).str.contains('a')`, onValues(s.Contains("a"), "a", nil)),
		same(`S(['a.b','axb']).str.contains('a.b')`, onValues(s.Contains("a.b"), "a.b", "axb")),
		same(`S(['a.b','axb']).str.contains('a.b',regex=False)`, onValues(s.Contains("a.b", opt.Regex(false)), "a.b", "axb")),
		same(`S(['é']).str.contains(r'^\w$')`, onValues(s.Contains(`^\w$`), "é")),
		same(`S(['xa','bx','ab','']).str.contains('ab')`, onValues(s.Contains("ab"), "xa", "bx", "ab", "")),
		same(`names.v.str.contains('')`, onNames(s.Contains(""))),
		same(`names.v.str.contains('ÉMILE|neil',case=False)`, onNames(s.Contains("ÉMILE|neil", anyCase))),
		same(`names.v.str.contains(r'\d{2,}',na=True)`, onNames(s.Contains(`\d{2,}`, opt.NA(true)))),
		same(`names.v.str.contains(r'\bb\b|-$')`, onNames(s.Contains(`\bb\b|-$`))),
		same(`S(['a\n','a']).str.contains('a$')`, onValues(s.Contains("a$"), "a\n", "a")),
		same(`S(['ab','b',None],dtype='category').str.contains('a')`, onValues(v.AsType(dtype.Category("ab", "b")).Str().Contains("a"), "ab", "b", nil)),
		fails(`S(['a']).str.contains('(')`, "missing closing )", onValues(s.Contains("("), "a")),
		fails(`S([1]).str.contains('1')`, "it needs string", onValues(s.Contains("1"), 1)),
		refuses(`S(['ab']).str.contains('a(?!c)')`, "lookahead", onValues(s.Contains("a(?!c)"), "ab")),
		refuses(`S(['aa']).str.contains(r'(a)\1')`, "backreference", onValues(s.Contains(`(a)\1`), "aa")),
		same(`S(['ab','cb',None]).str.match('A|b',case=False)`, onValues(s.Match("A|b", anyCase), "ab", "cb", nil)),
		same(`S(['ab','b','aab']).str.fullmatch('a|b|a{1,2}b')`, onValues(s.FullMatch("a|b|a{1,2}b"), "ab", "b", "aab")),
		same(`names.v.str.startswith(('É','a-'))`, onNames(s.StartsWith("É", "a-"))),
		same(`names.v.str.endswith('本')`, onNames(s.EndsWith("本"))),
		same(`names.v.str.count('[aeé]')`, onNames(s.Count("[aeé]"))),
		same(`names.v.str.find('l')`, onNames(s.Find("l"))),
		same(`names.v.str.rfind('l')`, onNames(s.RFind("l"))),

		same(`S(['a.b','axb']).str.replace('a.b','-')`, onValues(s.Replace("a.b", "-"), "a.b", "axb")),
		same(`names.v.str.replace('-','_')`, onNames(s.Replace("-", "_"))),
		same(`names.v.str.replace('-','',n=1)`, onNames(s.Replace("-", "", opt.N(1)))),
		same(`names.v.str.replace('','.')`, onNames(s.Replace("", "."))),
		same(`names.v.str.replace('é','.',case=False)`, onNames(s.Replace("é", ".", anyCase))),
		same(`names.v.str.replace(r'\W+','$',regex=True)`, onNames(s.Replace(`\W+`, "$", patterns))),
		same(`names.v.str.replace(r'(\w+) (\w+)',r'\2, \1',regex=True)`, onNames(s.Replace(`(\w+) (\w+)`, `\2, \1`, patterns))),
		same(`names.v.str.replace(r'(?P<w>\w)',r'\g<w>\g<0>',n=2,regex=True)`, onNames(s.Replace(`(?P<w>\w)`, `\g<w>\g<0>`, opt.N(2), patterns))),
		same(`names.v.str.replace('b*','.',regex=True)`, onNames(s.Replace("b*", ".", patterns))),
		fails(`S(['a']).str.replace('a',r'\1',regex=True)`, "the pattern lacks", onValues(s.Replace("a", `\1`, patterns), "a")),

		same(`S(['é']).str.len()`, onValues(s.Len(), "é")),
		same(`names.v.str.len()`, onNames(s.Len())),
		same(`names.v.str.lower()`, onNames(s.Lower())),
		same(`names.v.str.upper()`, onNames(s.Upper())),
		same(`names.v.str.title()`, onNames(s.Title())),
		same(`S(["o'neil 1st",'@AZ[az{']).str.title()`, onValues(s.Title(), "o'neil 1st", "@AZ[az{")),
		same(`names.v.str.capitalize()`, onNames(s.Capitalize())),
		same(`names.v.str.swapcase()`, onNames(s.SwapCase())),
		same(`names.v.str.casefold()`, onNames(s.CaseFold())),
		same(`S(['İΑΣ']).str.lower()`, onValues(s.Lower(), "İΑΣ")),
		same(`names.v.str.normalize('NFKD')`, onNames(s.Normalize("NFKD"))),
		fails(`S(['a']).str.normalize('X')`, "no normal form", onValues(s.Normalize("X"), "a")),
		same(`S(['\x1f a\xa0',' \tb c\n ','  ',None]).str.strip()`, onValues(s.Strip(), "\x1f a\u00a0", " \tb c\n ", "  ", nil)),
		same(`names.v.str.lstrip()`, onNames(s.LStrip())),
		same(`names.v.str.rstrip()`, onNames(s.RStrip())),
		same(`names.v.str.strip('É-a ')`, onNames(s.Strip("É-a "))),
		same(`names.v.str.lstrip('-').str.rstrip('本-')`, onNames(s.LStrip("-").Str().RStrip("本-"))),
		same(`names.v.str.removeprefix('a-').str.removesuffix('本')`, onNames(s.RemovePrefix("a-").Str().RemoveSuffix("本"))),
		same(`names.v.str[1:3]`, onNames(s.Slice(1, 3))),
		same(`names.v.str[-3:]`, onNames(s.Slice(-3, expr.End))),
		same(`names.v.str[4:-9]`, onNames(s.Slice(4, -9))),
		same(`names.v.str[1::2]`, onNames(s.Slice(1, expr.End, opt.Step(2)))),
		same(`names.v.str[::-1]`, onNames(s.Slice(-1, -expr.End, opt.Step(-1)))),
		same(`names.v.str[5:1:-2]`, onNames(s.Slice(5, 1, opt.Step(-2)))),
		same(`names.v.str.slice_replace(1,3,'_')`, onNames(s.SliceReplace(1, 3, "_"))),
		same(`names.v.str[2]`, onNames(s.Get(2))),
		same(`names.v.str.get(-3)`, onNames(s.Get(-3))),
		same(`names.v.str.zfill(6)`, onNames(s.ZFill(6))),
		same(`names.v.str.pad(7,fillchar='é')`, onNames(s.RJust(7, opt.FillChar('é')))),
		same(`names.v.str.ljust(7)`, onNames(s.LJust(7))),
		same(`names.v.str.center(7,'*')`, onNames(s.Center(7, opt.FillChar('*')))),
		same(`names.v.str.repeat(2)`, onNames(s.Repeat(2))),
		refuses(`S(['ab']).str.repeat(2**20).str.len()`, "limit of 1 MiB", onValues(s.Repeat(1<<20).Str().Len(), "ab")),
		same(`names.v.str.cat([names.v.str[2],names.v],sep='+')`, onNames(s.Cat("+", s.Get(2), v))),

		same(`S(['²','½','٣','一','Ⅷ','12','1a','',' \t',None]).str.isdigit()`, onValues(s.IsDigit(), numerals...)),
		same(`S(['²','½','٣','一','Ⅷ','12','1a','',' \t',None]).str.isdecimal()`, onValues(s.IsDecimal(), numerals...)),
		same(`S(['²','½','٣','一','Ⅷ','12','1a','',' \t',None]).str.isnumeric()`, onValues(s.IsNumeric(), numerals...)),
		same(`S(['²','½','٣','一','Ⅷ','12','1a','',' \t',None]).str.isalpha()`, onValues(s.IsAlpha(), numerals...)),
		same(`S(['²','½','٣','一','Ⅷ','12','1a','',' \t',None]).str.isalnum()`, onValues(s.IsAlnum(), numerals...)),
		same(`S(['²','½','٣','一','Ⅷ','12','1a','',' \t',None]).str.isspace()`, onValues(s.IsSpace(), numerals...)),
		same(`names.v.str.islower()`, onNames(s.IsLower())),
		same(`names.v.str.isupper()`, onNames(s.IsUpper())),
		same(`names.v.str.istitle()`, onNames(s.IsTitle())),
		same(`names.v.str.isascii()`, onNames(s.IsASCII())),

		same(`names.v.str.split()`, onNames(s.Split(""))),
		same(`names.v.str.split(n=1)`, onNames(s.Split("", opt.N(1)))),
		same(`names.v.str.rsplit(n=1)`, onNames(s.RSplit("", opt.N(1)))),
		same(`names.v.str.split('-')`, onNames(s.Split("-"))),
		same(`names.v.str.rsplit('-',n=2)`, onNames(s.RSplit("-", opt.N(2)))),
		same(`names.v.str.split(r'\W+')`, onNames(s.Split(`\W+`))),
		same(`names.v.str.split(r'(-)|\s',n=2)`, onNames(s.Split(`(-)|\s`, opt.N(2)))),
		same(`S(['a||b']).str.split('||',regex=False)`, onValues(s.Split("||", opt.Regex(false)), "a||b")),
		same(`names.v.str.split('-').str[1]`, onNames(s.Split("-").Str().Get(1))),
		same(`names.v.str.split().str[-1]`, onNames(s.Split("").Str().Get(-1))),
		same(`names.v.str.split('[- ]').str[1]`, onNames(s.Split("[- ]").Str().Get(1))),
		same(`names.v.str.split().str.len()`, onNames(s.Split("").Str().Len())),
		same(`names.v.str.split('-').str.join('+')`, onNames(s.Split("-").Str().Join("+"))),
		same(`names.v.str.findall('[a-z]').str[1]`, onNames(s.FindAll("[a-z]").Str().Get(1))),
		same(`names.v.str.split('-',expand=True)`, func(x data) any { return got(names(x).Split(x.ctx, "-")) }),
		same(`names.v.str.rsplit(' ',n=1,expand=True)`, func(x data) any { return got(names(x).RSplit(x.ctx, " ", opt.N(1))) }),
		same(`names.v.str.partition('-')`, func(x data) any { return names(x).Partition("-") }),
		same(`names.v.str.rpartition(' ')`, func(x data) any { return names(x).RPartition(" ") }),

		same(`names.v.str.extract(r'(\w+)',expand=False)`, onNames(s.Extract(`(\w+)`))),
		same(`names.v.str.extract(r'(?P<first>\w+)(?: (\w+))?')`, func(x data) any { return names(x).Extract(`(?P<first>\w+)(?: (\w+))?`) }),
		same(`import re; names.v.str.extract('(é.)',flags=re.I)`, func(x data) any { return names(x).Extract("(é.)", anyCase) }),
		same(`S(['a12\n','3\n\n']).str.extract(r'(\d{,3})$',expand=False)`, onValues(s.Extract(`(\d{,3})$`), "a12\n", "3\n\n")),
		refuses(`S(['ab']).str.extract(r'(?<=a)(b)')`, "lookbehind", func(x data) any { return x.S("ab").Str().Extract(`(?<=a)(b)`) }),
		fails(`S(['a']).str.extract('a')`, "no group", onValues(s.Extract("a"), "a")),
		same(`names.v.str.findall(r'\b\w+\b')`, onNames(s.FindAll(`\b\w+\b`))),
		same(`names.v.str.findall(r'[\W_](.)')`, onNames(s.FindAll(`[\W_](.)`))),
		same(`names.v.str.findall('b*')`, onNames(s.FindAll("b*"))),
		same(`names.v.head(0).str.upper().str.strip().str.len()`, func(x data) any {
			return of(x.table("names").Col("v").Head(0), s.Upper().Str().Strip().Str().Len())
		}),
	)
}
