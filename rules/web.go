package rules

import (
	"net/url"
	"slices"
	"strings"
)

// Host returns the host of a URL as WebFetch rules see it. A bare host name counts as its own URL.
func Host(address string) string {
	host, _ := splitURL(address)
	return host
}

func splitURL(address string) (host, path string) {
	address = strings.ReplaceAll(strings.TrimSpace(address), `\`, "/")
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	// Only the host and the path matter, and a stray % after them must not hide them.
	parsed, err := url.Parse(strings.ReplaceAll(address, "%", "%25"))
	if err != nil {
		return "", ""
	}
	return strings.TrimRight(strings.ToLower(parsed.Hostname()), "."), parsed.Path
}

// domainOf returns the host pattern of a WebFetch rule.
func domainOf(rule *Rule) string {
	return strings.TrimRight(strings.ToLower(strings.TrimPrefix(rule.Specifier, "domain:")), ".")
}

// matchDomain matches label by label. Only a lone * or a leading *. stands for several labels.
func matchDomain(pattern, host string) bool {
	if pattern == "*" || pattern == host {
		return true
	}
	wanted, labels := strings.Split(pattern, "."), strings.Split(host, ".")
	if wanted[0] == "*" && len(labels) > len(wanted) {
		labels = labels[len(labels)-len(wanted):]
	}
	return slices.EqualFunc(wanted, labels, matchWildcard)
}

func (w *walk) checkFetch() finding {
	host, path := splitURL(w.call.Argument)
	found := w.find(domainFamily, host, func(rule *Rule) bool {
		return strings.HasPrefix(rule.Specifier, "domain:") && matchDomain(domainOf(rule), host)
	})
	if rule := found.strictest(); rule != nil {
		return byRule(rule)
	}
	if isPreapproved(host, path) {
		return approved(Preapproved, host+" is one of the documentation sites that the client approves by itself.")
	}
	return needsApproval(NoRule, "No rule allows the host "+host+".")
}

func isPreapproved(host, path string) bool {
	return slices.ContainsFunc(preapprovedSites, func(site string) bool {
		rest, ok := strings.CutPrefix(site, host)
		if !ok || rest == "" {
			return ok
		}
		_, below := under(path, rest)
		return rest[0] == '/' && below
	})
}
