package settings

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"gatewalk/internal/text/secret"
	"gatewalk/rules"
	"gatewalk/rules/shell"
)

// arity says how many of the following words a flag takes.
type arity uint8

const (
	unknownFlag arity = iota
	noValue
	oneValue
	optionalValue // One word, unless it is a flag.
	manyValues    // One word, and all after it up to the next flag.
)

// arityOf is the client's table of flags.
func arityOf(flag string) arity {
	switch flag {
	case "-p", "--print", "--dangerously-skip-permissions", "--allow-dangerously-skip-permissions", "--strict-mcp-config",
		"--bare", "--safe-mode", "--restricted", "--disable-slash-commands", "--ax-screen-reader", "--bg", "--background",
		"--chrome", "--no-chrome", "-c", "--continue", "--enable-auto-mode", "--exclude-dynamic-system-prompt-sections",
		"--fork-session", "--forward-subagent-text", "--ide", "--init", "--init-only", "--include-hook-events",
		"--include-partial-messages", "--maintenance", "--no-session-persistence", "--replay-user-messages", "--tmux",
		"--verbose", "-v", "--version", "-h", "--help":
		return noValue
	case "--permission-mode", "--permission-prompt-tool", "--permission-prompts", "--settings", "--setting-sources",
		"--plugin-dir", "--agent", "--agents", "--advisor", "--append-subagent-system-prompt", "--append-system-prompt",
		"--append-system-prompt-file", "--autocompact", "--debug-file", "--effort", "--environment", "--exec",
		"--fallback-model", "--input-format", "--json-schema", "--max-budget-usd", "--max-turns", "--model", "-n", "--name",
		"--output-format", "--plugin-url", "--ref", "--remote-control-session-name-prefix", "--session-id",
		"--system-prompt", "--system-prompt-file", "--teammate-mode", "--managed-settings":
		return oneValue
	case "-d", "--debug", "--cloud", "--from-pr", "--prompt-suggestions", "--remote", "--remote-control", "--rc",
		"-r", "--resume", "--teleport", "-w", "--worktree":
		return optionalValue
	case "--allowedTools", "--allowed-tools", "--disallowedTools", "--disallowed-tools", "--tools", "--mcp-config",
		"--add-dir", "--betas", "--channels", "--dangerously-load-development-channels", "--file":
		return manyValues
	}
	return unknownFlag
}

// maxLaunchLine bounds what the shell parser gets of a claude line, in bytes.
const maxLaunchLine = 64 << 10

