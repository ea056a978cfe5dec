package compare_test

import (
	"flag"
	"testing"
)

// TestMain seeds the property tests, so that they pass or fail alike everywhere.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}
