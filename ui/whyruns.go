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

// runDiagnosis gathers one run of claude -p. A transcript of one has no Run.
type runDiagnosis struct {
	run *history.Run
	log string
	replay.Diagnosis
}

// diagnose adds a call to its run, if a log that was named shows it to be from claude -p.
func (c *callWriter) diagnose(r replay.Replay) {
	const mostRuns = 20
	if !c.named || r.Entry == history.Terminal {
		return
	}
	run := c.runOf(r.Run, r.Log)
	headless := r.Run != nil || r.Outcome == history.NobodyToAsk
	if run == nil && headless && len(c.runs) < mostRuns {
		run = &runDiagnosis{run: r.Run, log: r.Log}
		c.runs = append(c.runs, run)
	}
	if run != nil {
		run.Add(r)
	}
}

func (c *callWriter) runOf(run *history.Run, log string) *runDiagnosis {
	if i := slices.IndexFunc(c.runs, func(r *runDiagnosis) bool { return r.run == run && r.log == log }); i >= 0 {
		return c.runs[i]
	}
	return nil
}

// writeRuns sums up each run of claude -p last, where a terminal and a job's log leave it in sight.
func (c *callWriter) writeRuns(out io.Writer) {
	written := c.shown > 0 && !c.json
	write := func(headline []string, log string, lines []string) {
		if written {
			fmt.Fprintln(out)
		}
		if written = true; len(c.logs) > 1 {
			lines = append(report.Labelled("Log", theme.Plain, log, c.width-2), lines...)
		}
		fmt.Fprintln(out, strings.Join(headline, "\n"))
		writeIndented(out, lines)
	}
	for _, run := range c.scan.Runs {
		lines := report.RunFacts(run, c.width-2)
		if diagnosis := c.runOf(run, run.Log); diagnosis != nil {
			lines = append(lines, report.DiagnosisLines(&diagnosis.Diagnosis, c.width-2)...)
		}
		write(report.RunHeadline(run, c.width), run.Log, lines)
		c.refused = c.refused || run.Unlisted > 0
	}
	for _, diagnosis := range c.runs {
		if diagnosis.run == nil {
			headline := theme.Bad.Paint(theme.Mark(rules.Deny) + " This session of claude -p had calls refused.")
			write([]string{headline}, diagnosis.log, report.DiagnosisLines(&diagnosis.Diagnosis, c.width-2))
		}
	}
}
