package settings

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/pattern"
	"gatewalk/rules/shell"
	"gatewalk/settings/internal/cmdline"
)

// maxLaunchLine bounds what the shell parser gets of a claude line, in bytes.
const maxLaunchLine = 64 << 10

const writeOut = "write the value out, or put it in single quotes"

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
		return rules.Launch{}, errors.New("gatewalk could not read these flags, as it expands only variables; " + writeOut)
	case errors.Is(err, shell.ErrExpands):
		return rules.Launch{}, errors.New("nothing is expanded in a claude line; " + writeOut)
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
	for _, use := range cmdline.Scan(args) {
		if err := cmdline.Apply(&launch, use.Flag, use.Values); err != nil {
			return launch, err
		}
	}
	cmdline.SettleTools(&launch)
	cmdline.RememberCredentials(args, launch)
	return launch, nil
}

// PermissionFlags returns the flags of a running client that bear on permissions, with their values.
// Its prompts are left out, also those inside JSON.
func PermissionFlags(args []string) (kept []string) {
	var launch rules.Launch
	for _, use := range cmdline.Scan(args) {
		values := slices.Clone(use.Values)
		switch takes := cmdline.ArityOf(use.Flag); {
		case takes == cmdline.UnknownFlag && !flagName().MatchString(use.Flag):
			continue // A prompt can start with a dash.
		case use.Flag == "-w", use.Flag == "--worktree": // Its name is its folder.
		case takes != cmdline.OneValue && takes != cmdline.ManyValues:
			values = nil // It may be a prompt, and no verdict depends on it.
		case len(values) == 0:
			values = []string{""} // An empty last argument, as in --tools "", does not survive being read.
		case use.Flag == "--json-schema":
			values = []string{"{}"}
		}
		for i, value := range values {
			values[i] = promptInJSON().ReplaceAllString(value, `$1"…"`)
		}
		// A flag bears if it changes the launch. An empty list of rules does not, but lint tells of it.
		before := launch
		err := cmdline.Apply(&launch, use.Flag, values)
		if err != nil || !reflect.DeepEqual(launch, before) || cmdline.ListOf(use.Flag) != "" {
			kept = append(append(kept, use.Flag), values...)
		}
	}
	return kept
}

var (
	flagName     = pattern.Regexp(`^--?[A-Za-z][\w-]{0,60}$`)
	promptInJSON = pattern.Regexp(`("(?:prompt|initialPrompt|description)"\s*:\s*)"(?:[^"\\]|\\.)+"`)
)
