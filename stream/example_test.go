package stream_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/quolldf/quoll/stream"
)

func ExampleStream_ToFrame() {
	type click struct{ Page string }
	clicks := stream.FromJSONLines[click](strings.NewReader(`{"Page": "/health"}` + "\n" + `{"Page": "/shop"}`))
	fmt.Println(clicks.Filter(func(c click) bool { return c.Page != "/health" }).ToFrame(context.Background()))
	// Output:
	//     Page
	// 0  /shop <nil>
}
