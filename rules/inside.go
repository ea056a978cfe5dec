package rules

import "slices"

// isInside reports whether the call is made where a source applies. Only skills and agents have
// an inside.
func (p *Policy) isInside(source *Source) bool {
	switch source.Kind {
	case SkillSource:
		return source.Name == p.Question.Skill
	case AgentSource:
		return source.Name == p.agent()
	default:
		return true
	}
}

// agent names the agent that makes the call: a subagent, or the one that the session runs as.
func (p *Policy) agent() string {
	switch {
	case p.Question.Agent != "":
		return p.Question.Agent
	case p.Launch.Agent != "":
		return p.Launch.Agent
	}
	return p.Value(KeyAgent).Text
}

// agentWithholds says why the agent that makes the call lacks a tool, or "" if it has it.
func (p *Policy) agentWithholds(tool string) string {
	listed := p.Values(KeyAgentTools)
	if len(listed) == 0 || slices.ContainsFunc(listed, func(value Value) bool {
		name, _ := splitRule(value.Text)
		return coversTool(CurrentName(name), tool)
	}) {
		return ""
	}
	return "the agent " + p.agent() + " lists its tools at " + p.Where(listed[0].At) + ", and " + tool + " is not among them"
}
