package main

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/minio/minio-go/v7"

	"github.com/quolldf/quoll/internal/s3test"
)

func TestPaidOrdersOfBothSourcesAreUploaded(t *testing.T) {
	b := s3test.New(t)
	b.Setenv(t)
	b.Put(t, "old.csv", "id,customer,status,qty,price\n1,ada li,paid,3,0.1\n2,bo,open,1,5\n")
	b.Put(t, "new.jsonl", `{"id":3,"customer":"CY","status":"paid","qty":2,"price":2.5}`)
	if err := run(t.Context(), b.Path("old.csv"), b.Path("new.jsonl"), b.Path("orders.json")); err != nil {
		t.Fatal(err)
	}
	object, err := b.Client.GetObject(t.Context(), b.Name, "orders.json", minio.GetObjectOptions{})
	if err != nil {
		t.Fatal(err)
	}
	var got []map[string]any
	if err := json.NewDecoder(object).Decode(&got); err != nil || !reflect.DeepEqual(got, []map[string]any{
		{"id": 1.0, "customer": "Ada Li", "qty": 3.0, "price": 0.1, "total": 0.3},
		{"id": 3.0, "customer": "Cy", "qty": 2.0, "price": 2.5, "total": 5.0},
	}) {
		t.Error(got, err)
	}
}
