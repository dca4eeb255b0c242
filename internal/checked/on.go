//go:build race || checked

package checked

// Enabled is true in this build.
const Enabled = true
