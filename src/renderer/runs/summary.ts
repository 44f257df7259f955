// A run in a few words, for its bar, its lead's strip and its lead's tab.
import { RUN_TASK_WORDS, type RunInfo, type RunTaskState } from '../../core/runs/info'
import { plural } from '../../core/text'

const RUN_ICONS = {
  running: 'working',
  paused: 'paused',
  stopped: 'ended',
  finished: 'merged',
  ended: 'ended',
} as const

export const runIcon = ({ state, needs }: RunInfo) => (needs && state === 'running' ? 'needs-you' : RUN_ICONS[state])

export const dollars = (amount: number) => `$${amount.toFixed(2)}`

export const runTitle = ({ state }: RunInfo) => (state === 'running' ? 'Running' : `Run ${state}`)

const IN_HAND: RunTaskState[] = ['needs-you', 'working', 'checking']

function countsOf({ counts }: RunInfo, states: RunTaskState[]): string[] {
  const counted = (state: RunTaskState) =>
    state === 'needs-you' ? plural(counts[state], 'needs you', 'need you') : `${counts[state]} ${RUN_TASK_WORDS[state]}`
  return states.filter((state) => counts[state] > 0).map(counted)
}

export const allCounts = (run: RunInfo) => countsOf(run, [...IN_HAND, 'waiting', 'merged', 'skipped']).join(' · ')

/** Its state, with the tasks in hand or, at the end, what came of them all. */
export const runLine = (run: RunInfo) =>
  [runTitle(run), ...countsOf(run, run.state === 'finished' ? ['merged', 'skipped'] : IN_HAND)].join(' · ')
