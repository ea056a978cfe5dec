// Gatewalk shows what Claude Code will do with a tool call, and which line of which file decides it.
//
//go:debug updatemaxprocs=0
package main

import (
	"os"

	"gatewalk/ui"
)

func main() {
	growStack(0)
	os.Exit(ui.Run(os.Args[1:]))
}

// growStack has the runtime enlarge the stack once, while it is empty. Doubling it three times in
// the middle of a decision takes a twentieth of a whole check.
//
//go:noinline
func growStack(i int) byte {
	if i == 0 {
		return 0 // The frame is reserved by now, and none of its pages is touched.
	}
	var frame [56 << 10]byte
	return frame[i]
}
