// What runs beside an agent's turn, in words.
import type { Activity } from '../formats/claude/activity'
import { plural } from '../text'

const listed = (...counts: [count: number, noun: string, after?: string][]) =>
  counts.flatMap(([count, noun, after = '']) => (count > 0 ? plural(count, noun) + after : [])).join(', ') || undefined

function countsOf({ backgroundCount: agents, backgroundJobs }: Activity) {
  const workflows = backgroundJobs.filter(({ isWorkflow }) => isWorkflow).length
  return { agents, workflows, commands: backgroundJobs.length - workflows }
}

export function backgroundWorkOf(activity: Activity): string | undefined {
  const { agents, workflows, commands } = countsOf(activity)
  return listed(
    [agents, 'background agent'],
    [workflows, 'workflow'],
    [commands, 'background command'],
    [activity.untracked, 'background agent', ' that may have finished'],
    [activity.untrackedCommands, 'background command', ' that may have finished'],
  )
}

/** The work that an interrupt would end, in words. It spares commands, such as a server, unless there is no turn to end. */
export function endedByInterrupt(activity: Activity): string | undefined {
  const { agents, workflows, commands } = countsOf(activity)
  return listed(
    [agents, 'background agent'],
    [workflows, 'workflow'],
    [activity.inTurn ? 0 : commands, 'background command'],
  )
}
