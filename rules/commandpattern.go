package rules

import "strings"

// commandPattern is the specifier of a Bash or PowerShell rule.
type commandPattern struct {
	wildcard wildcard
	bare     string // What it also matches when it ends in a lone " *": the command without arguments.
}

func compileCommand(specifier string) commandPattern {
	if prefix, ok := strings.CutSuffix(specifier, ":*"); ok {
		return commandPattern{wildcard{prefix + " ", ""}, prefix}
	}
	pattern := commandPattern{wildcard: newWildcard(specifier)}
	if prefix, ok := strings.CutSuffix(specifier, " *"); ok && len(pattern.wildcard) == 2 {
		pattern.bare = prefix
	}
	return pattern
}

func invalidCommandPattern(specifier string) string {
	if specifier == ":*" {
		return "nothing stands before :*"
	}
	return ""
}

func (c commandPattern) key() string { return strings.TrimSuffix(c.wildcard[0], " ") }

func (c commandPattern) matches(command string) bool {
	return c.wildcard.matches(command) || c.bare != "" && command == c.bare
}

func (c commandPattern) consumed(command string) []Span { return c.wildcard.consumed(command) }
