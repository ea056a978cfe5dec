package advice

import (
	"slices"

	"gatewalk/rules"
)

// usualCommands are what examples are drawn from. Within a program, those that change something
// come first, because a read-only command shows nothing about an allow rule.
var usualCommands = []string{
	"git commit -m wip", "git push origin main", "git add .", "git checkout main", "git switch main",
	"git pull --rebase", "git fetch origin", "git merge main", "git rebase main", "git stash pop",
	"git restore src", "git reset HEAD~1", "git reset --hard HEAD~1", "git clean -fd", "git branch -D old",
	"git push --force origin main", "git push -f origin main", "git tag v1.0.0", "git rm old.txt", "git mv a.txt b.txt",
	"git worktree add ../fix", "git worktree remove ../fix", "git config user.name me", "git remote -v",
	"git status --short", "git diff --stat", "git log --oneline", "git show HEAD", "git blame README.md",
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
	"wc -l README.md", "echo hello", "cd src", "jq . package.json", "ps aux", "ip addr", "df -h",
}

// usualArguments returns typical main inputs of a tool; one empty one if it has none.
func usualArguments(tool string) []string {
	switch {
	case isShell(tool):
		return []string{"make test", "curl https://example.com", "rm -rf build", "ls"}
	case tool == "NotebookEdit":
		return []string{"notes.ipynb", "/srv/notes.ipynb"}
	case tool == "Grep" || tool == "Glob":
		return []string{"src", "/etc"}
	case pathTool(tool) != "":
		return []string{"src/main.go", "/srv/notes.txt"}
	case tool == "WebFetch":
		return []string{"https://example.com/"}
	case tool == "Agent":
		return []string{"Explore"}
	case tool == "Skill":
		return []string{filler}
	}
	return []string{""}
}

func plainCalls() []rules.Call {
	return slices.Concat(
		callsOf("Bash", "npm test", "git push origin main", "git status"), callsOf("Edit", "src/main.go", ".git/config"),
		callsOf("Read", ".env"), callsOf("Bash", "rm -rf build"), callsOf("WebFetch", "https://example.com/"))
}

// EverydayCalls returns a few hundred calls of the kind that a coding agent makes, with every
// built-in tool. The plainest come first.
func EverydayCalls() []rules.Call {
	calls := plainCalls()
	for _, tool := range rules.KnownTools() {
		calls = append(calls, callsOf(tool, usualArguments(tool)...)...)
	}
	// Each of these meets a check of the client's own, which settings can switch on or off from afar.
	special := append(callsOf("Bash",
		"cd src && cat README.md", "cd src && make test", "cd src && git status", "make test > out.log", "cat /etc/hosts", "cat *.md",
		"git ls-files | xargs grep TODO", "make $TARGET", "(make test)", "make test &", "rm -rf ~", "rm -rf *", "touch .git/config", "source env.sh",
	), callsOf("WebFetch", "https://docs.python.org/3/")...)
	return slices.Concat(calls, callsOf("Bash", usualCommands...), special)
}
