package advice

import (
	"gatewalk/internal/text/secret"
	"gatewalk/rules"
)

// code marks text as something to type.
func code(text string) string {
	const most = 100
	if len(text) > most { // A credential that is cut short would no longer be recognised.
		text = secret.Mask(text)
	}
	if runes := []rune(text[:min(len(text), 4*most+4)]); len(runes) > most {
		text = string(runes[:most]) + "…"
	}
	return "`" + text + "`"
}

func verb(behavior rules.Behavior) string {
	switch behavior {
	case rules.DenyRule:
		return "refuses"
	case rules.AskRule:
		return "asks before"
	default:
		return "allows"
	}
}

func future(verdict rules.Verdict) string {
	switch verdict {
	case rules.Allow:
		return "would run without asking"
	case rules.Ask:
		return "would ask"
	case rules.Classifier:
		return "would go to the classifier"
	default:
		return "would be denied"
	}
}
