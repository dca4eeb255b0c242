package loose

import "strconv"

// MakeUnique renames as pandas does: an empty name to "Unnamed: 2", repeats to a.1 and a.2.
func MakeUnique(names []string) {
	taken := make(map[string]int, len(names)) // the next suffix, or 0 if the name is yet to come
	var named, unnamed []int
	for i, name := range names {
		if name == "" {
			names[i], unnamed = "Unnamed: "+strconv.Itoa(i), append(unnamed, i)
		} else {
			named = append(named, i)
		}
		taken[names[i]] = 0
	}
	for _, i := range append(named, unnamed...) {
		name := names[i]
		suffix := taken[name]
		for clash := suffix > 0; clash; suffix++ {
			names[i] = name + "." + strconv.Itoa(suffix)
			_, clash = taken[names[i]]
		}
		taken[names[i]], taken[name] = 1, max(suffix, 1)
	}
}

// Markers are pandas' spellings of a missing value, apart from None.
var Markers = []string{
	"", "#N/A", "#N/A N/A", "#NA", "-1.#IND", "-1.#QNAN", "-NaN", "-nan", "1.#IND", "1.#QNAN",
	"<NA>", "N/A", "NA", "NULL", "NaN", "n/a", "nan", "null",
}
