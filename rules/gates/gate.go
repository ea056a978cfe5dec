package gates

import "gatewalk/rules"

// Gate is one stage of a decision.
type Gate string

// The gates. Tools, hooks and safety show in a trace only when they act.
const (
	ToolsGate  Gate = "tools"
	HooksGate  Gate = "hooks"
	DenyGate   Gate = "deny"
	AskGate    Gate = "ask"
	SafetyGate Gate = "safety"
	AllowGate  Gate = "allow"
	ModeGate   Gate = "mode"
)

// Gates lists the gates in the order that a call meets them.
func Gates() []Gate {
	return []Gate{ToolsGate, HooksGate, DenyGate, AskGate, SafetyGate, AllowGate, ModeGate}
}

// GateOf returns the gate at which rules of a behavior are checked.
func GateOf(b rules.Behavior) Gate { return Gate(b) }
