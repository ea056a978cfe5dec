// Gatewalk shows what Claude Code will do with a tool call, and which line of which file decides it.
//
//go:debug updatemaxprocs=0
package main

import (
	"os"

	_ "gatewalk/internal/stack"
	"gatewalk/ui"
)

func main() { os.Exit(ui.Run(os.Args[1:])) }
