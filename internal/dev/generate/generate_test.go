package main

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

func TestEveryPlaceholderHasASection(t *testing.T) {
	checkPlaceholders(t, parseGrammar(builtInWords))
	windows := onWindows()
	delete(windows, "other-call") // Its calls do not use it.
	checkPlaceholders(t, windows)
}

func checkPlaceholders(t *testing.T, words grammar) {
	t.Helper()
	for section, lines := range words {
		for _, name := range placeholder.FindAllString(strings.Join(lines, "\n"), -1) {
			if len(words[strings.Trim(name, "«»")]) == 0 {
				t.Errorf("section %s uses %s, which has no lines", section, name)
			}
		}
	}
}

func TestASeedRepeats(t *testing.T) {
	seeded := func(seed uint64) generator {
		return generator{parseGrammar(builtInWords), rand.New(rand.NewPCG(seed, 0)), false}
	}
	first, again, other := seeded(1), seeded(1), seeded(2)
	for range 50 {
		s := first.scenario("s", 20)
		if !reflect.DeepEqual(s, again.scenario("s", 20)) {
			t.Fatal("the same seed gave another scenario")
		}
		if reflect.DeepEqual(s, other.scenario("s", 20)) {
			t.Fatal("another seed gave the same scenario")
		}
	}
}
