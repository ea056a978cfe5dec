package ui

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"strings"

	"gatewalk/internal/text/prose"
	"gatewalk/internal/text/safe"
	"gatewalk/internal/tidy"
	"gatewalk/settings/edit"
	"gatewalk/ui/layout"
	"gatewalk/ui/report"
	"gatewalk/ui/theme"
)

var errYesWithoutFix = errors.New("--yes goes with --fix")

// dialogue shows edits, asks about them and writes them.
type dialogue struct {
	*invocation
	yes      bool
	answers  *bufio.Reader
	stopped  bool
	undoable int // How many of the latest edits undo can take back.
}

func (in *invocation) newDialogue(yes bool) *dialogue {
	return &dialogue{invocation: in, yes: yes, answers: bufio.NewReader(os.Stdin)}
}

// confirm shows what a plan loosens and its diff, and reports whether to write it.
func (d *dialogue) confirm(plan *edit.Plan) bool {
	if effects, err := tidy.EffectsOf(d.host, d.query, plan); err != nil {
		d.tell(theme.Warn, "What it loosens is not known: "+err.Error()+".")
	} else {
		d.say(report.LooserLines(effects, textWidth())...)
	}
	return d.confirmDiff(plan)
}

// confirmDiff is confirm for a plan whose effects have been shown.
func (d *dialogue) confirmDiff(plan *edit.Plan) bool {
	d.say(append(layout.DiffLines(plan.Diff(), textWidth()), "")...)
	return d.ask(plan, false)
}

// ask reports whether to write a plan. If it has only been summed up, its diff is on offer.
func (d *dialogue) ask(plan *edit.Plan, summedUp bool) bool {
	if d.demo {
		d.say("The demo is only in memory, so nothing is written.", "")
		return false
	}
	if !plan.IsUndo() && !plan.CanUndo() {
		d.tell(theme.Warn, report.NoUndo)
	}
	if d.yes {
		return true
	}
	choices, advice := "y/N, q to stop", " In a script, add --yes."
	if summedUp {
		choices, advice = "y/N, d for the diff, q to stop", ""
	}
	fmt.Fprint(d.talk(), "Write this? ["+choices+"] ")
	d.out.Flush()
	line, err := d.answers.ReadString('\n')
	answer := strings.ToLower(strings.TrimSpace(line))
	d.stopped = err != nil || answer == "q"
	if d.say(""); err != nil && answer == "" {
		d.say("No answer, so it is not written."+advice, "")
	}
	if answer == "d" && summedUp {
		return d.confirmDiff(plan)
	}
	return answer == "y" || answer == "yes"
}

// write applies a plan, and says where the backups are.
func (d *dialogue) write(plan *edit.Plan) error {
	const mostNamed = 5
	written, err := plan.Apply()
	if d.undoable++; !plan.CanUndo() {
		d.undoable = 0
	}
	for _, file := range written[:min(len(written), mostNamed)] {
		d.say(safe.Line(file.String()))
	}
	if more := len(written) - mostNamed; more > 0 {
		d.say("And " + prose.Count(more, "more file") + ", each with a backup.")
	}
	d.say("")
	return err
}
