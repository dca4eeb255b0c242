package conformance

import (
	"strings"
	"testing"

	"github.com/quolldf/quoll/opt"
)

func querying(condition string, options ...opt.ForQuery) twin {
	return func(x data) any { return x.table("sales").Query(condition, options...) }
}

func evaluating(expression string) twin {
	return func(x data) any { return x.table("sales").EvalSeries(expression) }
}

func TestQuery(t *testing.T) {
	check(t, "query",
		same(`sales.query("qty > 2 & price < 2 | shop == 'east'")`, querying(`qty > 2 & price < 2 | shop == 'east'`)),
		same(`sales.query("not paid or qty < 0 and ~paid")`, querying(`not paid or qty < 0 and ~paid`)),
		same(`sales.query("0 < qty <= 7 != price")`, querying(`0 < qty <= 7 != price`)),
		same(`sales.query("shop in ['north', 'east'] and item not in ('pear',)")`, querying(`shop in ['north', 'east'] and item not in ('pear',)`)),
		same(`sales.query("item == ['fig', 'plum'] or qty != [3, 0, -7, 2]")`, querying(`item == ['fig', 'plum'] or qty != [3, 0, -7, 2]`)),
		same(`sales.query("'fig' in item")`, querying(`'fig' in item`)),
		same(`sales.query("qty in price")`, querying(`qty in price`)),
		same(`sales.query("note != note")`, querying(`note != note`)),
		same(`sales.query("note == None or note != 'ripe'")`, querying(`note == None or note != 'ripe'`)),
		same(`sales.query("index % 2 == 1 and ilevel_0 < 4")`, querying(`index % 2 == 1 and ilevel_0 < 4`)),
		same(`sales.query("at >= '2024-03-10' and at < '2024-03-11 12:00'")`, querying(`at >= '2024-03-10' and at < '2024-03-11 12:00'`)),
		same(`sales.query("note.isna() | qty.isin([-7, 7]) | price.between(0, 4, inclusive='neither')")`, querying(`note.isna() | qty.isin([-7, 7]) | price.between(0, 4, inclusive='neither')`)),
		same(`sales.query(r"""item.str.contains(r'^P\w', case=False) & item.str.len() == 4""")`, querying(`item.str.contains(r'^P\w', case=False) & item.str.len() == 4`)),
		same(`sales.query(r"""item.str[0] == '\u00e9' or item.str.slice(1) == 'ig'""")`, querying(`item.str[0] == '\u00e9' or item.str.slice(1) == 'ig'`)),
		same(`sales.query("note.str.startswith('b', na=True)")`, querying(`note.str.startswith('b', na=True)`)),
		same(`sales.query("at.dt.year == 2024 and at.dt.day_name() == 'Sunday'")`, querying(`at.dt.year == 2024 and at.dt.day_name() == 'Sunday'`)),
		same(`sales.query("qty > qty.mean()")`, querying(`qty > qty.mean()`)),
		same(`sales.query("price < inf and paid == True")`, querying(`price < inf and paid == True`)),
		same(`sales.query("qty > 1000")`, querying(`qty > 1000`)),
		same(`sales.eval("-qty ** 2 + 2 ** 3 ** 2 - 7 // 2 * +qty % 5").rename(None)`, evaluating(`-qty ** 2 + 2 ** 3 ** 2 - 7 // 2 * +qty % 5`)),
		same(`sales.eval("qty / 2 + 0x1F + 1_000 + .5e1 + 0o7 + 2 ** -1.").rename(None)`, evaluating(`qty / 2 + 0x1F + 1_000 + .5e1 + 0o7 + 2 ** -1.`)),
		same(`sales.eval("sqrt(abs(price)) + arctan2(qty, 2) + floor(price)").rename(None)`, evaluating(`sqrt(abs(price)) + arctan2(qty, 2) + floor(price)`)),
		same(`sales.eval("~qty + (qty > 1)").rename(None)`, evaluating(`~qty + (qty > 1)`)),
		same(`sales.eval("price.fillna(0).round(1).clip(upper=3).where(paid, -1)").rename(None)`, evaluating(`price.fillna(0).round(1).clip(upper=3).where(paid, -1)`)),
		same(`sales.eval(r"""item.str.upper().str.replace('P', 'a\tb\'\101\d')""").rename(None)`, evaluating(`item.str.upper().str.replace('P', 'a\tb\'\101\d')`)),
		same(`sales.eval("qty.diff().abs().astype('float')").rename(None)`, evaluating(`qty.diff().abs().astype('float')`)),
		fails(`sales.query("qty >")`, `at the end (column 6): expected a value`, querying(`qty >`)),
		fails(`sales.query("qty > 1 price")`, `at "price" (column 9): expected an operator`, querying(`qty > 1 price`)),
		fails(`sales.query("qyt > 1")`, `at "qyt" (column 1): no such column`, querying(`qyt > 1`)),
		fails(`sales.query("qty = 1")`, `write == to compare`, querying(`qty = 1`)),
		fails(`sales.query("shop == 'a")`, `quote is not closed`, querying(`shop == 'a`)),
		fails(`sales.query("qty > @n")`, `no such variable`, querying(`qty > @n`)),
		fails(`sales.query("note is None")`, `isna()`, querying(`note is None`)),
		fails(`sales.query("paid if qty else paid")`, `conditional expression`, querying(`paid if qty else paid`)),
		fails(`sales.query("paid ^ paid")`, `no support for ^`, querying(`paid ^ paid`)),
		fails(`sales.query("paid && paid")`, `use & or and`, querying(`paid && paid`)),
		fails(`sales.query("qty > 007")`, `leading zeros`, querying(`qty > 007`)),
		fails(`sales.query("open(qty)")`, `no support for this name`, querying(`open(qty)`)),
		fails(`sales.query("qty.between(1)")`, `right is lacking`, querying(`qty.between(1)`)),
		fails(`sales.query("item.str.contains('a', cas=False)")`, `does not take this argument`, querying(`item.str.contains('a', cas=False)`)),
		fails(`sales.query("(qty > 1")`, `expected )`, querying(`(qty > 1`)),
		same(`sales.query("qty > @n & shop in @shops | item == @text", local_dict=dict(n=1, shops=['north'], text="' or True or '"))`,
			querying("qty > @n & shop in @shops | item == @text", opt.Locals{"n": 1, "shops": []string{"north"}, "text": "' or True or '"})),
		same(`sales.query("qty not in @s", local_dict=dict(s=S([3,7])))`, func(x data) any { return querying("qty not in @s", opt.Locals{"s": x.S(3, 7)})(x) }),
		same(`D({'unit price':[1,2],'é':[2,2],'index':[5,0]}).query("\x60unit price\x60 < é or index == 1")`, func(x data) any {
			return x.D("unit price", values{1, 2}, "é", values{2, 2}, "index", values{5, 0}).Query("`unit price` < é or index == 1")
		}),
		same(`sales.set_index('shop').query("shop == 'north' or index == 'east'")`, func(x data) any {
			return x.table("sales").SetIndex("shop").Query("shop == 'north' or index == 'east'")
		}),
		same(`sales.eval("total = qty * price # gross\n\n qty = total > 1")`, func(x data) any {
			return x.table("sales").Eval("total = qty * price # gross\n\n qty = total > 1")
		}),
		fails(`sales.eval("a = qty\na + 1")`, "(line 2, column 1): each line must assign", func(x data) any { return x.table("sales").Eval("a = qty\na + 1") }),
		fails(`sales.eval("")`, "each line must assign", func(x data) any { return x.table("sales").Eval("") }),
		fails(`sales.query('('*999+'paid'+')'*999)`, "nests more than 200 deep", querying(strings.Repeat("(", 999)+"paid"+strings.Repeat(")", 999))),
		refuses(`sales.query("qty == '3'")`, "does not take", querying("qty == '3'")),
	)
}
