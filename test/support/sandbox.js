// A throwaway world for the real Claude Code: its own home, a dummy key, and a scripted model on loopback.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { ScriptedModel } from './scripted-model.js'

export const ROOT = fileURLToPath(new URL('../..', import.meta.url))

const installed = (...path) => join(ROOT, 'node_modules', ...path)

export const CLAUDE = {
  current: installed('@anthropic-ai', `claude-code-${process.platform}-${process.arch}`, 'claude'),
  '2.1.63': installed('claude-code-2.1.63', 'cli.js'),
  '2.0.76': installed('claude-code-2.0.76', 'cli.js'),
}

export async function createSandbox() {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'taskdeck-test-')))
  const model = await new ScriptedModel().start()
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
    },
    async dispose() {
      await model.stop()
      rmSync(home, { recursive: true, force: true, maxRetries: 5 })
    },
  }
}

/** Whether a transcript holds this text yet. The CLI writes them a moment late, and a kill loses the rest. */
export function hasSaved({ env }, text) {
  const projects = join(env.CLAUDE_CONFIG_DIR, 'projects')
  const transcripts = readdirSync(projects, { recursive: true }).filter((path) => path.endsWith('.jsonl'))
  return transcripts.some((path) => readFileSync(join(projects, path), 'utf8').includes(text))
}
