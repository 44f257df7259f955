import { stat } from 'node:fs/promises'
import { resolve } from 'node:path'
import which from 'which'
import { LIST_VARIABLE } from '../../core/formats/claude/list-names'
import { readCapabilities, type Capabilities } from '../../core/launch/arguments'
import { missingProgram } from '../../core/log/problems'
import { messageOf } from '../../core/text'
import { expandHome } from '../system/folders'
import { LaunchError } from '../system/launch-error'
import { capture } from '../system/capture'
import { environmentForAgents, pathName, type Environment } from '../system/environment'
import { forgetLoginShell, withLoginShell } from '../system/login-shell'

export interface Installation {
  program: string
  /** What to run it with. A script needs the PATH that found it, to find `node`. */
  env: Environment
  capabilities: Capabilities
}

/** The first run after an update can be held up by a virus scan. */
const PROBE_LIMIT_MS = 30_000

const probes = new Map<string, Promise<Capabilities>>()

async function probe(program: string, env: Environment): Promise<Capabilities> {
  // Claude Code updates itself, so an answer holds only while the file stays the same.
  const { mtimeMs, size } = await stat(program)
  const key = JSON.stringify([program, mtimeMs, size, env[pathName(env)]])
  const ask = (flag: string) => capture(program, [flag], env, PROBE_LIMIT_MS)
  const answer =
    probes.get(key) ?? Promise.all([ask('--version'), ask('--help')]).then((said) => readCapabilities(...said))
  probes.set(key, answer)
  answer.catch(() => probes.delete(key))
  return answer
}

async function search(env: Environment, setting: string): Promise<Installation> {
  const chosen = env.TASKDECK_CLAUDE || expandHome(setting)
  const found = await which(chosen || 'claude', { path: env[pathName(env)], nothrow: true })
  if (!found) {
    const cause = chosen
      ? `${env.TASKDECK_CLAUDE ? 'TASKDECK_CLAUDE' : 'The setting "Claude program"'} names ${chosen}, which is not a program that can be run.`
      : 'Claude Code was not found: there is no claude on your PATH.'
    throw new LaunchError(missingProgram(cause))
  }
  const program = resolve(found)
  try {
    return { program, env, capabilities: await probe(program, env) }
  } catch (error) {
    throw new LaunchError(missingProgram(`${program} does not work as Claude Code.`, messageOf(error)))
  }
}

/** By now a tab has its Claude folder, its list and its data folder, and a profile must not move it to others. */
async function withShellsProgram(env: Environment): Promise<Environment> {
  const settled = ['CLAUDE_CONFIG_DIR', LIST_VARIABLE, 'TASKDECK_HOME', 'XDG_CONFIG_HOME']
  const merged = Object.entries(await withLoginShell(env))
  return Object.fromEntries(merged.filter(([name]) => env[name] !== undefined || !settled.includes(name)))
}

/** Finds `claude` as the user's shell would. Throws a `LaunchError` if there is none that works. */
export async function findClaude(appEnv: Environment, setting = ''): Promise<Installation> {
  const env = environmentForAgents(appEnv)
  try {
    return await search(env, setting).catch(async (error: unknown) => {
      const wider = await withShellsProgram(env)
      if (wider[pathName(env)] === env[pathName(env)] && wider.TASKDECK_CLAUDE === env.TASKDECK_CLAUDE) throw error
      return search(wider, setting)
    })
  } catch (error) {
    forgetLoginShell()
    throw error
  }
}
