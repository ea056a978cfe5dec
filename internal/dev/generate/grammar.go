package main

import (
	_ "embed"
	"math/rand/v2"
	"regexp"
	"strings"
)

//go:embed words.txt
var builtInWords string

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
}

// say picks a line of a section, and fills its placeholders in the same way.
func (g generator) say(section string) string {
	line := strings.ReplaceAll(pick(g, g.words[section]), "⏎", "\n")
	return placeholder.ReplaceAllStringFunc(line, func(name string) string { return g.say(strings.Trim(name, "«»")) })
}

func (g generator) chance(percent int) bool { return g.IntN(100) < percent }

func pick[T any](g generator, choices []T) T { return choices[g.IntN(len(choices))] }
