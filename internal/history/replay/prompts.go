package replay

import (
	"cmp"
	"maps"
	"runtime"
	"slices"
	"sync"

	"gatewalk/internal/history"
	"gatewalk/rules"
	"gatewalk/rules/gates"
)

// maxTallied bounds the memory for the distinct calls that prompted, and again for those declined.
const maxTallied = 4 << 20

// Prompts gathers the calls that prompted, or would have if anyone could be asked.
type Prompts struct {
	asked, declined tally
}

type tally struct {
	counts map[kindOfCall]*tallied
	size   int
	full   bool
}

type kindOfCall struct {
	tool, argument, start string
	mode                  rules.Mode
}

type tallied struct {
	history.Record
	count    int
	inferred int // Those of the count that the log does not show to have prompted.
}

func (t *tally) add(record history.Record) {
	const overhead = 512
	record.Call = Compact(record.Call)
	kind := kindOfCall{record.Call.Tool, record.Call.Argument, record.Start, record.Mode}
	call := t.counts[kind]
	if call == nil {
		if t.full = t.size > maxTallied; t.full {
			return
		}
		if t.counts == nil {
			t.counts = map[kindOfCall]*tallied{}
		}
		call = &tallied{Record: record}
		t.counts[kind] = call
		t.size += overhead + 2*len(record.Call.Input)
	}
	if call.count++; record.PromptUnclear() {
		call.inferred++
	}
}

// sorted lists the calls, the most frequent first.
func (t *tally) sorted() []*tallied {
	return slices.SortedFunc(maps.Values(t.counts), func(a, b *tallied) int {
		return cmp.Or(b.count-a.count, b.Time.Compare(a.Time), cmp.Compare(a.ID, b.ID))
	})
}

// Narrow spares a scan the calls that [Prompts.Add] has no use for.
func (*Prompts) Narrow(scan *history.Scan) {
	scan.Keep = func(o history.Outcome) bool { return o.Prompted() || o == history.NobodyToAsk }
	scan.KeepUnclear = true
}

// Add takes a record of any outcome.
func (t *Prompts) Add(r *Replayer, record history.Record) {
	switch t.Heed(record); {
	case record.PromptUnclear():
		// What the log does not show, today's settings must. Without the mode that is too wild a guess for a call that ran.
		p, call, err := r.Prepare(record)
		if err != nil || record.Mode == "" && p.Mode().Assumed && !record.MaybeInterrupted {
			return
		}
		if verdict, _ := gates.Verdict(p, call); verdict != rules.Ask {
			return
		}
	case !record.Outcome.Prompted() && record.Outcome != history.NobodyToAsk:
		return
	}
	t.asked.add(record)
}

// Heed takes a record without counting it: if it was declined, no rule will be suggested for it.
func (t *Prompts) Heed(record history.Record) {
	if record.Outcome == history.Declined {
		t.declined.add(record)
	}
}

// Summary is what prompts most often, and the rules that would help.
type Summary struct {
	Prompts  int // All that were counted.
	Inferred int // Those that no log shows: the call would prompt today, and may have then.
	Solved   int // Those that would no longer prompt today.
	Saved    int // Those that the suggested rules would remove.
	// Partial is true if there were too many different calls, and only the newest were counted.
	Partial bool
	Groups  []Group // Those with rules first, the best first.
}

// Group is some prompts that are alike.
type Group struct {
	Label    string
	Prompts  int
	Inferred int            // As in a summary.
	Example  history.Record // The most frequent call.
	// Rules are allow rules that remove all of these prompts, once those of earlier groups are in
	// place. If there are none, Obstacle says why, in a sentence.
	Rules    []*rules.Rule
	Readings []string // What each rule means, in plain words.
	Obstacle string
}

// Summary decides the calls again and looks for rules. They are for the user's own settings if
// everywhere is true, and otherwise for the project.
func (t *Prompts) Summary(r *Replayer, everywhere bool) Summary {
	summary := Summary{Partial: t.asked.full}
	declined, asked := t.declined.sorted(), t.asked.sorted()
	s := suggester{base: r.Base, scope: r.scopeFor(asked, everywhere), blind: t.declined.full, vetoes: map[string]string{}, heeded: map[string]bool{}, drafted: map[draftKey]*rules.Rule{}}
	calls := slices.Concat(declined, asked)
	today := make([]struct {
		prompt             *prompt // Nil too if the call's settings cannot be read.
		solved, isQuestion bool
	}, len(calls))
	r.prepareEach(calls, func(i int, p *rules.Policy, call rules.Call) {
		if i < len(declined) {
			today[i].prompt = &prompt{policy: p, call: call}
			return
		}
		switch d := gates.Outline(p, call); {
		case d.Cause == gates.NeedsPerson:
			today[i].isQuestion = true
		case stillPrompts(&d, calls[i].Mode):
			today[i].prompt = s.newPrompt(calls[i], p, &d)
		default:
			today[i].solved = true
		}
	})
	for _, now := range today[:len(declined)] {
		if now.prompt != nil {
			s.declined = append(s.declined, now.prompt)
		}
	}
	unread := Group{Label: "settings that cannot be read", Obstacle: "`gatewalk rules` in that project names the fault."}
	for i, call := range asked {
		switch now := today[len(declined)+i]; {
		case now.isQuestion: // A question to the user is no prompt to remove.
			continue
		case now.solved:
			summary.Solved += call.count
		case now.prompt == nil:
			unread.add(&prompt{tallied: call})
		default:
			s.open = append(s.open, now.prompt)
		}
		summary.Prompts += call.count
		summary.Inferred += call.inferred
	}
	for len(summary.Groups) < maxSuggestions {
		group, ok := s.next()
		if !ok {
			break
		}
		summary.Groups = append(summary.Groups, group)
		summary.Saved += group.Prompts
	}
	summary.Groups = append(summary.Groups, s.rest()...)
	if unread.Prompts > 0 {
		summary.Groups = append(summary.Groups, unread)
	}
	return summary
}

// prepareEach calls work, on every core, for each call whose settings can be read. It takes a
// project's calls together, so that those are read once.
func (r *Replayer) prepareEach(calls []*tallied, work func(i int, p *rules.Policy, call rules.Call)) {
	const backlog = 256
	var workers sync.WaitGroup
	jobs := make(chan func(), backlog)
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for job := range jobs {
				job()
			}
		})
	}
	order := make([]int, len(calls))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(calls[a].Start, calls[b].Start) })
	for done, i := range order {
		if r.Progress != nil {
			r.Progress(done, len(calls))
		}
		if p, call, err := r.Prepare(calls[i].Record); err == nil {
			jobs <- func() { work(i, p, call) }
		}
	}
	close(jobs)
	workers.Wait()
}

// stillPrompts reports whether a call that needed approval could again. Where the classifier left
// it to the person once, it may do so again.
func stillPrompts(d *gates.Decision, recorded rules.Mode) bool {
	return d.Verdict == rules.Ask || d.Verdict == rules.Deny && d.Finish != "" || d.Verdict == rules.Classifier && d.Mode == recorded
}

// scopeFor picks the most personal file that all the calls' sessions load. It is never the
// project's: one person's approvals do not speak for a team.
func (r *Replayer) scopeFor(calls []*tallied, everywhere bool) rules.Scope {
	if everywhere || slices.ContainsFunc(calls, func(call *tallied) bool {
		p, err := r.policy(r.situationOf(call.Record))
		return err == nil && !sharesFile(p, r.Base, rules.Local)
	}) {
		return rules.User
	}
	return rules.Local
}
