// A checklist for a pull request.
import { oneLine } from '../text'
import { wholeTitleOf, type TaskList } from './model'
import { phaseCount, phaseLine, type Phase } from './phase'
import { fraction, progressOf } from './progress'
import { standingsOf, stateText, type Standing } from './standing'

/** Task text must become no markup, link or mention. GitHub finds mentions even behind a backslash. */
function asText(text: string): string {
  return oneLine(text)
    .replace(/[\\`*_[\]<>&~|$]|^[-+#]|(?<=^\d+)[.)]|:(?=\/\/)|(?<=www)\./gi, '\\$&')
    .replace(/[@#](?=\w)/g, '$&&#8288;')
}

function itemOf(standing: Standing): string {
  const { task, state, depth, rollUp } = standing
  const title = asText(wholeTitleOf(task))
  const word = stateText(standing)
  const isPlain = rollUp ?? ['pending', 'done', 'ready'].includes(word)
  // A pull request outlasts the moment, so whether the agent is running just now is left out.
  const notes = [!isPlain && (state === 'stalled' ? 'in progress' : word), task.owner].flatMap((note) =>
    note ? asText(note) : [],
  )
  const box = `${'  '.repeat(depth)}- [${state === 'completed' ? 'x' : ' '}]`
  return `${box} ${state === 'cancelled' ? `~~${title}~~` : title}${notes.length > 0 ? ` (${notes.join(', ')})` : ''}`
}

export function listsAsMarkdown(lists: TaskList[], phase?: Phase | null): string {
  const shown = lists.filter((list) => list.current && standingsOf(list).length > 0)
  const sections = shown.map((list) => {
    const name = list.subagent ? asText(list.subagent.description) : 'Tasks'
    const heading = shown.length > 1 ? [`**${name}** (${fraction(progressOf(list.tasks))})`, ''] : []
    return [...heading, ...standingsOf(list).map(itemOf)].join('\n')
  })
  return (
    [...(phase ? [`${asText(phaseLine(phase))} (${phaseCount(phase)})`] : []), ...sections].join('\n\n') || 'No tasks.'
  )
}
