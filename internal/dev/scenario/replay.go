package scenario

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/gates"
	"gatewalk/settings"
)

// scopes translates the client's names for sources.
var scopes = map[string]rules.Scope{
	"policySettings": rules.Managed, "flagSettings": rules.CLI, "cliArg": rules.CLI,
	"localSettings": rules.Local, "projectSettings": rules.Project, "userSettings": rules.User,
}

// installed are the programs that the client found when the corpus was recorded.
var installed = []string{"/usr/bin/bwrap", "/usr/bin/socat", "/usr/bin/git", "/opt/pwsh/bin/pwsh"}

// Policy lays the scenario out in the empty folder root and reads it as gatewalk would.
func (s Scenario) Policy(root string) (*rules.Policy, error) {
	if err := s.Lay(root); err != nil {
		return nil, err
	}
	for _, program := range installed {
		file := filepath.Join(root, program)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			return nil, err
		}
		if err := os.WriteFile(file, nil, 0o755); err != nil {
			return nil, err
		}
	}
	launch, err := settings.ParseLaunch(s.Args)
	if err != nil {
		return nil, err
	}
	query := settings.Query{Launch: launch, Question: rules.Question{Hook: s.Hook, Agent: s.Agent}, Everything: true}
	for _, call := range s.Calls {
		if call.Tool == "Skill" {
			query.Skills = append(query.Skills, call.Call().Argument)
		}
	}
	if s.Hosted() {
		query.Question.DefaultMode = rules.Manual
	}
	host := settings.Under(root, s.native(s.Dir()), s.Environment())
	if s.Windows != nil {
		host = host.As("windows")
	}
	return settings.Load(host, query)
}

// Differences lists where a policy disagrees with what was recorded from the client.
func (s Scenario) Differences(policy *rules.Policy) []string {
	if s.Error != "" {
		if policy.Refusal() == nil && s.Client == "" && !s.Terminal {
			return []string{"the client did not start, and gatewalk sees no reason"}
		}
		return nil
	}
	differences := s.viewDifferences(policy)
	hosted := policy.Setup()
	hosted.Launch.Print, hosted.Launch.PromptTool = true, "stdio"
	for _, call := range s.Calls {
		d := gates.Decide(policy, call.Call())
		for _, wrong := range TraceErrors(policy, &d) {
			differences = append(differences, fmt.Sprintf("trace of %s %s: %s", call.Tool, call.Input, wrong))
		}
		differ := func(what string, client, ours rules.Verdict) {
			differences = append(differences, fmt.Sprintf("%s of %s %s: client %s (%s), gatewalk %s: %s",
				what, call.Tool, call.Input, client, call.Code, ours, d.Reason))
		}
		if call.Verdict != Invalid && call.Verdict != d.Verdict {
			differ("verdict", call.Verdict, d.Verdict)
			continue
		}
		var winner rules.Scope
		if d.Rule != nil {
			winner = d.Rule.Source.Scope
		}
		if scope, named := scopes[call.Scope]; named && scope != winner {
			differ("winner", rules.Verdict(scope), rules.Verdict(winner))
		}
		if wrong := call.blockError(&d); wrong != "" {
			differences = append(differences, fmt.Sprintf("blocks of %s: %s", call.Input, wrong))
		}
		if call.WithHost != "" {
			if verdict, _ := gates.Verdict(rules.Merge(hosted), call.Call()); verdict != call.WithHost {
				differ("verdict with a host", call.WithHost, verdict)
			}
		}
	}
	return differences
}

// blockError says how a decision's blocks differ from what a call met as it ran, or is empty.
func (c Call) blockError(d *gates.Decision) string {
	isHost := func(block gates.Block) bool { return strings.EqualFold(block.Host(), c.Host) }
	switch {
	case c.Ran == "ok" && len(d.Blocks) > 0:
		return "it ran, and gatewalk says: " + d.Blocks[0].Why
	case c.Ran == "blocked" && len(d.Blocks) == 0:
		return "the sandbox blocked it, and gatewalk foresees nothing"
	case c.Host != "" && !slices.ContainsFunc(d.Blocks, isHost):
		return "gatewalk does not name " + c.Host
	}
	return ""
}

// facts is a set of statements about a session: its mode, built-in tools and rules in effect.
type facts map[string]bool

func (s Scenario) facts() facts {
	client := facts{"mode " + string(s.Mode): true}
	for tool := range strings.FieldsSeq(s.Tools) {
		if !rules.IsMCP(tool) && tool != "McpTaskCheck" {
			client["tool "+tool] = true
		}
	}
	for _, rule := range s.Rules {
		if scope, ok := scopes[rule[1]]; ok {
			client[ruleFact(rules.Behavior(rule[0]), scope, rule[2])] = true
		}
	}
	return client
}

func (s Scenario) viewDifferences(policy *rules.Policy) []string {
	mode := policy.Mode().Mode
	if s.Agent != "" { // The client reports only the session's mode and rules.
		mode, s.Rules = s.Mode, nil
	}
	ours := facts{"mode " + string(mode): true}
	for _, offer := range policy.Tools() {
		if offer.Offered() {
			ours["tool "+offer.Tool] = true
		}
	}
	for _, rule := range policy.Rules() {
		if s.Rules != nil && policy.Status(rule).Active() {
			ours[ruleFact(rule.Behavior, rule.Source.Scope, rule.Text)] = true
		}
	}
	return compareFacts("the client", s.facts(), "gatewalk", ours)
}

func compareFacts(nameA string, a facts, nameB string, b facts) []string {
	var lines []string
	for _, fact := range slices.Sorted(maps.Keys(a)) {
		if !b[fact] {
			lines = append(lines, "only "+nameA+" has "+fact)
		}
	}
	for _, fact := range slices.Sorted(maps.Keys(b)) {
		if !a[fact] {
			lines = append(lines, "only "+nameB+" has "+fact)
		}
	}
	return lines
}

// ruleFact evens out the spelling, because the client lists a rule in its own.
func ruleFact(behavior rules.Behavior, scope rules.Scope, text string) string {
	text = strings.TrimSuffix(strings.TrimSuffix(strings.ReplaceAll(text, `\`, ""), "(*)"), "()")
	tool, _, _ := strings.Cut(text, "(")
	return fmt.Sprintf("the %s %s rule %s%s", scope, behavior, rules.CurrentName(tool), text[len(tool):])
}
