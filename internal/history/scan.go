package history

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"slices"
	"sort"
	"strings"
	"time"

	"gatewalk/rules"
)

// Scan is one pass over some logs. Set what narrows it, range over [Scan.Records], and then see
// what else it found.
type Scan struct {
	Since time.Time          // Older calls are left out.
	Keep  func(Outcome) bool // Nil keeps every call.
	// KeepUnclear also keeps each call for which [Record.PromptUnclear] holds.
	KeepUnclear bool
	// Blames, if set, says whether a call with errors was blocked by the sandbox, and so settles its outcome.
	Blames func(Record) bool
	// Progress, if set, is told often how many of the logs have been read to their end.
	Progress func(done, total int)
	// MaxBytes, unless it is 0, ends the scan once that much of the transcripts has been read.
	MaxBytes int64

	// Runs are the runs of claude -p in the logs that have been opened, oldest first.
	Runs    []*Run
	Skipped Skipped
	// Foreign lists the logs in which nothing was the client's.
	Foreign []string

	scratch  scratch
	sessions map[string]*modeTrail
}

// Records yields the calls in the logs, newest first. It reads only as much as it must for each,
// and stops when ctx is done.
func (s *Scan) Records(ctx context.Context, logs ...Log) iter.Seq[Record] {
	return func(yield func(Record) bool) {
		s.sessions = map[string]*modeTrail{}
		var queue []*cursor // The one that may hold the newest call is last.
		for _, log := range slices.Backward(logs) {
			queue = append(queue, &cursor{Scan: s, log: log, reached: cmp.Or(log.Modified, endOfTime)})
		}
		slices.SortStableFunc(queue, func(a, b *cursor) int { return a.bound().Compare(b.bound()) })
		var copies copies
		for len(queue) > 0 && ctx.Err() == nil && !s.endsAt(queue[len(queue)-1]) {
			record, ok := queue[len(queue)-1].advance(ctx)
			if queue = requeue(queue); s.Progress != nil {
				s.Progress(len(logs)-len(queue), len(logs))
			}
			if ok && s.Settle(&record) && !copies.repeats(record) && !yield(record) {
				return
			}
		}
	}
}

var endOfTime = time.Unix(1<<40, 0)

// endsAt reports whether a limit keeps the scan from going on with its newest cursor.
func (s *Scan) endsAt(c *cursor) bool {
	return c.bound().Before(s.Since) || s.MaxBytes > 0 && s.scratch.read >= s.MaxBytes && len(c.ready) == 0
}

// requeue moves the last cursor to its place, or drops it if it has no more calls.
func requeue(queue []*cursor) []*cursor {
	c, rest := queue[len(queue)-1], queue[:len(queue)-1]
	if c.done && len(c.ready) == 0 {
		return slices.Delete(queue, len(rest), len(queue))
	}
	return slices.Insert(rest, sort.Search(len(rest), func(i int) bool { return rest[i].bound().After(c.bound()) }), c)
}

// cursor is a place in one log.
type cursor struct {
	*Scan
	log        Log
	transcript *transcript // Nil for a log that is read from its start, all at once.
	modes      *modeTrail
	ready      []*found  // Newest first.
	reached    time.Time // No call that has yet to be made ready is newer.
	done       bool      // None has yet to be.
}

// found is a record whose mode may have yet to be looked up.
type found struct {
	Record
	offset int64
}

// bound is a time that no call still to come is after.
func (c *cursor) bound() time.Time {
	if len(c.ready) > 0 {
		return cmp.Or(c.ready[0].Time, c.reached)
	}
	return c.reached
}

// advance takes the next record or, if none is ready, reads on.
func (c *cursor) advance(ctx context.Context) (Record, bool) {
	if len(c.ready) == 0 {
		if err := c.read(ctx); err != nil && ctx.Err() == nil {
			if failure, ok := errors.AsType[*fs.PathError](err); ok {
				err = failure.Err
			}
			c.Skipped.Logs = append(c.Skipped.Logs, fmt.Errorf("cannot read %s: %w", c.log.Path, err))
		}
		return Record{}, false
	}
	call := c.ready[0]
	c.ready[0], c.ready = nil, c.ready[1:]
	if call.Mode == "" && c.modes != nil {
		call.Mode = c.modes.at(call)
	}
	if call.Mode == afterPlan {
		call.Mode, call.AfterPlan = "", true
	}
	return call.Record, true
}

func (c *cursor) read(ctx context.Context) error {
	if c.transcript == nil {
		if c.done = !c.log.isTranscript(); c.done {
			return readStream(ctx, c)
		}
		c.transcript, c.modes = newTranscript(c), c.modesOf(c.log)
	}
	return c.transcript.step()
}

func (s *Scan) wants(outcome Outcome) bool { return s.Keep == nil || s.Keep(outcome) }

func (s *Scan) keeps(record *Record) bool {
	return s.wants(record.Outcome) || s.KeepUnclear && record.PromptUnclear() || s.suspects(record)
}

func (s *Scan) suspects(record *Record) bool {
	return s.Blames != nil && record.Errors != "" && (!record.Outcome.Refused() || record.unblocked != "")
}

// Settle puts a suspect call to Blames, and reports whether it is still wanted.
func (s *Scan) Settle(record *Record) bool {
	if !s.suspects(record) {
		return true
	}
	moreRefused := 0
	switch blamed, noted := s.Blames(*record), record.Outcome == SandboxBlocked; {
	case !blamed && noted:
		record.Outcome, record.Spared, record.Errors, moreRefused = record.unblocked, true, "", -1
	case !blamed:
		record.Errors = ""
	case !noted:
		record.Outcome, moreRefused = SandboxBlocked, 1
		record.Reason, _, _ = strings.Cut(record.Errors, "\n")
	}
	if record.unblocked = ""; record.Run != nil {
		record.Run.Refused += moreRefused
	}
	return s.keeps(record)
}

// fill copies a call into a record, and reports whether it is sound.
func (s *Scan) fill(record *Record, e *event, u use) bool {
	if u.tool == "" || u.input != "" && (u.input[0] != '{' || !json.Valid([]byte(u.input))) {
		s.Skipped.line(int64(len(e.fields.Raw)))
		return false
	}
	record.ID, record.Call = strings.Clone(u.id), rules.NewCall(strings.Clone(u.tool), strings.Clone(u.input))
	record.Time, record.Version, record.Entry = e.time(), Version(strings.Clone(e.version)), EntryOf(e.entry)
	record.Session = strings.Clone(e.session)
	return true
}

// copies spots the calls that a forked session repeats from the transcript that it came from.
// They have the same time, so they come one after another.
type copies struct {
	time time.Time
	logs map[string]string // The log in which each call of that time was first seen.
}

func (c *copies) repeats(record Record) bool {
	if record.Time.IsZero() || record.Run != nil {
		return false
	}
	if !record.Time.Equal(c.time) || len(c.logs) > maxOpenCalls {
		c.time, c.logs = record.Time, map[string]string{}
	}
	first, seen := c.logs[record.ID]
	if !seen {
		c.logs[record.ID] = record.Log
	}
	return seen && first != record.Log
}
