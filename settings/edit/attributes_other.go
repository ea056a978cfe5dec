//go:build unix && !linux && !darwin

package edit

// keepAttributes keeps none on the systems that the client does not run on.
func keepAttributes(string, string) error { return nil }
