// Package option reads the values of package opt out of a call's trailing arguments.
package option

import "slices"

// Find returns the last option of type T, and whether there is one.
func Find[T, Option any](options []Option) (found T, ok bool) {
	for _, o := range slices.Backward(options) {
		if found, ok = any(o).(T); ok {
			break
		}
	}
	return found, ok
}

// Or returns the last option of the type of fallback, or else fallback.
func Or[T, Option any](options []Option, fallback T) T {
	if found, ok := Find[T](options); ok {
		return found
	}
	return fallback
}

// Get returns the last option of type T, or else its zero value.
func Get[T, Option any](options []Option) T {
	found, _ := Find[T](options)
	return found
}

// Without returns the options that are not of type T.
func Without[T, Option any](options []Option) []Option {
	return slices.DeleteFunc(slices.Clone(options), func(o Option) bool {
		_, is := any(o).(T)
		return is
	})
}
