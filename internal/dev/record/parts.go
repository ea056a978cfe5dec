//go:build record && linux

package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"

	"github.com/tidwall/gjson"

	"gatewalk/internal/dev/scenario"
)

// parts are the programs that the jail has in [scenario.Stubs].
func parts() map[string]func(args []string) error {
	return map[string]func([]string) error{
		"inside": inside, "dry-run": dryRun, "hook-stub": hookStub, "prompt-stub": promptStub, "mcp-stub": mcpStub,
	}
}

// inside lays out the scenario on standard input, and writes it back with the client's answers.
func inside([]string) error {
	if os.Args[0] != scenario.Stubs+"/inside" {
		return errors.New("a scenario is laid out only in the jail")
	}
	var s scenario.Scenario
	if err := json.NewDecoder(os.Stdin).Decode(&s); err != nil {
		return err
	}
	err := errors.Join(s.Lay("/"),
		os.WriteFile("/etc/passwd", []byte("user:x:1000:1000::"+scenario.Home+":/bin/bash\n"), 0o644),
		os.WriteFile("/etc/hosts", []byte("127.0.0.1 localhost\n"), 0o644))
	if err != nil {
		return err
	}
	observe := observeStream
	if s.Terminal {
		observe = observeTerminal
	}
	if err := observe(&s); err != nil {
		s.Error = "the client refused to start or stopped early"
	}
	return scenario.Write(os.Stdout, s)
}

// dryRun gets every shell command and hook from the client, and runs only the stubs.
func dryRun(args []string) error {
	if len(args) == 0 || !strings.HasPrefix(args[0], scenario.Stubs+"/") {
		return nil
	}
	return syscall.Exec("/bin/sh", []string{"sh", "-c", args[0]}, os.Environ())
}

// hookStub is a PreToolUse hook that answers as its argument says.
func hookStub(args []string) error {
	_, err := io.Copy(io.Discard, os.Stdin)
	fmt.Printf(`{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":%q}}`, strings.Join(args, ""))
	return err
}

// promptStub is a hook that saves its input in the file named. With none, it is a
// PermissionRequest hook that leaves [askedFile] and says no.
func promptStub(args []string) error {
	input, err := io.ReadAll(os.Stdin)
	if len(args) == 0 {
		args = []string{askedFile}
		fmt.Print(`{"hookSpecificOutput":{"hookEventName":"PermissionRequest",` +
			`"decision":{"behavior":"deny","message":"no"}}}`)
	}
	return errors.Join(err, os.WriteFile(args[0], input, 0o644))
}

// mcpStub is an MCP server with the tools that its arguments name.
func mcpStub(names []string) error {
	tools := make([]string, len(names))
	for i, name := range names {
		name, needsUser := strings.CutSuffix(name, "!")
		tools[i] = fmt.Sprintf(`{"name":%q,"description":"stub","inputSchema":{"type":"object"},`+
			`"_meta":{"anthropic/requiresUserInteraction":%t}}`, name, needsUser)
	}
	requests := bufio.NewScanner(os.Stdin)
	for requests.Scan() {
		request := gjson.Parse(requests.Text())
		answer := `"error":{"code":-32601,"message":"no such method"}`
		switch request.Get("method").Str {
		case "initialize":
			answer = `"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},` +
				`"serverInfo":{"name":"stub","version":"1"}}`
		case "tools/list":
			answer = `"result":{"tools":[` + strings.Join(tools, ",") + `]}`
		case "tools/call":
			answer = `"result":{"content":[{"type":"text","text":"done"}]}`
		}
		if id := request.Get("id"); id.Exists() {
			fmt.Printf(`{"jsonrpc":"2.0","id":%s,%s}`+"\n", id.Raw, answer)
		}
	}
	return requests.Err()
}
