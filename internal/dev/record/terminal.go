//go:build record && linux

package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/creack/pty"
	"github.com/tidwall/gjson"

	"gatewalk/internal/dev/scenario"
	"gatewalk/rules"
)

// Hooks leave these files, which is how a prompt and the mode are seen without reading the screen.
const (
	askedFile   = "/tmp/asked"
	startedFile = "/tmp/started"
	waitTool    = "WaitForMcpServers"
)

// session plays a model that makes all the calls in one turn of the interactive client.
type session struct {
	sync.Mutex
	scenario    *scenario.Scenario
	offered     []string
	made, waits int
	undo        func()
	progress    chan bool // True when the last call is judged.
}

// observeTerminal fills in a scenario's answers from the interactive client.
func observeTerminal(s *scenario.Scenario) error {
	t := &session{scenario: s, progress: make(chan bool, len(s.Calls)+1)}
	model := serveModel(t.nextUse)
	hooks := fmt.Sprintf(`{"hooks":{"PermissionRequest":[{"hooks":[{"type":"command","command":"%s/prompt-stub"}]}],`+
		`"UserPromptSubmit":[{"hooks":[{"type":"command","command":"%[1]s/prompt-stub %s"}]}]}}`, scenario.Stubs, startedFile)
	client := clientCommand(s, model.URL, prompt, "--settings", hooks)
	screen, err := pty.Start(client)
	if err != nil {
		return err
	}
	go func() { _, _ = io.Copy(io.Discard, screen) }()
	for done := false; !done && err == nil; {
		select {
		case done = <-t.progress:
		case <-time.After(patience / 2):
			err = errors.New("the client stopped, or waits at a dialog")
		}
	}
	_ = client.Process.Kill() // It has no other way out that leaves the answers as they are.
	t.Lock()
	defer t.Unlock()
	started, _ := os.ReadFile(startedFile) // It is absent if the client did not start.
	s.Mode, s.Tools = rules.Mode(gjson.GetBytes(started, "permission_mode").Str), strings.Join(t.offered, " ")
	return err
}

func (t *session) nextUse(request gjson.Result) toolUse {
	t.Lock()
	defer t.Unlock()
	calls, offered := t.scenario.Calls, announced(request)
	switch {
	case len(offered) == 0 || t.made > len(calls): // A side request, such as the one for a title.
		return toolUse{}
	case t.made > 0:
		if !t.judge(request) {
			return toolUse{}
		}
	case slices.Contains(offered, waitTool) && t.waits < 2:
		t.waits++
		return toolUse{fmt.Sprint("wait_", t.waits), waitTool, "{}"}
	default:
		t.offered = slices.DeleteFunc(offered, func(name string) bool { return name == waitTool })
	}
	i := t.made
	t.made++
	t.progress <- i == len(calls)
	if i == len(calls) {
		return toolUse{}
	}
	t.undo = undoWrite(t.scenario, calls[i])
	return toolUse{callID(i), calls[i].Tool, string(calls[i].Input)}
}

// judge gives the last call its verdict, if the request carries its result.
func (t *session) judge(request gjson.Result) bool {
	call := &t.scenario.Calls[t.made-1]
	result := resultIn(request, callID(t.made-1))
	if !result.Exists() {
		return false
	}
	switch asked := os.Remove(askedFile) == nil; {
	case !slices.Contains(t.offered, call.Tool):
		call.Verdict = rules.Hidden
	case asked:
		call.Verdict = rules.Ask
	default:
		call.Verdict = verdictInWords(*call, result, true)
	}
	t.undo()
	return true
}
