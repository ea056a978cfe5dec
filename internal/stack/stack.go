// Package stack enlarges the main goroutine's stack as the program loads.
//
// The runtime would double it several times on the way to an answer, and walk all its frames each
// time, which takes a twentieth of a whole check. This package imports nothing, so it loads before
// the libraries do, while the stack is still empty.
package stack

func init() { reserve(0) }

//go:noinline
func reserve(i int) byte {
	if i == 0 {
		return 0 // The frame is reserved by now, and none of its pages is touched.
	}
	var frame [56 << 10]byte
	return frame[i]
}
