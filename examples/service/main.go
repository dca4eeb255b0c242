// Service loads a file of sales once, and answers questions about it in JSON. All requests share the one frame.
//
//	service sales.csv localhost:8080
//	curl 'localhost:8080/top?city=Oslo&like=app&limit=3'
//
// The file has the columns city, item, qty and price.
package main

import (
	"bytes"
	"cmp"
	"context"
	"log"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
)

func main() {
	if log.SetFlags(0); len(os.Args) != 3 {
		log.Fatal("usage: service FILE ADDRESS")
	}
	sales, err := frame.Read(context.Background(), os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	routes := http.NewServeMux()
	routes.Handle("GET /top", http.TimeoutHandler(top(sales), 10*time.Second, "the query took too long"))
	server := http.Server{Addr: os.Args[2], Handler: routes, ReadHeaderTimeout: 5 * time.Second}
	log.Fatal(server.ListenAndServe())
}

// top answers with the items that earned most. Parameters enter the query as values, so none is read as a name, a pattern or SQL.
func top(sales *frame.DataFrame) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		limit, err := strconv.Atoi(cmp.Or(r.FormValue("limit"), "10"))
		if err != nil || limit < 1 || limit > 1000 {
			http.Error(w, "limit must be a whole number from 1 to 1000", http.StatusBadRequest)
			return
		}
		rows := sales.Filter(expr.Col("item").Str().Contains(r.FormValue("like"), opt.Regex(false)))
		if city := r.FormValue("city"); city != "" {
			rows = rows.Filter(expr.Col("city").Eq(city))
		}
		best := rows.GroupBy("item").Agg(expr.Col("qty").Mul(expr.Col("price")).Sum().As("revenue")).NLargest(limit, "revenue").ResetIndex()

		// The query stops if the client leaves. The buffer keeps a failure from following half an answer.
		var body bytes.Buffer
		if err := best.WriteJSON(r.Context(), &body); err != nil {
			log.Print(err)
			http.Error(w, "the query failed", http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = body.WriteTo(w) // nobody is left to hear of a failure
	}
}
