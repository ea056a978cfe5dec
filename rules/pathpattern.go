package rules

import (
	"path"
	"slices"
	"strings"
)

// pathPattern is the specifier of a Read or Edit rule: a gitignore pattern below one of four anchors.
type pathPattern struct {
	anchor      anchor
	segments    []string // In lower case, because the client ignores case. "**" spans folders.
	foldersOnly bool
	negated     bool
}

type anchor uint8

const (
	atStart  anchor = iota // path or ./path
	atSource               // /path
	atHome                 // ~/path
	atRoot                 // //path
)

func compilePath(specifier string, behavior Behavior) pathPattern {
	var p pathPattern
	text := specifier
	switch {
	case strings.HasPrefix(text, "//"):
		p.anchor, text = atRoot, text[1:]
	case strings.HasPrefix(text, "~/"):
		p.anchor, text = atHome, text[1:]
	case strings.HasPrefix(text, "/"):
		p.anchor = atSource
	default:
		text, p.negated = strings.CutPrefix(strings.TrimPrefix(text, "./"), "!")
	}
	text = strings.ToLower(strings.TrimRight(text, " "))
	if behavior == AllowRule && strings.HasPrefix(text, "#") {
		return p // A comment, as in git.
	}
	for strings.Contains(text, "//") {
		text = strings.ReplaceAll(text, "//", "/")
	}
	text = strings.ReplaceAll(text, "[^", `[\^`) // The client has no negated classes.
	if strings.HasSuffix(text, "/**/") {
		text += "*"
	}
	// The client cuts a final /** off, so src/** covers src itself and, for deny and ask, any src.
	if folder, ok := strings.CutSuffix(text, "/**"); ok && folder != "" {
		text = folder
		if behavior == AllowRule && !strings.Contains(text, "/") {
			text = "/" + text
		}
	}
	text, p.foldersOnly = strings.CutSuffix(text, "/")
	if text == "" {
		return p
	}
	if !strings.Contains(text, "/") {
		text = "**/" + text
	}
	p.segments = strings.Split(strings.TrimPrefix(text, "/"), "/")
	if last := len(p.segments) - 1; p.segments[last] == "**" {
		p.segments[last] = "*"
	}
	return p
}

func (p pathPattern) key() string { return longestLiteral(strings.Join(p.segments, "/")) }

// Anchor returns the folder below which a Read or Edit rule's pattern applies.
func (p *Policy) Anchor(rule *Rule) string {
	switch anchor := rule.path.anchor; {
	case anchor == atRoot:
		return "/"
	case anchor == atHome:
		return p.Place.Home
	case anchor == atSource && rule.Source.Anchor != "":
		return rule.Source.Anchor
	}
	return p.Place.Dir
}

// depths reports, for each leading part of a relative path in lower case, whether the pattern
// matches it. As in git, a pattern that matches a folder covers all below it. It returns nil if
// none matches, and takes time in proportion to the two lengths multiplied.
func (p pathPattern) depths(relative string) []bool {
	if len(p.segments) == 0 || relative == "" {
		return nil
	}
	names := strings.Split(relative, "/")
	reached := make([]bool, len(names)+1) // How many names the segments so far can have consumed.
	reached[0] = true
	for _, segment := range p.segments {
		first := slices.Index(reached, true)
		if first < 0 {
			return nil
		}
		for n := len(names); n >= first; n-- {
			reached[n] = segment == "**" || n > 0 && reached[n-1] && matchName(segment, names[n-1])
		}
	}
	if p.foldersOnly {
		reached[len(names)] = false
	}
	if !slices.Contains(reached, true) {
		return nil
	}
	return reached
}

func matchName(segment, name string) bool {
	matched, _ := path.Match(segment, name) // A malformed pattern matches nothing.
	return matched
}

// consumed returns what the stars stand for in a path that the pattern matches. It is for show:
// what stands before the pattern's first literal, and after a folder that it names, counts as one.
func (p pathPattern) consumed(subject string) []Span {
	lower := strings.ToLower(subject)
	if len(lower) != len(subject) {
		return nil
	}
	pattern := "*" + strings.NewReplacer("**/", "*", "?", "*").Replace(strings.Join(p.segments, "/"))
	spans := newWildcard(pattern).consumed(lower)
	if spans == nil {
		spans = newWildcard(pattern + "/*").consumed(lower)
	}
	return spans
}
