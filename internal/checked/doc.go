// Package checked switches on costly assertions in builds with -race or -tags checked.
package checked
