package main

import (
	"encoding/json"
	"slices"
	"strings"

	"gatewalk/internal/dev/scenario"
	"gatewalk/rules"
)

// settingsFile is the part of a settings file that the generator varies.
type settingsFile struct {
	Permissions struct {
		Allow       []string   `json:"allow,omitempty"`
		Ask         []string   `json:"ask,omitempty"`
		Deny        []string   `json:"deny,omitempty"`
		DefaultMode rules.Mode `json:"defaultMode,omitempty"`
		Directories []string   `json:"additionalDirectories,omitempty"`
	} `json:"permissions"`
	Sandbox json.RawMessage `json:"sandbox,omitempty"`
	Hooks   json.RawMessage `json:"hooks,omitempty"`
}

var fileScopes = []rules.Scope{rules.User, rules.User, rules.Project, rules.Project, rules.Project,
	rules.Local, rules.Local, rules.Managed}

// scenario makes a machine with some calls, and rules of which many bear on those calls.
func (g generator) scenario(name string, calls int) scenario.Scenario {
	s := scenario.Scenario{Name: name, Files: map[string]scenario.Content{}, MCP: map[string][]string{}}
	for _, file := range g.words["existing"] {
		s.Files[file] = content("x\n")
	}
	for _, skill := range g.words["skill-file"] {
		name, matter, _ := strings.Cut(skill, " ")
		s.Files[".claude/skills/"+name+"/SKILL.md"] = content("---\ndescription: d\n" + matter + "\n---\nx\n")
	}
	for _, name := range g.words["mcp"] {
		server, tool := rules.SplitMCP(name)
		s.MCP[server] = append(s.MCP[server], tool)
	}
	section := "call"
	switch {
	case !g.windows:
	case g.chance(12):
		s.Windows, section = []string{"powershell"}, "powershell-call"
	default:
		s.Windows = []string{"bash", "powershell"}
	}
	for range calls {
		call, err := rules.ParseCall(g.say(section))
		if err != nil {
			panic(err) // words.txt is at fault.
		}
		s.Calls = append(s.Calls, scenario.Call{Tool: call.Tool, Input: withRequiredInput(call)})
	}
	files := g.settings(&s)
	if !g.windows {
		s.Calls = append(warmUp(), s.Calls...)
	}
	s.Settings = map[rules.Scope]scenario.Content{}
	for scope, file := range files {
		s.Settings[scope] = content(file)
	}
	return s
}

// warmUp returns calls that get a session under way: until a command has run, the client prompts for
// any line that sets a variable. The second is for the recorder's run without a host.
func warmUp() []scenario.Call {
	return []scenario.Call{{Tool: "Bash", Input: json.RawMessage(`{"command":"true"}`)},
		{Tool: "Bash", Input: json.RawMessage(`{"command":"true\ntrue"}`)}}
}

// settings chooses the rules, the mode and the rest, and puts each in a file or on the command line.
func (g generator) settings(s *scenario.Scenario) map[rules.Scope]*settingsFile {
	files := map[rules.Scope]*settingsFile{}
	somewhere := func() *settingsFile {
		scope := pick(g, fileScopes)
		if files[scope] == nil {
			files[scope] = &settingsFile{}
		}
		return files[scope]
	}
	for range 4 + g.IntN(len(s.Calls)) {
		rule, lists := g.rule(pick(g, s.Calls).Call()), &somewhere().Permissions
		switch n := g.IntN(100); {
		case n < 3 && !slices.Contains(s.Args, "--allowedTools"):
			s.Args = append(s.Args, "--allowedTools", rule)
		case n < 65:
			lists.Allow = append(lists.Allow, rule)
		case n < 80:
			lists.Ask = append(lists.Ask, rule)
		default:
			lists.Deny = append(lists.Deny, rule)
		}
	}
	if mode := pick(g, append(rules.Modes(), rules.Manual, rules.Manual)); g.chance(75) {
		s.Args = append(s.Args, "--permission-mode", string(mode))
	} else {
		somewhere().Permissions.DefaultMode = mode
	}
	if g.chance(20) {
		s.Args = append(s.Args, "-p")
	}
	if g.chance(15) {
		somewhere().Permissions.Directories = []string{g.say("extra-dir")}
	}
	if g.chance(8) {
		somewhere().Sandbox = json.RawMessage(g.say("sandbox"))
	}
	if g.chance(8) && !g.windows {
		s.Hook = pick(g, []rules.Verdict{rules.Allow, rules.Allow, rules.Ask, rules.Deny})
		somewhere().Hooks = json.RawMessage(`{"PreToolUse":[{"matcher":"` + g.say("matcher") +
			`","hooks":[{"type":"command","command":"` + scenario.Stubs + `/hook-stub ` + string(s.Hook) + `"}]}]}`)
	}
	if g.chance(8) {
		s.Trusted = []string{}
	}
	if g.chance(6) {
		s.Cwd = "src"
	}
	return files
}

// rule makes a rule as someone might who wanted to cover a call, or picks an unrelated one.
func (g generator) rule(call rules.Call) string {
	words := strings.Fields(call.Argument)
	if call.Tool != "Bash" || g.chance(25) {
		return g.say("rule")
	}
	if i := slices.IndexFunc(words, func(w string) bool { return w == "&&" || w == "|" }); i >= 0 && g.chance(50) {
		words = words[i+1:]
	}
	prefix := strings.Join(words[:min(1+g.IntN(3), len(words))], " ")
	return rules.RuleText("Bash", pick(g, []string{
		prefix + " *", prefix + " *", prefix + ":*", prefix + ":*", words[0] + " *", words[0] + ":*", prefix + "*",
		call.Argument, words[0] + " * " + words[len(words)-1],
	}))
}

// requiredInput is what tools demand besides their argument.
var requiredInput = map[string]string{
	"Write":    `"content":"{}"`,
	"Edit":     `"old_string":"","new_string":"{}"`,
	"WebFetch": `"prompt":"p"`,
	"Agent":    `"description":"d","prompt":"p"`,
	"Monitor":  `"description":"d","timeout_ms":1000`,
	"Grep":     `"pattern":"x"`,
	"Glob":     `"pattern":"*"`,
}

func withRequiredInput(call rules.Call) json.RawMessage {
	input := call.JSON()
	if more := requiredInput[call.Tool]; more != "" && call.Input == "" {
		input = strings.TrimSuffix(input, "}") + "," + more + "}"
	}
	return json.RawMessage(input)
}

func content[T string | *settingsFile](value T) scenario.Content {
	raw, err := json.Marshal(value)
	if err != nil {
		panic(err) // words.txt is at fault.
	}
	return scenario.Content{RawMessage: raw}
}
