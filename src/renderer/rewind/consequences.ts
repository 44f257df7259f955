// What a rewind or a fork will do, in words.
import type { AgentInfo } from '../../core/agent/info'
import type { Preview } from '../../core/changes/review'
import type { RewindPreview } from '../../core/conversation/rewind'
import { isolated } from '../../core/invisibles'
import { clip, oneLine, plural } from '../../core/text'

export type Way = 'keep-files' | 'put-back' | 'fork'

const MAX_TITLES = 5
const MAX_TITLE = 60

function named(titles: string[]): string {
  const shown = titles.slice(0, MAX_TITLES).map((title) => isolated(clip(oneLine(title), MAX_TITLE)))
  return [...shown, ...(titles.length > MAX_TITLES ? [`and ${titles.length - MAX_TITLES} more`] : [])].join(', ')
}

function ofTasks({ tasks: { dropped, reset, staying }, isShared }: RewindPreview): string[] {
  if (dropped.length + reset.length + staying.length === 0) return ['The task list stays as it is.']
  return [
    isShared && 'The list is shared, so only what this agent did to it is taken back.',
    reset.length > 0 && `${plural(reset.length, 'task goes', 'tasks go')} back: ${named(reset)}.`,
    dropped.length > 0 && `${plural(dropped.length, 'task moves', 'tasks move')} under Earlier: ${named(dropped)}.`,
    staying.length > 0 &&
      `${plural(staying.length, 'task stays', 'tasks stay')} as you or another agent changed it: ${named(staying)}.`,
  ].filter((line) => line !== false)
}

const ofFiles = (files: Preview | undefined) =>
  files && !files.refusal && files.parts.every((part) => part.files.length === 0)
    ? 'There is no file to put back.'
    : 'Its later changes to files are undone. Yours and those of other agents stay.'

export function consequencesOf(
  way: Way,
  preview: RewindPreview,
  { kind, name, isConnected }: AgentInfo,
  files?: Preview,
): string[] {
  const { messageCount, imageCount, hasTypedText } = preview
  const isTerminal = kind === 'terminal'
  const images =
    isTerminal && imageCount > 0
      ? [`A Terminal cannot be sent the message's ${plural(imageCount, 'image')} again.`]
      : []
  if (way === 'fork') {
    return [
      'A new tab goes on from here, with its own copy of the task list as it was then.',
      `${isolated(name)} and its list stay as they are. Both agents work on the same files, as they are now.`,
      ...images,
    ]
  }
  const later = messageCount > 1 ? `, your ${plural(messageCount - 1, 'later one')}` : ''
  return [
    `The agent forgets this message${later} and all that followed. The log keeps them, folded.`,
    ...ofTasks(preview),
    ...(isTerminal && isConnected
      ? [`The terminal restarts${hasTypedText ? ', and loses what you have typed in it' : ''}.`]
      : []),
    ...images,
    way === 'put-back' ? ofFiles(files) : 'The files stay as they are now.',
  ]
}
