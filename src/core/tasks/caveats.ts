import { MAX_NESTING, MAX_TASKS } from '../limits'
import { plural } from '../text'
import { isNestedTooDeep } from './hierarchy'
import type { TaskList } from './model'

const MAX_IDS_NAMED = 10

/** The ways in which what we show of a list is known to fall short of what the agent has. */
export function caveatsOf({ unseenIds, omitted, tasks }: TaskList): string[] {
  const caveats = []
  if (unseenIds.length > 0) {
    const named = unseenIds.slice(0, MAX_IDS_NAMED).map((id) => `#${id}`)
    const ids = named.join(', ') + (unseenIds.length > named.length ? ', …' : '')
    caveats.push(`Incomplete: the agent changed ${plural(unseenIds.length, 'task')} made elsewhere (${ids}).`)
  }
  if (omitted > 0) caveats.push(`Over the limit of ${plural(MAX_TASKS, 'task')}: ${omitted} left out.`)
  if (isNestedTooDeep(tasks)) caveats.push(`Tasks nested over ${MAX_NESTING} levels deep are shown at that level.`)
  return caveats
}
