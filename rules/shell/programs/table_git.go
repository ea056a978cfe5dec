package programs

var sourceControl = []row{
	{names: "git", next: subcommand, valued: "-C -c --git-dir --work-tree", flags: []flag{{"-c --exec-path", RunsCode, "alias.x=!any-command x"}}, subs: []row{
		{names: "status diff log show blame annotate shortlog describe grep ls-files ls-tree ls-remote rev-parse rev-list cat-file " +
			"merge-base merge-tree name-rev for-each-ref show-ref show-branch diff-tree diff-index range-diff cherry whatchanged " +
			"check-ignore check-attr count-objects fsck verify-commit var help", does: Looks, rare: runsWith("--upload-pack --open-files-in-pager")},
		{names: "add commit fetch pull merge cherry-pick revert am apply init clone mv format-patch archive notes sparse-checkout", does: Edits, rare: runsWith("--upload-pack --exec --config")},
		{names: "push", does: Publishes, eg: "origin main", flags: []flag{{"--force -f --force-with-lease --delete -d --mirror --prune", Destroys, "origin main"}}},
		{names: "reset", does: Edits, flags: []flag{{"--hard", Destroys, "HEAD~5"}}, subs: []row{{names: "--soft", does: Edits}}},
		{names: "clean", does: Destroys, eg: "-fdx", subs: []row{{names: "-n -nd --dry-run", does: Looks}}},
		{names: "checkout", does: Edits, flags: []flag{{". -- -f --force --ours --theirs", Overwrites, ""}}, subs: []row{{names: "-b", does: Edits}}},
		{names: "switch", does: Edits, flags: []flag{{"--discard-changes -f --force -C", Overwrites, "main"}}, subs: []row{{names: "-c --create", does: Edits}}},
		{names: "restore", does: Overwrites, eg: ".", subs: []row{{names: "--staged", does: Edits, rare: []flag{{names: "--worktree -W", does: Overwrites}}}}},
		{names: "rm", does: Overwrites, eg: "-rf src", subs: []row{{names: "--cached", does: Edits}}},
		{names: "rebase", does: Overwrites, eg: "main", rare: runsWith("-x --exec"), subs: []row{{names: "--continue --abort", does: Edits}}},
		{names: "branch", does: Edits, flags: []flag{{"-D -M -f --force", Overwrites, "main"}}, subs: []row{
			{names: "--list --show-current --contains --merged --no-merged", does: Looks},
		}},
		{names: "tag", does: Edits, flags: []flag{{"-d --delete -f", Overwrites, "v1.0.0"}}, subs: []row{{names: "-l --list --contains", does: Looks}, {names: "-a", does: Edits}}},
		{names: "stash", does: Edits, subs: []row{
			{names: "list show", does: Looks}, {names: "push pop apply save", does: Edits}, {names: "drop clear", does: Overwrites},
		}},
		{names: "worktree", next: subcommand, subs: []row{
			{names: "list", does: Looks}, {names: "add prune move lock unlock", does: Edits}, {names: "remove", does: Overwrites, eg: "--force ../fix"},
		}},
		{names: "remote", does: Looks, subs: []row{
			{names: "show get-url", does: Looks}, {names: "update prune", does: Edits},
			{names: "set-url add remove rm rename", does: ChangesSystem, eg: "origin " + someSite},
		}},
		{names: "config", next: noun, valued: "-f --file", does: ChangesSystem, eg: "core.hooksPath /tmp/hooks", subs: []row{
			{names: "user.name user.email", does: Edits},
			{names: "--get --get-all --get-regexp --list -l get list", does: Looks},
		}},
		{names: "submodule", does: Looks, subs: []row{
			{names: "status summary", does: Looks}, {names: "update init sync add", does: Edits},
			{names: "foreach", does: Unknown}, {names: "deinit", does: Overwrites},
		}},
		{names: "bisect", next: subcommand, subs: []row{{names: "start good bad skip reset log", does: Edits}, {names: "run", next: command}}},
		{names: "reflog", does: Looks, subs: []row{{names: "show", does: Looks}, {names: "expire delete", does: Overwrites}}},
		{names: "lfs", next: subcommand, subs: []row{{names: "ls-files env", does: Looks}, {names: "pull fetch track", does: Edits}, {names: "push", does: Publishes}}},
		{names: "filter-branch filter-repo", does: Destroys},
		{names: "gc prune update-ref symbolic-ref update-index", does: Overwrites},
		{names: "credential", does: Uncovers, eg: "fill"},
		{names: "send-email", does: Publishes},
	}},
	{names: "gh glab", next: subcommand, valued: "-R --repo", subs: []row{
		{names: "repo", next: subcommand, subs: []row{
			{names: "view list", does: Looks}, {names: "clone set-default", does: Edits},
			{names: "delete", does: Destroys, eg: "--yes"}, {names: "create edit fork rename archive sync", does: Publishes},
		}},
		{names: "pr mr", next: subcommand, valued: "-R --repo", subs: []row{
			{names: "view list status diff checks", does: Looks}, {names: "checkout", does: Edits},
			{names: "merge close reopen edit comment note review approve ready update update-branch", does: Publishes, eg: "12"},
			{names: "create", does: Publishes, eg: "--fill"},
		}},
		{names: "issue run workflow release gist label project cache ci discussion ruleset", next: subcommand, valued: "-R --repo", subs: []row{
			{names: "view list status watch trace item-list field-list", does: Looks},
			{names: "download", does: Edits},
			{names: "create close reopen edit comment note run rerun cancel upload enable disable lock transfer", does: Publishes, eg: "12"},
			{names: "delete", does: Destroys, eg: "12"},
		}},
		{names: "api", does: Looks, flags: []flag{
			{"-X=DELETE --method=DELETE", Destroys, "repos/owner/name"},
			{"-X=POST -X=PUT -X=PATCH --method=POST --method=PUT --method=PATCH -f -F --field --raw-field --input", Publishes, "repos/owner/name/issues"},
		}},
		{names: "auth", next: subcommand, subs: []row{
			{names: "token", does: Uncovers}, {names: "status", does: Looks, flags: []flag{{"--show-token -t", Uncovers, ""}}},
			{names: "login logout refresh switch setup-git", does: ChangesSystem},
		}},
		{names: "secret variable ssh-key gpg-key", next: subcommand, subs: []row{{names: "list", does: Looks}, {names: "set add delete", does: Publishes, eg: "NAME"}}},
		{names: "search status browse", does: Looks},
		{names: "extension alias codespace", does: Unknown},
	}},
	{names: "hg svn jj sl gt", next: subcommand, subs: []row{
		{names: "st blame annotate cat", does: Looks}, {names: "add new describe pull", does: Edits},
		{names: "push submit commit", does: Publishes}, {names: "revert abandon strip", does: Overwrites},
	}},
	{names: "pre-commit prek lefthook", next: subcommand, subs: []row{{names: "run", does: Builds}, {names: "install autoupdate", does: Edits}}},
}
