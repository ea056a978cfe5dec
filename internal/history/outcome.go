package history

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gatewalk/rules"
)

// evidence is all that a log says about one result. Transcripts and streams spell the same
// fields differently.
type evidence struct {
	decision   string // accept or reject
	source     string // config, hook, user_reject and so on
	reasonType string // Set when the client decided by itself, without a prompt.
	reasonCode string
	ruleSource string
	denialKind string
	byPerson   bool
	beforeRun  bool
	escaped    bool // The person pressed Escape.
	attended   bool // A person was at a terminal to answer.
	inAgent    bool
	sandboxed  bool
	violation  bool
	streamed   bool
	failed     bool
	text       string
}

func (e *evidence) note(key string, value gjson.Result) {
	switch key {
	case "permissionDecision", "permission_decision":
		e.streamed = key == "permission_decision"
		e.noteAll(value)
	case "decision":
		e.decision = value.Str
	case "source":
		e.source = value.Str
	case "reasonType", "reason_type":
		e.reasonType = value.Str
	case "reasonCode":
		e.reasonCode = value.Str
	case "ruleSource":
		e.ruleSource = value.Str
	case "toolDenialKind", "non_execution_kind":
		e.denialKind = value.Str
	case "toolDenialByPerson":
		e.byPerson = value.Bool()
	case "toolDenialBeforeRun":
		e.beforeRun = value.Bool()
	case "toolUseResult", "tool_use_result":
		e.escaped = value.Str == escapeWords
	case "sandboxed":
		e.sandboxed = value.Bool()
	case "sandboxViolations":
		e.violation = value.Get("0").Exists()
	}
}

func (e *evidence) noteAll(object gjson.Result) {
	object.ForEach(func(key, value gjson.Result) bool {
		e.note(key.Str, value)
		return true
	})
}

// mayBeWorded reports whether a result that is not an error may still tell of a refusal.
func (e *evidence) mayBeWorded() bool {
	return e.sandboxed || e.reasonType == "" && e.source != "user_temporary"
}

// ending is what a result says about its call, with no more of its text than a reason.
type ending struct {
	outcome   Outcome
	scope     rules.Scope
	approver  Approver
	mode      rules.Mode // The mode, if the result proves it.
	reason    string
	errors    string
	succeeded bool
	quiet     bool
	worded    bool
	outage    bool
	unsure    bool // A no at a prompt, or an interruption.
	// These replace the outcome for the tools that can have them. Any other may be quoting a file.
	ofAgent, ofShell, ofSkill Outcome
}

func (e *evidence) ending() ending {
	end := ending{
		outcome: e.outcome(), scope: scopes[e.ruleSource], approver: e.approver(), worded: e.decision == "" && !e.byPerson,
	}
	end.unsure = end.outcome == Declined && e.decision == "" && e.escaped && !e.beforeRun
	end.outage = end.outcome == ClassifierDenied && isOutage(e.denialKind+e.reasonCode, e.text)
	switch {
	case end.outcome == ModeDenied && strings.Contains(e.text, dontAskWords):
		end.mode = rules.DontAsk
	case e.reasonCode == "mode:plan":
		end.mode = rules.Plan
	case end.outcome == Interrupted, end.outcome.Refused() && end.outcome != Denied:
		end.reason = reasonIn(e.text, end.outcome)
	case e.failed && strings.HasPrefix(e.text, "Shell command permission check failed"):
		// The client accepts the call, and then refuses a command that the skill runs as it loads.
		end.ofSkill, end.reason = Denied, reasonIn(e.text, Denied)
	case end.worded && e.failed && isShellPrompt(e.text):
		// With a person there to answer, a prompt's words do not become a result.
		if !e.attended {
			end.ofShell = NobodyToAsk
		} else if strings.Contains(e.text, outsideWords) {
			end.ofShell = SafetyDenied
		}
	case strings.HasPrefix(e.text, "Agent type '") && strings.Contains(e.text, "' has been denied by permission rule"):
		// The client accepts the call and refuses it afterwards.
		end.ofAgent = RuleDenied
		end.scope = scopes[strings.TrimRight(e.text[strings.LastIndexByte(e.text, ' ')+1:], ".")]
	default:
		if note, found := sandboxNote(e.text); found || e.violation {
			end.ofShell, end.reason = SandboxBlocked, note
			output, _, _ := strings.Cut(e.text, "<sandbox_violations>")
			end.succeeded = !strings.HasPrefix(output, "Exit code ")
			end.quiet = slices.ContainsFunc(failuresIn(note), func(f Failure) bool {
				host, _, _ := strings.Cut(f.Target, ":")
				return f.Kind == "reach" && !strings.Contains(output, host)
			})
		}
		// Only a newer transcript says whether the command ran in the sandbox.
		if e.sandboxed || end.ofShell != "" || e.failed && (e.decision == "" || e.streamed) {
			end.errors = errorLines(e.text)
		}
	}
	return end
}

