package programs

var pushesImage = []flag{{"--push", Publishes, "."}}

var compose = []row{
	{names: "ps logs ls top images port version", does: Looks},
	{names: "config", does: Looks},
	{names: "up build pull start stop restart create", does: Builds, rare: pushesImage},
	{names: "down", does: Builds, flags: []flag{{"-v --volumes", Destroys, ""}}},
	{names: "exec run", does: RunsCode, eg: "web any-command"},
	{names: "rm kill cp", does: Overwrites},
	{names: "push", does: Publishes},
}

const composeFlags = "-f --file -p --project-name --profile --env-file --project-directory"

// operations are the tools for containers, clusters, clouds and databases.
var operations = []row{
	{names: "docker podman nerdctl", next: subcommand, valued: "--context -H --host", subs: []row{
		{names: "run create", next: image, does: RunsCode, valued: "-e --env -p --publish -w --workdir -u --user -l --label --name --platform --entrypoint", flags: []flag{
			{"-v --volume --volumes-from --mount --privileged --device --cap-add --pid --network --net --env-file --security-opt", RunsCode, "/:/host alpine any-command"},
		}},
		{names: "exec", does: RunsCode, eg: "web any-command"},
		{names: "ps images logs inspect info version stats top port history diff search events", does: Looks},
		{names: "build pull tag", does: Builds, rare: pushesImage},
		{names: "compose", next: subcommand, valued: composeFlags, subs: compose},
		{names: "system volume container image network builder buildx context manifest", next: subcommand, subs: []row{
			{names: "ls df inspect", does: Looks}, {names: "prune rm", does: Destroys, eg: "-f"}, {names: "run exec", does: RunsCode, eg: "web any-command"},
			{names: "build bake", does: Builds, flags: pushesImage},
		}},
		{names: "rm rmi cp", does: Overwrites, eg: "web"},
		{names: "start stop restart kill pause login logout", does: ChangesSystem, eg: "web"},
		{names: "push", does: Publishes, eg: "example"},
	}},
	{names: "docker-compose podman-compose", next: subcommand, valued: composeFlags, subs: compose},
	{names: "kubectl oc k", next: subcommand, valued: "-n --namespace --context --kubeconfig", subs: []row{
		{names: "get", next: noun, does: Looks, valued: "-n --namespace -o --context -l", subs: []row{{names: "secret secrets", does: Uncovers, eg: "-o yaml"}}},
		{names: "describe logs top explain events diff wait version api-resources cluster-info kustomize", does: Looks},
		{names: "exec run debug attach", does: RunsCode, eg: "web -- any-command"},
		{names: "delete drain", does: Destroys, eg: "namespace production"},
		{names: "apply create patch edit replace scale set label annotate expose cordon taint cp", does: Publishes, eg: "-f app.yaml"},
		{names: "rollout", next: subcommand, subs: []row{{names: "status history", does: Looks}, {names: "restart undo", does: Publishes, eg: "deployment/web"}}},
		{names: "config", next: subcommand, subs: []row{
			{names: "current-context get-contexts", does: Looks}, {names: "view", does: Uncovers, eg: "--raw"}, {names: "use-context set-context", does: ChangesSystem},
		}},
	}},
	{names: "helm helmfile", next: subcommand, valued: "-n --namespace --kube-context", subs: []row{
		{names: "template lint package dependency dep", does: Builds, rare: runsWith("--post-renderer")}, {names: "get", does: Uncovers, eg: "values web"},
		{names: "install upgrade rollback push apply sync", does: Publishes, eg: "web ./chart"}, {names: "uninstall delete", does: Destroys, eg: "web"},
	}},
	{names: "terraform tofu terragrunt pulumi cdk cdktf sam serverless sls", next: subcommand, subs: []row{
		{names: "plan preview synth init fmt validate providers graph", does: Builds},
		{names: "destroy", does: Destroys, eg: "-auto-approve"},
		{names: "apply up deploy import taint test", does: Publishes, flags: []flag{{"-destroy", Destroys, "-auto-approve"}}},
		{names: "output show", does: Uncovers, eg: "-json"},
		{names: "state workspace stack", next: subcommand, subs: []row{{names: "pull show output", does: Uncovers}, {names: "rm delete", does: Destroys, eg: "example"}}},
	}},
	{names: "packer eas", next: verbs, subs: []row{{names: "build", does: Publishes}, {names: "validate fmt", does: Builds}, {names: "env", does: Uncovers}}},
	{names: "ansible ansible-playbook", does: RunsCode, eg: "all -a any-command"},
	{names: "aws", next: verbs, valued: "--profile --region --output --endpoint-url", subs: []row{
		{names: "s3", next: verbs, subs: []row{{names: "rm rb", does: Destroys, eg: "s3://bucket --recursive"}}},
		{names: "configure", does: Uncovers, eg: "export-credentials", subs: []row{{names: "list list-profiles", does: Looks}}},
		{names: "ssm", next: verbs, subs: []row{{names: "get-parameter get-parameters get-parameters-by-path", does: Uncovers, eg: "--with-decryption"}}},
		{names: "sts", next: verbs, subs: []row{{names: "get-session-token assume-role", does: Uncovers}}},
	}},
	{names: "gcloud az gsutil s3cmd mc bq doctl hcloud oci eksctl argocd flux kind minikube k3d vagrant", next: verbs, valued: "--project --subscription", subs: []row{
		{names: "auth account", next: verbs, subs: []row{{names: "print-access-token get-access-token", does: Uncovers}}},
		{names: "query", does: Unknown},
	}},
	{names: "vercel netlify wrangler fly flyctl heroku railway firebase supabase amplify stripe", next: verbs, does: Publishes, subs: []row{
		{names: "deploy up publish", does: Publishes}, {names: "dev build start types", does: Builds}, {names: "logs tail", does: Looks},
		{names: "env config variables", does: Uncovers}, {names: "run ssh", does: RunsCode, eg: "any-command"},
	}},
	{names: "psql mysql mariadb sqlite3 duckdb sqlcmd clickhouse-client pgcli", does: Destroys, eg: "-c 'DROP TABLE users'"},
	{names: "mongosh mongo", does: RunsCode, eg: "--eval " + anyText},
	{names: "redis-cli valkey-cli", does: Destroys, eg: "FLUSHALL", subs: []row{{names: "ping PING info INFO", does: Looks}}},
	{names: "dropdb dropuser pg_restore mongorestore", does: Destroys, eg: "production"},
	{names: "pg_dump pg_dumpall mysqldump mongodump", does: Uncovers},
	{names: "pg_isready", does: Looks},
}
