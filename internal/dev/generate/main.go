// Generate writes seeded scenarios for the recorder to put to the real client.
//
//	go run ./internal/dev/generate -seed 7 -scenarios 100 > questions.jsonl
package main

import (
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"

	"gatewalk/internal/dev/scenario"
)

func main() {
	seed := flag.Uint64("seed", 1, "the same seed gives the same scenarios")
	count := flag.Int("scenarios", 50, "how many scenarios to write")
	calls := flag.Int("calls", 30, "how many calls each has")
	extra := flag.String("words", "", "a `file` in the form of words.txt, whose sections replace those of the same name")
	windows := flag.Bool("windows", false, "write Windows machines, without hooks or MCP servers")
	flag.Parse()
	log.SetFlags(0)

	words := parseGrammar(builtInWords)
	if *windows {
		words = onWindows()
	}
	if *extra != "" {
		text, err := os.ReadFile(*extra)
		if err != nil {
			log.Fatal(err)
		}
		for name, lines := range parseGrammar(string(text)) {
			words[name] = lines
		}
	}
	g := generator{words, rand.New(rand.NewPCG(*seed, 0)), *windows}
	for i := range *count {
		if err := scenario.Write(os.Stdout, g.scenario(fmt.Sprintf("generated/%d-%d", *seed, i), *calls)); err != nil {
			log.Fatal(err)
		}
	}
}
