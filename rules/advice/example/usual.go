package example

import (
	"path"
	"slices"

	"gatewalk/rules"
)

// inner is the command that stands behind each wrapper of usualCommands.
const inner = "make test"

// usualCommands are what examples are drawn from. Within a program, those that change something
// come first, because a read-only command shows nothing about an allow rule.
var usualCommands = []string{
	"git commit -m wip", "git push origin main", "git add .", "git checkout main", "git switch main",
	"git pull --rebase", "git fetch origin", "git merge main", "git rebase main", "git stash pop",
	"git restore src", "git reset HEAD~1", "git reset --hard HEAD~1", "git clean -fd", "git branch -D old",
	"git push --force origin main", "git push -f origin main", "git tag v1.0.0", "git rm old.txt", "git mv a.txt b.txt",
	"git worktree add ../fix", "git worktree remove ../fix", "git config user.name me", "git remote -v",
	"git status --short", "git diff --stat", "git log --oneline", "git show HEAD", "git blame README.md",
	"git diff --output=changes.patch", "git log --output=log.txt", "git show --output=commit.patch",
	"gh pr create --fill", "gh pr merge 12", "gh pr view 12", "gh pr list --state open", "gh pr diff 12", "gh pr checks 12",
	"gh issue view 12", "gh issue list --state open", "gh run view 12", "gh run list --limit 5", "gh api user", "gh repo view --web",
	"npm run build", "npm run test", "npm run lint", "npm test -- --watch", "npm install lodash", "npm ci --silent", "npm publish --tag next",
	"npx tsc --noEmit", "npx eslint src", "npx prettier --write src", "npx jest --ci", "npx vitest run",
	"pnpm run build", "pnpm test --run", "pnpm add lodash", "pnpm install --frozen-lockfile",
	"yarn run build", "yarn test --ci", "yarn add lodash", "bun run build", "bun test src", "bun add lodash",
	"node build.js", "tsc --noEmit", "eslint src", "prettier --write src", "jest --ci",
	"python script.py", "python -m pytest tests", "python3 script.py", "python3 -m pytest tests", "pytest tests",
	"pip install requests", "pip3 install requests", "uv run pytest", "uv add requests", "uv sync --frozen",
	"poetry run pytest", "poetry add requests", "ruff check src", "ruff format src", "mypy src", "black src",
	"go test ./...", "go build ./...", "go vet ./...", "go run .", "go mod tidy", "gofmt -w .",
	"cargo test --all", "cargo build --release", "cargo check --all", "cargo clippy --fix", "cargo run --release", "cargo publish --dry-run",
	"make test", "make clean", "mvn test", "gradle build", "./gradlew build", "dotnet test --no-build", "dotnet build --no-restore",
	"bundle exec rspec", "composer install", "swift build",
	"docker build .", "docker run alpine", "docker compose up", "docker exec web ls", "docker rm web", "docker ps -a", "docker logs web",
	"kubectl apply -f app.yaml", "kubectl delete pod web", "kubectl get pods", "kubectl logs web", "helm install web ./chart",
	"terraform plan -out plan", "terraform apply plan", "terraform destroy -auto-approve",
	"aws s3 ls", "aws s3 cp a.txt s3://bucket", "aws ec2 describe-instances", "gcloud compute instances list", "az group list",
	"curl https://example.com", "curl -s https://example.com", "wget https://example.com", "ssh host uptime", "scp a.txt host:",
	"rm notes.txt", "rm -rf build", "rm -r build", "rm -f notes.txt", "rmdir build", "mv a.txt b.txt", "cp a.txt b.txt", "mkdir -p build",
	"touch notes.txt", "chmod +x run.sh", "chmod 777 run.sh", "chown me notes.txt", "ln -s a.txt b.txt", "tar -xf a.tar", "kill 1234",
	"sed -i s/a/b/ notes.txt", "sed -n 1,20p README.md", "tee notes.txt", "sudo apt install jq", "apt install jq", "brew install jq", "bash run.sh", "sh run.sh",
	"ls -la", "lsof -i", "cat README.md", "head README.md", "tail README.md", "grep -r TODO src", "rg TODO", "find . -name README.md",
	"wc -l README.md", "echo hello", "cd src", "jq . package.json", "ps aux", "ip addr", "df -h", "sort -o sorted.txt notes.txt",
	"timeout 60 " + inner, "time " + inner, "nice " + inner, "nohup " + inner, "stdbuf -oL " + inner, "env " + inner, "xargs " + inner,
}

// usualFiles stand in for a star in a name, as in .env.* or *.pem.
var usualFiles = []string{".env", ".env.local", "server.key", "server.pem"}

// Usual lists commands that agents really run. Callers must not change it.
func Usual() []string { return usualCommands }

// IsUsual reports whether a call is one that agents really make, rather than one made up for a pattern.
func IsUsual(call rules.Call) bool { return slices.Contains(usualCommands, call.Argument) }

// usualArguments returns typical main inputs of a tool; one empty one if it has none.
func usualArguments(tool string) []string {
	switch kind := rules.KindOf(tool); {
	case kind == rules.BashTool || kind == rules.PowerShellTool || kind == rules.MonitorTool:
		return []string{"make test", "curl https://example.com", "rm -rf build", "ls"}
	case tool == "NotebookEdit":
		return []string{"notes.ipynb", "/srv/notes.ipynb"}
	case tool == "Grep" || tool == "Glob":
		return []string{"src", "/etc"}
	case kind == rules.ReadingTool || kind == rules.EditingTool:
		return []string{"src/main.go", "/srv/notes.txt"}
	case kind == rules.FetchTool:
		return []string{"https://example.com/"}
	case kind == rules.AgentTool:
		return []string{"Explore"}
	case kind == rules.SkillTool:
		return []string{"example"}
	}
	return []string{""}
}

// Plain returns a handful of calls that anyone would recognise.
func Plain() []rules.Call {
	return slices.Concat(
		Calls("Bash", "npm test", "git push origin main", "git status"), Calls("Edit", "src/main.go", ".git/config"),
		Calls("Read", ".env"), Calls("Bash", "rm -rf build"), Calls("WebFetch", "https://example.com/"))
}

// OwnFolders lists where the client keeps files that it uses unasked.
func OwnFolders(place rules.Place) []string {
	return []string{path.Join(place.ConfigDir, "projects", place.Slug(place.Dir), "memory"), path.Join(place.Dir, ".claude/agent-memory")}
}

// Everyday returns calls with every built-in tool, and one for each check of the client's own that
// a setting can switch on or off. The plainest come first.
func Everyday(p *rules.Policy) []rules.Call {
	calls := Plain()
	for _, tool := range rules.KnownTools() {
		calls = append(calls, Calls(tool, usualArguments(tool)...)...)
	}
	for _, folder := range OwnFolders(p.Place()) {
		calls = append(calls, Routes(p, rules.EditFamily, folder+"/notes.md")...)
	}
	return slices.Concat(calls, Calls("WebFetch", "https://docs.python.org/3/"), Calls("Bash",
		"mkdir -p build", "cd src && cat README.md", "cd src && make test", "cd src && git status", "make test > out.log", "cat /etc/hosts", "cat *.md",
		"git ls-files | xargs grep TODO", "make $TARGET", "(make test)", "make test &", "rm -rf ~", "rm -rf *", "touch .git/config", "source env.sh"))
}