// ReadLaunch is [ParseLaunch] for a line that is quoted as in a shell. Without an environment nothing is
// expanded, so that a stored line means the same on every machine.
func ReadLaunch(line string, getenv func(name string) string) (rules.Launch, error) {
	if len(strings.TrimPrefix(line, "claude ")) > maxLaunchLine {
		return rules.Launch{}, fmt.Errorf("the claude line is longer than %d kB", maxLaunchLine>>10)
	}
	switch args, err := shell.Split(line, getenv); {
	case strings.HasSuffix(line, `\`):
		return rules.Launch{}, errors.New("a claude line cannot go on in the next line")
	case errors.Is(err, shell.ErrExpands) && getenv != nil:
		return rules.Launch{}, errors.New("gatewalk could not read these flags, as it expands only variables; write the value out, or put it in single quotes")
	case errors.Is(err, shell.ErrExpands):
		return rules.Launch{}, errors.New("nothing is expanded in a claude line; write the value out, or put it in single quotes")
	case err != nil:
		return rules.Launch{}, errors.New("a shell could not read this claude line; put each rule in quotes")
	default:
		return ParseLaunch(args)
	}
}

// ParseLaunch reads a claude command line. A leading word "claude" is optional. It fails where
// the client would, except that a flag which gatewalk does not know is only noted.
func ParseLaunch(args []string) (rules.Launch, error) {
	if len(args) > 0 && args[0] == "claude" {
		args = args[1:]
	}
	launch := rules.Launch{Args: args}
	for _, use := range scanFlags(args) {
		if err := applyFlag(&launch, use.flag, use.values); err != nil {
			return launch, err
		}
	}
	settleTools(&launch)
	rememberCredentials(args, launch)
	return launch, nil
}

// rememberCredentials keeps a credential of the command line masked in the pieces that reading has
// torn it into, where nothing marks it as one any more.
func rememberCredentials(args []string, launch rules.Launch) {
	secret.RememberFlags(args, slices.Concat(launch.Allowed, launch.Disallowed, launch.Tools, launch.Unknown))
}

// settleTools takes --tools default for no flag at all.
func settleTools(launch *rules.Launch) {
	if slices.Equal(launch.Tools, []string{"default"}) {
		launch.Tools = nil
	}
}

// flagUse is a flag with its values or, with no flag, a word of the prompt.
type flagUse struct {
	flag   string
	values []string // Each is a word, or the end of one.
	word   int      // The index of the word that holds the flag.
	first  int      // That of the word that holds the first value.
}

// scanFlags gives each flag of a command line its values, as the client does.
func scanFlags(args []string) []flagUse {
	var uses []flagUse
	ended := false
	for next := 0; next < len(args); {
		at, word := next, args[next]
		next++
		switch {
		case word == "--" && !ended:
			ended = true
		case ended || !isFlag(word):
			uses = append(uses, flagUse{values: []string{word}, word: at, first: at})
		default:
			for word != "" {
				use := flagUse{word: at, first: at}
				if use.flag, use.values, word = splitFlag(word); use.values == nil {
					count := valueCount(arityOf(use.flag), args[next:])
					use.values, use.first, next = args[next:next+count], next, next+count
				}
				uses = append(uses, use)
			}
		}
	}
	return uses
}

func isFlag(word string) bool { return len(word) > 1 && word[0] == '-' }

// splitFlag parts --flag=value, -nvalue, and -pc, whose remainder -c is a flag of its own.
func splitFlag(word string) (flag string, values []string, remainder string) {
	if strings.HasPrefix(word, "--") {
		if flag, value, ok := strings.Cut(word, "="); ok {
			return flag, []string{value}, ""
		}
		return word, nil, ""
	}
	switch takes := arityOf(word[:2]); {
	case len(word) == 2 || takes == unknownFlag:
		return word, nil, ""
	case takes == noValue:
		return word[:2], nil, "-" + word[2:]
	}
	return word[:2], []string{word[2:]}, ""
}

// valueCount says how many of the words after a flag belong to it.
func valueCount(takes arity, words []string) int {
	if len(words) == 0 || takes == unknownFlag || takes == noValue || takes == optionalValue && isFlag(words[0]) {
		return 0
	}
	count := 1
	for takes == manyValues && count < len(words) && !isFlag(words[count]) {
		count++
	}
	return count
}

func applyFlag(launch *rules.Launch, flag string, values []string) (err error) {
	switch takes := arityOf(flag); {
	case flag == "": // The prompt.
	case takes == unknownFlag:
		launch.Unknown = append(launch.Unknown, flag)
	case len(values) == 0 && (takes == oneValue || takes == manyValues):
		return fmt.Errorf("the claude flag %s needs a value", flag)
	case len(values) > 0 && takes == noValue && flag != "--tmux":
		return fmt.Errorf("the claude flag %s takes no value", flag)
	case rules.IsUnmodelledFlag(flag):
		launch.Unmodelled = append(launch.Unmodelled, flag)
	}
	switch flag {
	case "-p", "--print":
		launch.Print = true
	case "--permission-prompt-tool":
		launch.PromptTool = values[0]
	case "--permission-prompts":
		if launch.NoPrompts = values[0] == "none"; !launch.NoPrompts && values[0] != "host" {
			return fmt.Errorf("--permission-prompts takes host or none, not %q", values[0])
		}
	case "--permission-mode":
		var ok bool
		if launch.Mode, ok = rules.ParseMode(values[0]); !ok {
			return fmt.Errorf("--permission-mode takes %s, not %q", modeNames, values[0])
		}
	case "--dangerously-skip-permissions":
		launch.SkipPermissions = true
	case "--allow-dangerously-skip-permissions":
		launch.BypassAvailable = true
	case "--allowedTools", "--allowed-tools":
		launch.Allowed = append(launch.Allowed, splitRules(values...)...)
	case "--disallowedTools", "--disallowed-tools":
		launch.Disallowed = slices.Concat(launch.Disallowed, splitRules(values...), nestedRules(values))
	case "--tools":
		launch.Tools = append(append([]string{}, launch.Tools...), splitRules(values...)...)
	case "--settings":
		launch.Settings = values[0]
	case "--setting-sources":
		launch.SettingSources, err = parseScopes(values[0])
	case "--mcp-config":
		launch.MCPConfigs = append(launch.MCPConfigs, values...)
	case "--strict-mcp-config":
		launch.StrictMCP = true
	case "--add-dir":
		launch.AddDirs = append(launch.AddDirs, values...)
	case "--plugin-dir":
		launch.PluginDirs = append(launch.PluginDirs, values...)
	case "--managed-settings":
		launch.HostPolicy = values[0]
	case "--model":
		launch.Model = values[0]
	case "-w", "--worktree", "--plugin-url":
		launch.Unknown = append(launch.Unknown, flag) // They act on files that do not exist yet.
	case "--json-schema":
		launch.Schema = true
	case "--agent":
		launch.Agent = values[0]
	case "--agents":
		launch.Agents = values[0]
	case "--chrome", "--no-chrome":
		launch.Chrome = new(flag == "--chrome")
	case "--ide":
		launch.IDE = true
	case "--bare":
		launch.Bare = true
	case "--safe-mode":
		launch.SafeMode = true
	case "--restricted":
		launch.Restricted = true
	case "--disable-slash-commands":
		launch.NoSkills = true
	}
	return err
}

// listOf returns the list to which a flag adds rules, or "".
func listOf(flag string) rules.Behavior {
	switch flag {
	case "--allowedTools", "--allowed-tools":
		return rules.AllowRule
	case "--disallowedTools", "--disallowed-tools":
		return rules.DenyRule
	}
	return ""
}

const modeNames = "default, manual, acceptEdits, plan, auto, dontAsk or bypassPermissions"

func parseScopes(list string) ([]rules.Scope, error) {
	scopes := []rules.Scope{}
	if list == "" {
		return scopes, nil
	}
	for name := range strings.SplitSeq(list, ",") {
		scope := rules.Scope(strings.TrimSpace(name))
		if scope != rules.User && scope != rules.Project && scope != rules.Local {
			return nil, errors.New("--setting-sources takes user, project and local, with commas between them")
		}
		scopes = append(scopes, scope)
	}
	return scopes, nil
}

// splitRules parts lists of rules at the commas and spaces outside parentheses. Like the client,
// it does not count nested ones.
func splitRules(lists ...string) []string {
	var texts []string
	for _, list := range lists {
		start, inside := 0, false
		for i, c := range list + "," {
			if c == '(' || c == ')' {
				inside = c == '('
			}
			if i == len(list) || !inside && (c == ',' || c == ' ') {
				if text := strings.TrimSpace(list[start:i]); text != "" {
					texts = append(texts, text)
				}
				start = i + 1
			}
		}
	}
	return texts
}

// nestedRules finds the rules that [splitRules] tears apart at an inner parenthesis. For deny rules,
// the client keeps the whole as well as the pieces.
func nestedRules(lists []string) []string {
	var texts []string
	for _, list := range lists {
		start, depth := 0, 0
		for i := 0; i <= len(list); i++ {
			switch {
			case i == len(list) || depth == 0 && (list[i] == ',' || list[i] == ' '):
				if text := list[start:i]; depth == 0 && len(splitRules(text)) > 1 {
					texts = append(texts, text)
				}
				start = i + 1
			case list[i] == '\\' && i+1 < len(list):
				i++
			case list[i] == '(':
				depth++
			case list[i] == ')':
				depth = max(depth-1, 0)
			}
		}
	}
	return texts
}
