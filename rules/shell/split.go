package shell

import (
	"errors"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// ErrExpands is the error of [Split] for a word that a shell would expand.
var ErrExpands = errors.New("a shell would expand a word")

// maxBraces bounds the unquoted braces in one word. Looking for brace expansion takes quadratic time.
const maxBraces = 32

// Split returns the arguments that a shell would pass for a text. Unlike [Fields], it fails for
// anything but complete words. It expands variables if it is given an environment, and nothing else.
func Split(text string, getenv func(name string) string) ([]string, error) {
	var args []string
	var config expand.Config
	if getenv != nil {
		config.Env = expand.FuncEnviron(getenv)
	}
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(text)) {
		if err != nil {
			return nil, err
		}
		if wouldExpand(word, getenv != nil) {
			return nil, ErrExpands
		}
		fields, err := expand.Fields(&config, word)
		if err != nil {
			return nil, err
		}
		args = append(args, fields...)
	}
	return args, nil
}

// wouldExpand reports whether a word has more than text, quotes and, if they are let pass, variables.
func wouldExpand(word *syntax.Word, variables bool) bool {
	found := false
	syntax.Walk(word, func(node syntax.Node) bool {
		switch node.(type) {
		case nil, *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
		case *syntax.ParamExp:
			found = found || !variables
		default:
			found = true
		}
		return !found
	})
	braces := 0
	for _, part := range word.Parts {
		if literal, ok := part.(*syntax.Lit); ok {
			braces += strings.Count(literal.Value, "{")
		}
	}
	return found || braces > maxBraces || syntax.SplitBraces(new(*word))
}

// Spell writes words as one types them into a shell. One that no quotes can hold stays as it is.
func Spell(words ...string) string {
	spelled := slices.Clone(words)
	for i, word := range words {
		if quoted, err := syntax.Quote(word, syntax.LangBash); err == nil {
			spelled[i] = quoted
		}
	}
	return strings.Join(spelled, " ")
}
