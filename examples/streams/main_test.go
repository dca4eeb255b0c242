package main

func Example() {
	main()
	// Output:
	// [-1 6 6 10 15 9]
	// a 1
	// a 8
	// b 4
	// a 16
}
