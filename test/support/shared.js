// Recordings that are not ours to ship. They lie beside the project, and tests that need them skip without them.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT } from './sandbox.js'

export const RECORDINGS = join(ROOT, '..', 'shared', 'claude-code', 'recordings')
export const AWKWARD_INPUTS = join(ROOT, '..', 'shared', 'awkward-inputs')
export const hasShared = existsSync(RECORDINGS)

const MARKS = { completed: ' done', in_progress: ' active' }

/** A reported list on one line: `main: 1 Design done @alice; 2 Build active ←1`. */
export function describeList({ agent, current, source, tasks }) {
  const described = tasks.map(({ id, content, status, owner, blockedBy }) =>
    [
      source === 'claude-tasks' ? `${id} ` : '',
      content,
      MARKS[status],
      owner && ` @${owner}`,
      blockedBy.length > 0 ? ` ←${blockedBy}` : '',
    ].join(''),
  )
  return `${current ? '' : 'earlier '}${agent}: ${described.join('; ')}`
}
