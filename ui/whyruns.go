package ui

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"gatewalk/internal/history"
	"gatewalk/internal/history/replay"
	"gatewalk/rules"
	"gatewalk/ui/report"
	"gatewalk/ui/theme"
)

// tellingOfRun gathers one run of claude -p. A transcript of one has no Run.
type tellingOfRun struct {
	run *history.Run
	log string
	replay.Diagnosis
}

// diagnose adds a call to its run, if a log that was named shows it to be from claude -p.
func (t *telling) diagnose(r replay.Replay) {
	const mostRuns = 20
	if !t.named || r.Entry == history.Terminal {
		return
	}
	run := t.runOf(r.Run, r.Log)
	headless := r.Run != nil || r.Outcome == history.NobodyToAsk
	if run == nil && headless && len(t.runs) < mostRuns {
		run = &tellingOfRun{run: r.Run, log: r.Log}
		t.runs = append(t.runs, run)
	}
	if run != nil {
		run.Add(r)
	}
}

func (t *telling) runOf(run *history.Run, log string) *tellingOfRun {
	if i := slices.IndexFunc(t.runs, func(r *tellingOfRun) bool { return r.run == run && r.log == log }); i >= 0 {
		return t.runs[i]
	}
	return nil
}

// writeRuns sums up each run of claude -p last, where a terminal and a job's log leave it in sight.
func (t *telling) writeRuns(out io.Writer) {
	written := t.shown > 0 && !t.json
	write := func(headline []string, log string, lines []string) {
		if written {
			fmt.Fprintln(out)
		}
		if written = true; len(t.logs) > 1 {
			lines = append(report.Labelled("Log", theme.Plain, log, t.width-2), lines...)
		}
		fmt.Fprintln(out, strings.Join(headline, "\n"))
		writeIndented(out, lines)
	}
	for _, run := range t.scan.Runs {
		lines := report.RunFacts(run, t.width-2)
		if told := t.runOf(run, run.Log); told != nil {
			lines = append(lines, report.DiagnosisLines(&told.Diagnosis, t.width-2)...)
		}
		write(report.RunHeadline(run, t.width), run.Log, lines)
		t.refused = t.refused || run.Unlisted > 0
	}
	for _, told := range t.runs {
		if told.run == nil {
			headline := theme.Bad.Paint(theme.Mark(rules.Deny) + " This session of claude -p had calls refused.")
			write([]string{headline}, told.log, report.DiagnosisLines(&told.Diagnosis, t.width-2))
		}
	}
}
