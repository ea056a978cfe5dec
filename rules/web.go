package rules

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"gatewalk/rules/pattern"
)

// Host returns the host of a URL as WebFetch rules see it. A bare host name counts as its own URL.
func Host(address string) string {
	host, _ := splitURL(address)
	return pattern.PlainHost(host)
}

func splitURL(address string) (host, folder string) {
	address = strings.ReplaceAll(strings.TrimSpace(address), `\`, "/")
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	// Only the host and the path matter, and a stray % after them must not hide them.
	address = strings.NewReplacer("%2e", ".", "%2E", ".", "%", "%25").Replace(address)
	parsed, err := url.Parse(address)
	if err != nil {
		return "", ""
	}
	host = parsed.Hostname()
	if strings.Contains(host, ":") {
		host = "[" + host + "]"
	}
	return strings.ToLower(host), path.Join("/", parsed.Path)
}

func (w *walk) domainRules(host string) hits {
	return w.findKeyed(domainFamily, host, func(rule *Rule) bool {
		return strings.HasPrefix(rule.Specifier, "domain:") && rule.host.Matches(host)
	})
}

func (w *walk) checkFetch() finding {
	host, folder := splitURL(w.call.Argument)
	if rule := w.domainRules(pattern.PlainHost(host)).strictest(); rule != nil {
		return byRule(rule)
	}
	if isPreapproved(host, folder) || isPreapprovedRepository(host, folder) {
		return approved(Preapproved, host+" is one of the documentation sites that the client approves by itself.")
	}
	return needsApproval(NoRule, "No rule allows the host "+host+".")
}

func isPreapproved(host, folder string) bool {
	return slices.ContainsFunc(preapprovedSites, func(site string) bool {
		rest, ok := strings.CutPrefix(site, host)
		if !ok || rest == "" {
			return ok
		}
		_, below := pattern.Under(folder, rest)
		lower := strings.ToLower(folder)
		return rest[0] == '/' && below && !strings.Contains(lower, "%2f") && !strings.Contains(lower, "%5c")
	})
}
