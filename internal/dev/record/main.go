//go:build record && linux

// Record puts scenarios to an installed Claude Code and lists the answers that changed.
//
//	go run -tags record ./internal/dev/record [-w] [-client FILE] testdata/corpus/*.jsonl
//
// The client runs in a bubblewrap jail with no network and its own /home, /etc and /tmp, against a
// stand-in for the model, so it needs no account. Bash commands and hooks are swapped for a no-op.
// It exits 1 if an answer changed.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/natefinch/atomic"

	"gatewalk/internal/dev/scenario"
)

func main() {
	log.SetFlags(0)
	// Inside the jail this program is mounted under several names, one for each part that it plays.
	if part, ok := parts()[filepath.Base(os.Args[0])]; ok {
		if err := part(os.Args[1:]); err != nil {
			log.Fatal(err)
		}
		return
	}
	write := flag.Bool("w", false, "write the new answers back to the files")
	client := flag.String("client", "claude", "the client's native `program`")
	pwsh := flag.String("pwsh", "",
		"a PowerShell installation, with bin/pwsh in this `folder`; without one, its scenarios are kept as they are")
	flag.Parse()

	j, err := newJail(*client, *pwsh)
	if err != nil {
		log.Fatal(err)
	}
	changed := 0
	for _, file := range flag.Args() {
		n, err := rerecord(j, file, *write)
		if err != nil {
			log.Fatal(err)
		}
		changed += n
	}
	fmt.Printf("%d answers changed\n", changed)
	if changed > 0 {
		os.Exit(1)
	}
}

func newJail(client, pwsh string) (jail, error) {
	for _, needed := range []string{"bwrap", "socat"} { // Without socat the client's sandbox is silently off.
		if _, err := exec.LookPath(needed); err != nil {
			return jail{}, err
		}
	}
	client, err := exec.LookPath(client)
	if err != nil {
		return jail{}, err
	}
	self, err := os.Executable()
	return jail{self: self, client: client, pwsh: pwsh}, err
}

// rerecord prints how the client's answers differ from those in a file, and counts the differences.
func rerecord(j jail, file string, write bool) (int, error) {
	before, err := scenario.Read(file)
	if err != nil {
		return 0, err
	}
	if slices.ContainsFunc(before, func(s scenario.Scenario) bool { return s.Windows != nil || s.Run }) {
		fmt.Printf("%s: skipped, because it has Windows machines or commands that really run\n", file)
		return 0, nil
	}
	after, err := j.recordAll(before)
	if err != nil {
		return 0, err
	}
	count := 0
	for i, s := range after {
		for _, change := range scenario.Changes(before[i], s) {
			fmt.Printf("%s: %s: %s\n", file, s.Name, change)
			count++
		}
	}
	if !write {
		return count, nil
	}
	var out bytes.Buffer
	if err := scenario.Write(&out, after...); err != nil {
		return count, err
	}
	return count, atomic.WriteFile(file, &out)
}
