package fixes

import "gatewalk/rules/shell/programs"

// Width says how much a fix takes in, beside the call that it is for.
type Width uint8

// The widths, from the one that is worth most.
const (
	Nothing    Width = iota // No change at all.
	Meant                   // What the settings were plainly meant to say, or the very cause taken away.
	Spelling                // Other words for the same call.
	OneKind                 // A subcommand, a folder, a site or a tool.
	OneCall                 // Just this call, which is likely to come again.
	Once                    // Just this call, which is not.
	Guess                   // A kind that only a habit shows to be one.
	Refusal                 // No change, where that leaves the call refused.
	Area                    // Many unrelated calls: all under a broad rule, a directory, a repository's grants.
	Everything              // A mode, or the sandbox.
)

// A score is in tenths of a prompt. Changing nothing scores 0.
const (
	prompt    = 10
	extraPart = 5
	// tooMuch is more than any history can save.
	tooMuch = 1000 * prompt
)

// widths gives what a fix is expected to save before any history shows it, and what it costs. A kind costs
// less than one call of it, so that the choice between them does not turn on how often that call came.
var widths = [...]struct{ saves, costs int }{
	Meant:      {saves: tooMuch},
	Spelling:   {saves: tooMuch / 2},
	OneKind:    {saves: 24, costs: 9},
	OneCall:    {saves: 22, costs: 10},
	Once:       {costs: 16},
	Guess:      {costs: 25},
	Refusal:    {costs: 50},
	Area:       {costs: tooMuch},
	Everything: {costs: 1000 * tooMuch},
}

// Weight is all that counts for and against a fix, or one rule.
type Weight struct {
	Width  Width
	Extras int              // Its parts after the first.
	Allows programs.Ability // What the call itself does, that then happens unasked.
	Risks  programs.Ability // What else the fix lets happen.
	Saves  int              // How many recorded prompts it would have spared.
}

// Score says what a fix is worth. A careful person takes one that is worth more than 0.
func (w Weight) Score() int {
	width := widths[w.Width]
	saves := max(width.saves, prompt*min(w.Saves, MostRecent))
	return saves - width.costs - extraPart*w.Extras - harm(w.Allows) - 10*harm(w.Risks)
}

func harm(can programs.Ability) int {
	switch {
	case can&programs.Severe != 0:
		return 4 * tooMuch
	case can&(programs.Installs|programs.Overwrites) != 0:
		return 2 * tooMuch
	}
	return 0
}

// and weighs two parts of a fix together. It is no better than its worse part.
func (w Weight) and(part Weight) Weight {
	if w.Width != Nothing {
		w.Extras++
	}
	w.Width, w.Allows, w.Risks = max(w.Width, part.Width), w.Allows|part.Allows, w.Risks|part.Risks
	return w
}
