package ui

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"gatewalk/internal/history/replay"
	"gatewalk/ui/layout"
	"gatewalk/ui/report"
	"gatewalk/ui/theme"
)

// summarise answers why --prompts.
func (w *why) summarise(ctx context.Context) error {
	var prompts replay.Prompts
	prompts.Narrow(&w.scan)
	progress := newProgress()
	w.scan.Progress, w.replayer.Progress = progress.of("Reading transcripts"), progress.of("Deciding the prompts again")
	// However old a "no" is, no suggestion may go against it, so --since cannot end the scan.
	since := w.scan.Since
	w.scan.Since = time.Time{}
	for record := range w.scan.Records(ctx, w.logs...) {
		if w.version = cmp.Or(w.version, record.Version); record.Time.IsZero() || !record.Time.Before(since) {
			prompts.Add(&w.replayer, record)
		} else {
			prompts.Heed(record)
		}
	}
	summary := prompts.Summary(&w.replayer, w.all)
	progress.clear()
	if err := w.reportSkipped(); err != nil {
		return err
	}
	if w.json {
		return w.printJSON(report.NewPromptsJSON(w.replayer.Base, summary))
	}
	width := textWidth()
	if summary.Prompts == 0 {
		w.writeNothing(w.out, "No prompt")
	} else {
		writeWrapped(w.out, theme.Plain, report.PromptsHeadline(w.replayer.Base, summary))
		writeWrapped(w.out, theme.Muted, report.InferredNote(summary))
	}
	var heading string
	for _, group := range summary.Groups {
		next, role, detail := "Saves  Rule to allow", theme.Good, "Such as "+report.CallText(group.Example)
		if group.Rules == nil {
			next, role, detail = "Count  Still prompts", theme.Plain, layout.OneLine(group.Obstacle)
		} else if group.Label == group.Example.Call.String() {
			detail = ""
		}
		if next != heading {
			heading = next
			fmt.Fprintln(w.out, "\n"+theme.Strong.Paint(heading))
		}
		fmt.Fprintf(w.out, "%5d  %s%s\n", group.Prompts, role.Paint(layout.OneLine(group.Label)), theme.Muted.Paint(report.InferredShare(&group)))
		writeIndented(w.out, layout.Indent("     ", layout.Clip(layout.Wrap(theme.Muted, detail, width-7), 3, width-7)))
	}
	w.writeVersion(w.out)
	return nil
}
