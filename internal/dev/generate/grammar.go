package main

import (
	_ "embed"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"gatewalk/internal/dev/scenario"
)

//go:embed words.txt
var builtInWords string

//go:embed windows.txt
var windowsWords string

// onWindows returns the grammar for a Windows machine.
func onWindows() grammar {
	words := parseGrammar(strings.ReplaceAll(builtInWords, scenario.Home, "/c/Users/user"))
	maps.Copy(words, parseGrammar(windowsWords))
	delete(words, "mcp")
	words["tool-rule"] = slices.DeleteFunc(words["tool-rule"], func(rule string) bool {
		return strings.Contains(rule, "mcp")
	})
	return words
}

// grammar holds the lines of each section of words.txt.
type grammar map[string][]string

var placeholder = regexp.MustCompile(`«[a-z-]+»`)

func parseGrammar(text string) grammar {
	words, section := grammar{}, ""
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		if name, starts := strings.CutPrefix(line, "== "); starts {
			section = name
		} else if section != "" && line != "" {
			words[section] = append(words[section], strings.Split(line, " ¦ ")...)
		}
	}
	return words
}

type generator struct {
	words grammar
	*rand.Rand
	windows bool
}

// say picks a line of a section, and fills its placeholders in the same way.
func (g generator) say(section string) string {
	line := strings.ReplaceAll(pick(g, g.words[section]), "⏎", "\n")
	return placeholder.ReplaceAllStringFunc(line, func(name string) string { return g.say(strings.Trim(name, "«»")) })
}

func (g generator) chance(percent int) bool { return g.IntN(100) < percent }

func pick[T any](g generator, choices []T) T { return choices[g.IntN(len(choices))] }
