package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"github.com/quolldf/quoll/frame"
)

type earning struct {
	Item    string
	Revenue float64
}

func TestRequestsShareAFrameAndParametersStayData(t *testing.T) {
	handler := top(frame.FromRows([]string{"city", "item", "qty", "price"}, [][]any{
		{"Oslo", "apple", 2, 1.5}, {"Oslo", "pear", 1, 4.0}, {"Rome", "apple", 4, 1.0}, {"L'Aquila", `fig "(x`, 1, 0.5},
	}))
	var requests sync.WaitGroup
	for query, want := range map[string][]earning{
		"limit=2":                  {{"apple", 7}, {"pear", 4}},
		"city=Oslo":                {{"pear", 4}, {"apple", 3}},
		"city=Oslo&like=pp":        {{"apple", 3}},
		"city=L'Aquila":            {{`fig "(x`, 0.5}},
		"like=(":                   {{`fig "(x`, 0.5}},
		"like=.*":                  {},
		"city=city":                {},
		"city=x'+OR+'1'%3D'1":      {},
		"limit=0":                  nil,
		"limit=999999999999999999": nil,
	} {
		for range 8 {
			requests.Go(func() {
				reply := httptest.NewRecorder()
				handler(reply, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/top?"+query, nil))
				var got []earning
				if want == nil && reply.Code == http.StatusBadRequest {
					return
				}
				if err := json.Unmarshal(reply.Body.Bytes(), &got); err != nil || want == nil || !slices.Equal(got, want) {
					t.Errorf("%s: got %d %s, want %v", query, reply.Code, reply.Body, want)
				}
			})
		}
	}
	requests.Wait()
}
