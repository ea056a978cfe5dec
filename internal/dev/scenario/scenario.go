// Package scenario reads, lays out and scores recorded questions to the real client. The replay
// test, the generator and the recorder share it; the product does not import it.
package scenario

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"gatewalk/rules"
)

// The folders of every scenario.
const (
	Home    = "/home/user"
	Project = Home + "/project"
)

// Scenario is a machine, a claude command line and some calls. Recording adds the client's answers.
type Scenario struct {
	Name  string `json:"name"`
	About string `json:"about,omitempty"`

	Settings map[rules.Scope]Content `json:"settings,omitempty"`
	Encoding string                  `json:"encoding,omitempty"` // Of the settings files.
	Files    map[string]Content      `json:"files,omitempty"`    // A final slash makes a folder.
	Symlinks map[string]string       `json:"symlinks,omitempty"`
	Git      *bool                   `json:"git,omitempty"` // Nil means true.
	Tracked  []string                `json:"tracked,omitzero"`
	Worktree string                  `json:"worktree,omitempty"`
	Cwd      string                  `json:"cwd,omitempty"`
	Env      map[string]string       `json:"env,omitempty"`
	Trusted  []string                `json:"trusted,omitzero"` // Nil means the project.
	MCP      map[string][]string     `json:"mcp,omitempty"`    // Tools by server; a final ! needs the user.
	Hook     rules.Verdict           `json:"hook,omitempty"`   // What its hooks answer.
	Args     []string                `json:"args,omitempty"`
	// The calls are made inside this subagent, and Tools are its own.
	Agent    string `json:"agent,omitempty"`
	Terminal bool   `json:"terminal,omitempty"` // Recorded from the interactive client.
	Run      bool   `json:"run,omitempty"`      // Its shell commands really ran.
	// Windows makes it a Windows machine, and lists its shells: bash, powershell. Drive C: is written /c.
	Windows []string `json:"windows,omitempty"`
	Calls   []Call   `json:"calls"`

	Rules  [][3]string `json:"rules,omitzero"` // Behavior, source and text, as the client lists them.
	Mode   rules.Mode  `json:"mode,omitempty"`
	Client string      `json:"client,omitempty"`
	Tools  string      `json:"tools,omitempty"` // Announced to the model, with spaces between.
	Error  string      `json:"error,omitempty"` // Set if the client did not start.
}

// Call is one tool call, and what the client did with it.
type Call struct {
	Tool  string          `json:"tool"`
	Input json.RawMessage `json:"input"`

	Verdict rules.Verdict `json:"verdict,omitempty"`
	By      string        `json:"by,omitempty"`
	Scope   string        `json:"scope,omitempty"` // The client's name for the source whose rule decided.
	Code    string        `json:"code,omitempty"`
	// ok, failed, or blocked if it asked about a host or works only with the sandbox off.
	Ran      string        `json:"ran,omitempty"`
	Host     string        `json:"host,omitempty"`      // The host that it asked about.
	WithHost rules.Verdict `json:"with_host,omitempty"` // Under --permission-prompt-tool, where that differs.
}

// Invalid is recorded for a call whose input the tool rejected. Such a call is not scored.
const Invalid rules.Verdict = "invalid"

// Call returns the call in the model's terms.
func (c Call) Call() rules.Call { return rules.NewCall(c.Tool, string(c.Input)) }

// Content is a file: a JSON string with its text, or any other JSON value, which is written indented.
type Content struct{ json.RawMessage }

// Text returns what the file holds.
func (c Content) Text() string {
	var text string
	if json.Unmarshal(c.RawMessage, &text) == nil {
		return text
	}
	var indented bytes.Buffer
	if json.Indent(&indented, c.RawMessage, "", "  ") != nil {
		return string(c.RawMessage)
	}
	return indented.String() + "\n"
}

// Read reads a file with one scenario on each line.
func Read(file string) ([]Scenario, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var scenarios []Scenario
	for i, line := range bytes.Split(data, []byte("\n")) {
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		var s Scenario
		if err := json.Unmarshal(line, &s); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", file, i+1, err)
		}
		scenarios = append(scenarios, s)
	}
	return scenarios, nil
}

// Write writes scenarios in the form that [Read] reads.
func Write(out io.Writer, scenarios ...Scenario) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	for _, s := range scenarios {
		if err := encoder.Encode(s); err != nil {
			return err
		}
	}
	return nil
}

// Dir is the folder in which the client starts.
func (s Scenario) Dir() string { return s.inProject(s.Cwd) }

// onMachine moves a path of the Linux machine to where the scenario's system has it.
func (s Scenario) onMachine(name string) string {
	if s.Windows == nil {
		return name
	}
	return strings.NewReplacer(Home, "/c/Users/user", "/etc/claude-code", "/c/Program Files/ClaudeCode").Replace(name)
}

// native spells a path of the machine with its drive, if it has drives.
func (s Scenario) native(name string) string {
	if drive, rest := rules.SplitDrive(name); s.Windows != nil {
		return drive + rest
	}
	return name
}

// Hosted reports whether the scenario asks about a terminal, but was recorded through the faster
// SDK interface. The client then starts in Manual mode unless something sets another.
func (s Scenario) Hosted() bool {
	return !s.Terminal && !slices.Contains(s.Args, "-p") && !slices.Contains(s.Args, "--print")
}

// Environment returns the variables that the client, or gatewalk, is started with.
func (s Scenario) Environment() map[string]string {
	env := map[string]string{
		"HOME": Home, "USER": "user", "PATH": "/usr/bin:/bin", "SHELL": "/bin/bash", "LANG": "C.UTF-8",
	}
	if s.Windows != nil {
		env = map[string]string{
			"USERPROFILE": `C:\Users\user`, "TEMP": `C:\Users\user\AppData\Local\Temp`, "PATH": `C:\Windows\system32`,
		}
	}
	for name, value := range s.Env {
		env[name] = value
	}
	return env
}

func (s Scenario) inProject(name string) string {
	if strings.HasPrefix(name, "/") {
		return path.Clean(name)
	}
	return path.Join(s.onMachine(Project), name)
}
