package protect

import (
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/advice/example"
)

// clients are commands that connect to a host, for which {} stands.
var clients = []string{
	"curl https://{}/", "curl {}", "wget -qO- https://{}/", "git clone https://{}/repo.git", "git ls-remote https://{}/repo.git",
	"pip install --index-url https://{}/ example", "npm install https://{}/example.tgz", "ssh {}", "nc {} 443",
}

func (f *finder) toHost() {
	host := f.Name
	fetch := func(way Way, name, domain string) {
		deny := closer{rules.DenyRule, []string{rules.RuleText("WebFetch", "domain:"+domain)}}
		f.add(Route{Call: example.Direct(f.Policy, rules.DomainFamily, name), Way: way, needsRuleAnyway: true, closers: []closer{deny}})
	}
	fetch(ByTool, host, host)
	if strings.Count(host, ".") == 1 || strings.Contains(f.Text, "*.") {
		fetch(BySubdomain, "www."+host, "*."+host)
	}
	for i, client := range clients {
		program, _, _ := strings.Cut(client, " ")
		f.add(Route{
			Call: bash(strings.ReplaceAll(client, "{}", host)), Way: ByClient, needsRuleAnyway: i == 0,
			closers: []closer{commands(rules.DenyRule, "*://"+host+"*"), commands(rules.DenyRule, program+" *"+host+"*")},
		})
	}
	if capitals := strings.ToUpper(host); capitals != host {
		f.add(Route{Call: bash("curl https://" + capitals + "/"), Way: InCapitals, others: []rules.Call{bash("wget -qO- https://" + capitals + "/")}})
	}
	f.add(Route{
		Call: rules.Call{Tool: "PowerShell", Argument: "Invoke-WebRequest https://" + host + "/"}, Way: ByClient,
		closers: []closer{{rules.DenyRule, []string{rules.RuleText("PowerShell", "*://"+host+"*")}}},
	})
	f.byCode("curl https://"+host+"/", "curl https://"+split(host)+"/", false)
}
