package report

import (
	"strconv"
	"strings"

	"gatewalk/internal/history"
	"gatewalk/internal/history/replay"
	"gatewalk/internal/text/safe"
	"gatewalk/internal/text/secret"
	"gatewalk/rules"
	"gatewalk/rules/advice/fixes"
	"gatewalk/ui/layout"
)

// HookOutput is all that the hook ever prints. It has no field with which a hook decides.
type HookOutput struct {
	ForPerson string      `json:"systemMessage"`
	ForModel  hookContext `json:"hookSpecificOutput,omitzero"`
}

type hookContext struct {
	Event rules.HookEvent `json:"hookEventName"`
	Text  string          `json:"additionalContext"`
}

// The most that the hook shows, in cells, and the longest spelling that it gives the model, in bytes.
const (
	longestHookCall     = 50
	longestHookSentence = 320
	longestHookSpelling = 1000
)

// NewHookOutput words the first refusal of a batch about which gatewalk knows more than the client has
// shown. It is safe, and empty if there is none.
func NewHookOutput(refusals []replay.Replay) (out HookOutput) {
	for _, r := range refusals {
		secret.Remember(r.Call.Argument)
		if !r.Confirmed() {
			continue
		}
		s := NewStory(r)
		where := s.decidedAt()
		if where == "" && s.NearMiss == "" && !s.canBeFixed() {
			continue
		}
		out.ForPerson = s.hookCause(where, len(refusals)-1)
		// Half a rule is worse than none.
		if fix := layout.OneLine(s.Fix); layout.Width(fix) > longestHookSentence {
			out.ForPerson += "\nFor the fix, run gatewalk why."
		} else if fix != "" {
			out.ForPerson += "\nFix: " + fix
		}
		// It must be no way round a rule, a hook or the classifier.
		wouldPrompt := s.Outcome == history.NobodyToAsk || s.Outcome == history.ModeDenied
		if spelling, ok := fixes.Respelling(s.Policy, &s.Today); ok && wouldPrompt {
			out.ForModel = hookContext{rules.PostToolBatch, spellingInstruction(spelling)}
		}
		break
	}
	return out
}

// decidedAt is the file and line of what stopped the call, or "".
func (s *Story) decidedAt() string {
	switch d := &s.Today; {
	case s.Outcome == history.HookDenied, s.Spared: // The cause names the hooks that may have; or nothing did.
	case s.Outcome == history.SandboxBlocked:
		if at := d.Blocks[0].At; at.File != "" {
			return s.Policy.Where(at)
		}
	case d.Rule != nil:
		return s.Policy.Where(d.Rule.At)
	}
	return ""
}

func (s *Story) canBeFixed() bool {
	if s.Outcome == history.HookDenied || s.Outcome == history.SandboxBlocked || s.Spared {
		return true
	}
	return len(s.Advised().To(fixes.LetRun).Fixes) > 0
}

func (s *Story) hookCause(where string, others int) string {
	fate, cause := "was refused", s.Today.Reason
	switch {
	case s.Spared:
		fate, cause = "ran, and a connection on the side was refused", whyBlocked(&s.Today)
	case s.Outcome == history.SandboxBlocked:
		fate, cause = "was blocked", whyBlocked(&s.Today)
	case s.Outcome == history.HookDenied:
		cause = s.SeenByHook()
	}
	text := "gatewalk: `" + layout.Excerpt(CallText(s.Record), longestHookCall) + "` " + fate
	if where != "" {
		text += " by " + safe.Line(where)
	}
	if s.NearMiss != "" && len(cause+s.NearMiss) < longestHookSentence {
		cause += " " + s.NearMiss
	}
	if text += ". " + layout.Excerpt(cause, longestHookSentence); others > 0 {
		text += " For the rest of this batch, run gatewalk why."
	}
	return text
}

// spellingInstruction is for the model. It names no rule.
func spellingInstruction(fix fixes.Fix) string {
	text := "Each part of this command is approved, and only the way it is written needs approval. For later commands: " +
		safe.Line(strings.Join(fix.Instructions, " "))
	calls := strings.Join(each(fix.Calls, func(call rules.Call) string {
		if safe.Line(call.Argument) != call.Argument || strings.Contains(call.Argument, "`") {
			return strconv.Quote(call.Argument)
		}
		return "`" + call.Argument + "`"
	}), ", then as a separate call ")
	if len(calls) <= longestHookSpelling {
		text += " This one could have been " + calls + "."
	}
	return text
}
