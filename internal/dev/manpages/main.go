// Manpages writes gatewalk's man pages into a folder. It is a program of its own so that gatewalk
// does not carry a Markdown renderer, or pay for one as it starts.
package main

import (
	"log"
	"os"

	"github.com/spf13/cobra/doc"

	"gatewalk/ui"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: go run ./internal/dev/manpages FOLDER")
	}
	root := ui.Command()
	root.DisableAutoGenTag = true
	err := os.MkdirAll(os.Args[1], 0o755)
	if err == nil {
		err = doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "gatewalk", Manual: "gatewalk manual"}, os.Args[1])
	}
	if err != nil {
		log.Fatal(err)
	}
}
