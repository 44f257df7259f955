// Claude Code's supervisor and its background sessions serve the whole machine, so no tab's clean-up may end them.
// Yet an agent that happens to start the supervisor, as `/bg` does, becomes its parent and hands down its mark.
import pidtree from 'pidtree'
import { mapInBatches } from './files'
import { procFields } from './processes'

/** The supervisor has the first among its arguments. A session's terminal has the second, and outlives a killed supervisor. */
export const SUPERVISION_FLAGS = ['--spawned-by', '--bg-pty-host']
/** What a background session starts inherits this variable, even a process that leaves the tree. */
const JOB_VARIABLE = 'CLAUDE_JOB_DIR'

async function those(pids: number[], passes: (pid: number) => Promise<boolean | undefined>): Promise<number[]> {
  const verdicts = await mapInBatches(pids, passes)
  return pids.filter((_, index) => verdicts[index])
}

const supervises = async (pid: number) =>
  (await procFields(pid, 'cmdline'))?.some((word) => SUPERVISION_FLAGS.includes(word))

const belongsToJob = async (pid: number) =>
  (await procFields(pid, 'environ'))?.some((variable) => variable.startsWith(`${JOB_VARIABLE}=`))

/** `pids`, less the supervisor, the background sessions and all that those started. `ownPid` is the agent itself. */
export async function withoutSupervised(pids: number[], ownPid?: number): Promise<number[]> {
  const others = pids.filter((pid) => pid !== ownPid)
  const roots = await those(others, supervises)
  if (roots.length === 0) return pids
  const trees = await mapInBatches(roots, (pid) => pidtree(pid, { root: true }).catch(() => [pid]))
  const spared = new Set([...trees.flat(), ...(await those(others, belongsToJob))])
  return pids.filter((pid) => !spared.has(pid))
}