// apply completes a record.
func (end ending) apply(record *Record) {
	record.Outcome, record.Scope, record.Approver, record.Worded = end.outcome, end.scope, end.approver, end.worded
	record.Mode, record.Outage = cmp.Or(end.mode, record.Mode), end.outage
	switch rules.KindOf(record.Call.Tool) {
	case rules.BashTool, rules.PowerShellTool, rules.MonitorTool:
		record.Outcome, record.Errors = cmp.Or(end.ofShell, end.outcome), end.errors
		if record.Succeeded, record.Quiet = end.succeeded, end.quiet; end.quiet {
			record.unblocked = end.outcome
		}
	case rules.SkillTool:
		record.Outcome = cmp.Or(end.ofSkill, end.outcome)
	case rules.AgentTool:
		record.Outcome = cmp.Or(end.ofAgent, end.outcome)
		fallthrough
	case rules.HarmlessTool, rules.ReviewedTool:
		if end.unsure { // These tools have no prompt of their own.
			record.Outcome = Interrupted
		}
	default:
	}
	record.MaybeInterrupted = end.unsure && record.Outcome == Declined
	if record.Outcome.Refused() {
		record.Reason = end.reason
	}
}

func (e *evidence) approver() Approver {
	switch {
	case e.decision != "accept":
		return ""
	case e.source == "hook":
		return ByHook
	case e.reasonType == "mode":
		return ByMode
	case e.ruleSource == "session" || e.ruleSource == "command":
		return BySession
	}
	return ""
}

func (e *evidence) outcome() Outcome {
	switch {
	case e.failed && strings.HasPrefix(strings.TrimPrefix(e.text, toolError), worktreeWords):
		return WorktreeDenied // For git, the client has accepted the call by then.
	case e.decision == "accept" && e.wasPrompt() && e.source == "user_temporary":
		return Approved
	case e.decision == "accept" && e.wasPrompt() && e.source == "user_permanent":
		return ApprovedAlways
	case e.decision == "accept":
		return Allowed
	case e.denialKind == "interrupted" || e.denialKind == "cancelled":
		return Interrupted
	case e.decision == "reject":
		return e.rejection()
	case e.byPerson: // Escape at a prompt leaves no decision.
		return Declined
	case !e.failed:
		return Allowed
	case e.inAgent && strings.HasPrefix(e.text, "Permission to use ") && isUnanswered(e.text):
		return NobodyToAsk
	}
	if outcome := outcomeInWords(e.text); outcome != "" {
		return outcome
	}
	switch {
	case strings.HasPrefix(e.denialKind, "automode"):
		return ClassifierDenied
	case e.denialKind == "permission-rule" || e.denialKind == "user-rejected":
		return Denied // The client gives either kind to refusals of several sorts.
	case strings.HasPrefix(e.text, toolError):
		return Failed
	}
	return Allowed
}

// wasPrompt is needed beside the source: under -p the client credits the user with a personal allow rule.
func (e *evidence) wasPrompt() bool {
	return e.reasonType == "" || e.reasonType == "permissionPromptTool"
}

// rejections are the outcomes by the client's reason. A rule's counts even as user_reject, which under -p
// stands for a personal deny rule.
var rejections = map[string]Outcome{
	"rule": RuleDenied, "subcommandResults": RuleDenied, "hook": HookDenied, "classifier": ClassifierDenied,
	"mode": ModeDenied, "asyncAgent": NobodyToAsk, "safetyCheck": SafetyDenied,
}

func (e *evidence) rejection() Outcome {
	switch outcome := rejections[e.reasonType]; {
	case outcome == RuleDenied && strings.Contains(e.text, safetyWords):
		return SafetyDenied
	case outcome != "":
		return outcome
	case e.source == "hook":
		return HookDenied
	case e.source == "user_reject" || e.source == "user_abort":
		return Declined
	case e.wasPrompt() && e.denialKind != "permission-rule":
		return NobodyToAsk
	}
	if outcome := outcomeInWords(e.text); outcome.Refused() && outcome != NobodyToAsk {
		return outcome
	}
	return Denied
}

// scopes translates the client's names for the sources of rules that a file or a flag holds.
var scopes = map[string]rules.Scope{
	"policySettings": rules.Managed, "flagSettings": rules.CLI, "cliArg": rules.CLI,
	"localSettings": rules.Local, "projectSettings": rules.Project, "userSettings": rules.User,
}
