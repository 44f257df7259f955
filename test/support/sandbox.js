// A throwaway world for the real Claude Code: its own home, a dummy key, and a scripted model on loopback.
import { execFileSync, spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, delimiter, dirname, join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { isWindows, makeTemporaryFolder, removeFolder, withSlashes } from './paths.js'
import { hostsIn, kill } from './processes.js'
import { ScriptedModel } from './scripted-model.js'

export const ROOT = fileURLToPath(new URL('../..', import.meta.url))

/** Git for Windows brings `sh`, `cat` and `touch`, but leaves them off the PATH. */
const gitsTools = () => join(execFileSync('git', ['--exec-path']).toString().trim(), '../../../usr/bin')
/** What Windows itself, and the shell that Claude Code looks for there, cannot do without. */
const windowsEnv = (home) => ({
  SystemRoot: process.env.SystemRoot,
  PATH: [process.env.PATH, gitsTools()].join(delimiter),
  // The system's configuration changes line endings.
  GIT_CONFIG_NOSYSTEM: '1',
  USERPROFILE: home,
  TEMP: join(home, 'tmp'),
})

const installed = (...path) => join(ROOT, 'node_modules', ...path)

export const CLAUDE = {
  current: installed(
    '@anthropic-ai',
    `claude-code-${process.platform}-${process.arch}`,
    isWindows ? 'claude.exe' : 'claude',
  ),
  '2.1.63': installed('claude-code-2.1.63', 'cli.js'),
  '2.0.76': installed('claude-code-2.0.76', 'cli.js'),
}

export async function createSandbox() {
  const home = makeTemporaryFolder('taskdeck-test-')
  const model = await new ScriptedModel().start()
  const endings = []
  const makeFolder = (name) => {
    mkdirSync(join(home, name), { recursive: true })
    return join(home, name)
  }

  return {
    home,
    model,
    makeFolder,
    project: makeFolder('project'),
    // Built from nothing, so that no real setting or credential can reach the CLI.
    env: {
      PATH: [dirname(process.execPath), '/usr/bin', '/bin'].join(delimiter),
      HOME: home,
      TMPDIR: makeFolder('tmp'),
      CLAUDE_CONFIG_DIR: makeFolder('claude-config'),
      TASKDECK_HOME: join(home, 'taskdeck'),
      TASKDECK_CLAUDE: CLAUDE.current,
      ANTHROPIC_BASE_URL: model.url,
      ANTHROPIC_API_KEY: 'dummy-key-for-the-scripted-model',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      ...(isWindows && windowsEnv(home)),
    },
    /** Answers what a terminal would ask at its first start. Offline, it would exit instead. */
    prepareTerminal(folder = this.project) {
      const config = {
        hasCompletedOnboarding: true,
        customApiKeyResponses: { approved: [this.env.ANTHROPIC_API_KEY.slice(-20)], rejected: [] },
        projects: { [withSlashes(folder)]: { hasTrustDialogAccepted: true } },
      }
      this.write('claude-config/.claude.json', config)
      this.write('claude-config/settings.json', { permissions: { defaultMode: 'default', disableAutoMode: 'disable' } })
    },
    /** Writes text or JSON to a path below home. */
    write(path, content) {
      writeFileSync(
        join(makeFolder(dirname(path)), basename(path)),
        typeof content === 'string' ? content : JSON.stringify(content),
      )
    },
    /** A command that leaves a mark of this name, so that a test can tell whether it ran. */
    marking: (name) => `touch ${withSlashes(join(makeFolder('marks'), name))}`,
    marks: () => readdirSync(makeFolder('marks')).sort(),
    git(...args) {
      const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid']
      return execFileSync('git', [...identity, ...args], { cwd: this.project, env: this.env, stdio: 'pipe' }).toString()
    },
    /** Makes the project a repository, with all that it holds committed on `main`. */
    commitProject() {
      this.git('init', '--initial-branch=main')
      this.git('add', '--all')
      this.git('commit', '--allow-empty', '--message=Start')
    },
    writeTask(list, id, subject, fields) {
      const task = { id: `${id}`, subject, description: '', status: 'pending', blocks: [], blockedBy: [], ...fields }
      this.write(`claude-config/tasks/${list}/${id}.json`, task)
    },
    /** The real CLI, started by someone other than Taskdeck. */
    startOutside(prompt, env, flags = []) {
      const sessionId = randomUUID()
      const args = [
        '-p',
        '--input-format',
        'stream-json',
        '--output-format',
        'stream-json',
        '--verbose',
        '--session-id',
        sessionId,
        ...flags,
      ]
      const options = { cwd: this.project, env: { ...this.env, CLAUDE_CODE_ENABLE_TODO_TOOLS: '1', ...env } }
      const child = spawn(CLAUDE.current, args, { ...options, stdio: ['pipe', 'ignore', 'inherit'] })
      const exited = once(child, 'exit')
      endings.push(() => child.kill('SIGKILL') && exited)
      const send = (content) =>
        child.stdin.write(`${JSON.stringify({ type: 'user', message: { role: 'user', content } })}\n`)
      send(prompt)
      return { sessionId, send, end: () => child.stdin.end() && exited }
    },
    /** For whatever must stop writing before the folders go. */
    beforeDispose: (end) => endings.push(end),
    async dispose() {
      await Promise.all(endings.map((end) => end()))
      await endHosts(this)
      await model.stop()
      try {
        removeFolder(home)
      } catch {
        // A relay that was still on its way has started another.
        await endHosts(this)
        removeFolder(home)
      }
    },
  }
}

/** A host outlives its clients for as long as it has a kept agent. */
async function endHosts(sandbox) {
  for (const { pid } of hostsIn(sandbox)) kill(pid, 'SIGTERM')
  while (hostsIn(sandbox).length > 0) await delay(20)
}

function holds(folder, ending, text) {
  const paths = existsSync(folder) ? readdirSync(folder, { recursive: true }) : []
  return paths.some((path) => path.endsWith(ending) && readFileSync(join(folder, path), 'utf8').includes(text))
}

/** Whether a transcript holds this text yet. The CLI writes them a moment late, and a kill loses the rest. */
export const hasSaved = ({ env }, text) => holds(join(env.CLAUDE_CONFIG_DIR, 'projects'), '.jsonl', text)
export const hasStored = ({ env }, text) => holds(join(env.TASKDECK_HOME, 'tabs'), '.json', text)
export const storedLayout = ({ env }) => JSON.parse(readFileSync(join(env.TASKDECK_HOME, 'layout.json'), 'utf8'))

export function useSubscription(sandbox, status, more) {
  const resetSeconds = Math.floor(Date.now() / 1000) + 7_200
  delete sandbox.env.ANTHROPIC_API_KEY
  sandbox.env.CLAUDE_CODE_OAUTH_TOKEN = 'dummy-token-for-the-scripted-model'
  const fields = { status, reset: resetSeconds, '5h-reset': resetSeconds, 'representative-claim': 'five_hour', ...more }
  const headers = Object.entries(fields).map(([name, value]) => [`anthropic-ratelimit-unified-${name}`, `${value}`])
  return { headers: Object.fromEntries(headers), resetsAt: resetSeconds * 1000 }
}
