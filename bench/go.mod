module github.com/quolldf/quoll/bench

go 1.26.0

replace github.com/quolldf/quoll => ../

require github.com/quolldf/quoll v0.0.0-00010101000000-000000000000

require (
	github.com/andybalholm/brotli v1.3.0 // indirect
	github.com/apache/arrow-go/v18 v18.9.0 // indirect
	github.com/clipperhouse/uax29/v2 v2.7.0 // indirect
	github.com/google/flatbuffers v25.12.19+incompatible // indirect
	github.com/klauspost/compress v1.21.0 // indirect
	github.com/mattn/go-runewidth v0.0.34 // indirect
	github.com/parquet-go/bitpack v1.0.3 // indirect
	github.com/parquet-go/parquet-go v0.32.1 // indirect
	github.com/pierrec/lz4/v4 v4.1.33 // indirect
	github.com/zeebo/xxh3 v1.2.1 // indirect
	golang.org/x/sys v0.51.0 // indirect
	golang.org/x/text v0.45.0 // indirect
)
