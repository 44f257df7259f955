// What both kinds of process need before they can start.
import type { RunnableKind } from '../../../core/agent/info'
import type { LaunchPreview } from '../../../core/protocol/results'
import { faultOfExtraArguments } from '../../../core/launch/extra-arguments'
import {
  conversationArguments,
  terminalArguments,
  type LaunchOptions,
  type LaunchPlan,
} from '../../../core/launch/arguments'
import { heldElsewhere, missingProgram, type Problem } from '../../../core/log/problems'
import type { OwnCommand } from '../../../core/launch/wiring'
import { messageOf } from '../../../core/text'
import type { FolderPolicy } from '../../../core/trust/policy'
import { claudeFolder, TREE_VARIABLE, type Environment } from '../../system/environment'
import { findClaude, type Installation } from '../../claude/find-claude'
import { hookShellOf } from '../../claude/hook-shell'
import { findTranscript } from '../../claude/projects'
import { findRunningSession } from '../../claude/running-sessions'
import { LaunchCancelled, LaunchError } from '../../system/launch-error'

export interface Launch {
  options: LaunchOptions
  sessionId: string
  env: Environment
  /** The value of `TREE_VARIABLE`. */
  mark: string
  own: OwnCommand
  /** The "Claude program" setting. */
  claudeProgram: string
  policy: FolderPolicy
  renewsSystemPrompt?: boolean
  isWorker?: boolean
}

const systemOf = ({ capabilities, env }: Installation) => ({
  platform: process.platform,
  hookShell: hookShellOf(capabilities.version, env),
})

/** Throws a `LaunchError` if the launch cannot, or must not, go ahead. */
export async function prepare({
  options,
  sessionId,
  env: appEnv,
  mark,
  own,
  claudeProgram,
  ...plan
}: Launch): Promise<Installation & LaunchPlan> {
  const claude = await findClaude(appEnv, claudeProgram)
  const { env } = claude
  const holder = await findRunningSession(claudeFolder(env), sessionId)
  if (holder) throw new LaunchError(heldElsewhere(holder.pid))
  const resume = (await findTranscript(claudeFolder(env), sessionId)) !== undefined
  const marked = { ...env, PWD: options.folder, [TREE_VARIABLE]: mark }
  return { ...plan, ...claude, ...systemOf(claude), options, own, env: marked, session: { id: sessionId, resume } }
}

export function checkExtraArguments(line = ''): void {
  const fault = faultOfExtraArguments(line, process.platform)
  if (fault) throw new Error(`The extra arguments cannot be used: ${fault}.`)
}

export function launchProblem(error: unknown): Problem {
  if (error instanceof LaunchError) return error.problem
  const problem = missingProgram('Claude Code could not be started.', messageOf(error))
  return { ...problem, nextStep: 'Mend the cause above, or choose another program in Settings.' }
}

export const problemUnlessCancelled = (error: unknown) =>
  error instanceof LaunchCancelled ? undefined : launchProblem(error)

export async function previewLaunch(
  kind: RunnableKind,
  { options, env, own, claudeProgram, policy }: Omit<Launch, 'sessionId' | 'mark'>,
): Promise<LaunchPreview> {
  try {
    const claude = await findClaude(env, claudeProgram)
    const { program, capabilities } = claude
    const argumentsFor = kind === 'terminal' ? terminalArguments : conversationArguments
    const session = { id: '<new id>', resume: false }
    const args = argumentsFor({ ...systemOf(claude), options, capabilities, own, policy, session })
    const command = [`${TREE_VARIABLE}=<new id>`, program, ...args]
    return { program, version: capabilities.version, modes: capabilities.modes, command }
  } catch (error) {
    return { problem: launchProblem(error) }
  }
}
