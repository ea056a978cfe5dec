package sandbox

import (
	"net"
	"net/netip"
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/pattern"
)

// Host returns the host of an access to the network, without its port.
func (a Access) Host() string {
	host, _ := splitHost(a.Target)
	return host
}

func splitHost(address string) (host, port string) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		host = strings.Trim(address, "[]")
	}
	return pattern.PlainHost(host), port
}

// naming returns the first entry that covers a host. An entry that is about only some requests does not.
func naming(list []listed, address string) *listed {
	host, port := splitHost(address)
	for i, l := range list {
		name, only := splitHost(l.text)
		rest, isWild := strings.CutPrefix(name, "*")
		matches := name == host || name == "*" || isWild && rest[0] == '.' && strings.HasSuffix(host, rest)
		if matches && (only == "" || only == port) && len(l.members) <= 1 {
			return &list[i]
		}
	}
	return nil
}

// isLocal reports whether programs are told to go past the proxy for a host.
func isLocal(host string) bool {
	address, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && (address.IsLoopback() || address.IsPrivate() || address.IsUnspecified())
}

func (b *Box) judgeHost(access Access) Answer {
	host, port := splitHost(access.Target)
	answer := Answer{Access: access, Effect: Refuses, Cause: BuiltIn}
	closed := b.withRules(rules.KeySandboxDenyDomains, rules.DenyRule, rules.DomainFamily)
	denied := naming(append(closed, b.values(keyDenyHosts)...), access.Target)
	switch {
	case denied != nil:
		answer.Cause, answer.At = Denied, denied.at
		answer.Why = "The sandbox refuses " + host + ", because of " + denied.name + "."
	case isLocal(host) && !b.linux && (b.p.IsOn(keyLocalBinding) || b.p.Lists(keyLocalPorts, port)):
		return Answer{Access: access}
	case isLocal(host):
		answer.Why = "The sandbox keeps commands from local servers that run outside it, such as " + access.Target + "."
	case access.Action == Dial:
		answer.Why = "The sandbox reaches " + host + " only through its proxy, which this program does not use."
	default:
		return b.judgeProxied(access)
	}
	return answer
}

// judgePoll counts a check for updates as stopped only if someone is asked about it.
func (b *Box) judgePoll(access Access) Answer {
	answer := b.judgeHost(access)
	if answer.Effect == Refuses {
		answer.Effect, answer.Why = Masks, "The sandbox refuses "+access.Host()+"."
	}
	answer.Why += " That is only a check for updates: the command runs either way."
	return answer
}

func (b *Box) judgeProxied(access Access) Answer {
	allowed := b.withRules(rules.KeySandboxDomains, rules.AllowRule, rules.DomainFamily)
	var asked *listed
	if !b.linux {
		allowed = append(allowed, b.values(keyAllowHosts)...)
		asked = naming(b.values(keyAskHosts), access.Target)
	}
	lock := b.p.Value(keyManagedHosts)
	if lock.Text != "true" && b.p.IsOn(keyStrict) {
		lock = b.p.Value(keyStrict)
		allowed = slices.DeleteFunc(allowed, func(l listed) bool { return l.scope.InRepository() })
	}
	answer := Answer{Access: access, Effect: Refuses, Cause: Unlisted}
	unlisted := access.Host() + " is not among the sandbox's allowed domains"
	switch mode := b.p.Mode(); {
	case asked != nil:
		answer.Effect, answer.Cause, answer.At = Asks, Denied, asked.at
		answer.Why = "The sandbox asks before it connects to " + access.Host() + ", because of " + asked.name + "."
	case naming(allowed, access.Target) != nil, lock.Text != "true" && mode.Bypasses:
		return Answer{Access: access}
	case lock.Text == "true":
		answer.At, answer.Why = lock.At, unlisted+", and "+b.cite(lock)+" refuses all others."
	case mode.Classifies:
		answer.Why = unlisted + ". It is refused unless the call lists it in allowed_domains, for the classifier to judge."
	case mode.Mode == rules.DontAsk || b.p.Launch().Headless() || b.p.IsOn(rules.KeyDenyPrompts):
		answer.Why = unlisted + ", and nobody is asked about it."
	default:
		answer.Effect, answer.Why = Asks, unlisted+", so the client asks before it connects."
	}
	return answer
}

// judgeSocket follows the documentation. Linux cannot tell one socket from another.
func (b *Box) judgeSocket(access Access) Answer {
	listed := !b.linux && b.deepest(b.entries(b.values(keySockets), 0), b.resolve(access.Target), nil).top != ""
	if listed || b.p.IsOn(keyAllSockets) {
		return Answer{Access: access}
	}
	return Answer{Access: access, Effect: Refuses, Cause: BuiltIn,
		Why: "The sandbox keeps commands from Unix sockets, such as " + b.place.Short(access.Target) + "."}
}
