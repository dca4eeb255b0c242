//go:build !race && !checked

package checked

// Enabled is false in this build.
const Enabled = false
