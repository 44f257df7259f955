// Recordings that are not ours to ship. They lie beside the project, and tests that need them skip without them.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT } from './sandbox.js'

export const RECORDINGS = join(ROOT, '..', 'shared', 'claude-code', 'recordings')
export const AWKWARD_INPUTS = join(ROOT, '..', 'shared', 'awkward-inputs')
export const PUBLIC_SAMPLES = join(ROOT, '..', 'shared', 'public-samples')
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

const OLD_TODOS = ['main: Reproduce done; Fix active', 'Foreground worker: FG one active; FG two']

/** The right lists of each stream, as far as that stream can know them. */
export const RIGHT_STREAMS = {
  'clear-compact/stream.jsonl': ['earlier main: 1 Alpha active; 2 Beta', 'main: 1 Gamma'],
  'errors/stream-not-logged-in.jsonl': [],
  'errors/stream.jsonl': [],
  'interrupt/stream.jsonl': ['main: 1 Long job active'],
  'permissions/stream.jsonl': [],
  'resume-fork/stream-1.jsonl': ['main: 1 Alpha active; 2 Beta'],
  'resume-fork/stream-2-resume.jsonl': ['main: '],
  'resume-fork/stream-3-fork.jsonl': ['main: 1 Gamma'],
  'resume-fork/stream-5-unknown-id.jsonl': [],
  'shared-list/stream-a.jsonl': ['main: 1 Backend done @one; 2 Frontend'],
  'shared-list/stream-b.jsonl': ['earlier main: 3 Docs'],
  'subagents-tasks/stream.jsonl': [
    'main: 1 Parent task active; 2 Made by the foreground worker; 3 Made by the nested worker',
  ],
  'subagents-todowrite/stream.jsonl': [
    'main: Delegate done; Review active',
    'Foreground worker: FG one done; FG two active',
    'Nested worker: Nested one active',
    'Background worker: BG one done',
  ],
  'tasks-all-completed/stream.jsonl': ['main: 1 First done; 2 Second done; 3 Third'],
  'tasks-basic/stream.jsonl': [
    'main: 1 Design the schema done @alice; 2 Build the login API active ←1; 3 Write tests ←2',
  ],
  'tasks-invalid/stream.jsonl': [
    'main: 1 Before loading the schema active ←2; 2 No description; 3 No subject; 4 Title alias; 5 Content alias; ' +
      '6 Wrapped; 7 Extra keys; 8 ',
  ],
  'tasks-off-by-default/stream.jsonl': [],
  'team-print/stream.jsonl': ['main: 1 Research'],
  'todowrite/stream.jsonl': [
    'earlier main: Reproduce done; Fix active',
    'earlier main: Extra keys',
    'earlier main: Sent as a string',
    'earlier main: Reproduce done; Fix done',
    'main: Tag active; Build active; Publish',
  ],
  'v2-0-76-todowrite/stream.jsonl': OLD_TODOS,
  'v2-1-63-team-print/stream.jsonl': ['main: 1 Research done @alice; 2 Write up ←1'],
  'v2-1-63-todowrite/stream.jsonl': OLD_TODOS,
}
