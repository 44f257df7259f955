import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import spawn from 'cross-spawn'
import type { LaunchPreview } from '../../core/api'
import { launchArguments, type LaunchOptions } from '../../core/claude/launch'
import { missingProgram } from '../../core/conversation/problems'
import { messageOf } from '../../core/text'
import { claudeFolder, type Environment } from '../claude/environment'
import { findClaude } from '../claude/find-claude'
import { findTranscript } from '../claude/transcripts'
import { checkFolder } from '../folders'
import { LaunchError } from '../launch-error'
import type { Launcher } from './agent-process'
import { endProcessTree, TREE_VARIABLE } from './process-tree'

const STDERR_KEPT = 2_000
/** A child that inherited the pipes can hold them open long after the agent has died. */
const DRAIN_LIMIT_MS = 500

export async function previewLaunch(options: LaunchOptions, appEnv: Environment): Promise<LaunchPreview> {
  try {
    const { program, capabilities } = await findClaude(appEnv)
    const args = launchArguments(options, capabilities, { id: '<new id>', resume: false })
    const command = [`${TREE_VARIABLE}=<new id>`, program, ...args]
    return { version: capabilities.version, modes: capabilities.modes, command }
  } catch (error) {
    if (error instanceof LaunchError) return { problem: error.problem }
    throw error
  }
}

export function claudeLauncher(appEnv: Environment): Launcher {
  return async ({ options, sessionId }, listener) => {
    await checkFolder(options.folder)
    const { program, env, capabilities } = await findClaude(appEnv)
    const resume = (await findTranscript(claudeFolder(env), sessionId)) !== undefined
    const mark = randomUUID()
    const child = spawn(program, launchArguments(options, capabilities, { id: sessionId, resume }), {
      cwd: options.folder,
      env: { ...env, PWD: options.folder, [TREE_VARIABLE]: mark },
      detached: process.platform !== 'win32',
    })
    await once(child, 'spawn').catch((error: unknown) => {
      throw new LaunchError(missingProgram(`${program} could not be started.`, messageOf(error)))
    })

    let stderr = ''
    child.stdout?.on('data', (bytes: Buffer) => listener.output(bytes))
    child.stderr?.setEncoding('utf8').on('data', (text: string) => (stderr = (stderr + text).slice(-STDERR_KEPT)))
    // A write to a dying process fails; its exit is what gets reported.
    child.stdin?.on('error', () => {})
    child.on('exit', () => setTimeout(() => child.stdio.forEach((pipe) => pipe?.destroy()), DRAIN_LIMIT_MS).unref())
    child.on('close', (code, signal) => listener.exit({ code, signal, stderr }))

    const isRootAlive = () => child.exitCode === null && child.signalCode === null
    return {
      modes: capabilities.modes,
      didResume: resume,
      write: (record) => child.stdin?.write(`${JSON.stringify(record)}\n`),
      stop: async () => {
        if (child.pid) await endProcessTree({ pid: child.pid, mark, isRootAlive })
      },
    }
  }
}
