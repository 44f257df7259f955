// Requests about what an agent has changed.
import type { Handlers } from './handler'

const refuse = (): never => {
  throw new Error('This agent has no checkpoints.')
}

export const CHANGE_HANDLERS = {
  'read-changes': refuse,
  'read-hunks': refuse,
  'read-file': refuse,
  'read-patch': refuse,
  'mark-reviewed': refuse,
  'save-comment': refuse,
  'delete-comment': refuse,
  'send-comments': refuse,
  'preview-commit': refuse,
  commit: refuse,
  'preview-undo': refuse,
  undo: refuse,
  'find-task': refuse,
} satisfies Partial<Handlers>
