// The keys of Changes. Those with a hint are also the buttons of its footer.
import type { KeyboardEvent } from 'react'
import { isTaskScope, undoIdIn } from '../../core/changes/scopes'
import { openCommit, openUndo } from '../acts/open'
import { plainKeyOf } from '../common/key-press'
import type { OverlayAction } from '../tasks/OverlayFooter'
import type { DiffActions } from './actions'
import { COMMENTS } from './scope-rows'
import { toggleSplit } from './state'
import type { ScopeView } from './useScope'

const PAGE_LINES = 20

export type KeyAction = OverlayAction & { repeats?: boolean }

/** Caps Lock must not turn a commit of one task into a commit of them all, so only Shift itself counts. */
export function keyOf({ nativeEvent, shiftKey }: KeyboardEvent): string | undefined {
  const key = plainKeyOf(nativeEvent)
  return key && shiftKey ? `Shift+${key}` : key
}

const bothWays = (key: string, hint: string | undefined, move: (step: 1 | -1) => void): KeyAction[] => [
  { key, hint, repeats: true, run: () => move(1) },
  { key: `Shift+${key}`, repeats: true, run: () => move(-1) },
]

interface Context {
  view: ScopeView
  actions: DiffActions
  /** V and U are for the cursor's file, and not for the whole scope. */
  isOnFile: boolean
  canCommit: boolean
  canUndo: boolean
  /** Some completed task has changes that could be committed. */
  hasFinishedTasks: boolean
  moveByScope: (step: 1 | -1) => void
  /** Runs an action with the focus in the diff. */
  inDiff: (act: () => void) => void
}

export function reviewKeys(context: Context): KeyAction[] {
  const { view, actions, isOnFile, canCommit, canUndo, hasFinishedTasks, moveByScope, inDiff } = context
  const { agentId, scope, files, item, undoneIn } = view
  const shown = isOnFile ? view.shown : undefined
  const marked = shown ? [shown] : files
  const isUndone = undoIdIn(scope) !== undefined
  const subject = shown ? 'this file' : isTaskScope(scope) ? 'this task' : 'all this'
  const markVerb = marked.every(({ file }) => file.mark === 'reviewed') ? 'unmark' : 'mark'
  // These only open a preview, so they need not wait until the files have been read.
  const undos: KeyAction[] = [
    {
      key: 'u',
      hint: isUndone ? `bring back${shown ? ' this file' : ''}` : `undo ${subject}`,
      run: () => openUndo(agentId, scope, shown?.file.path),
    },
    { key: 'Shift+u', run: () => openUndo(agentId, scope) },
  ]
  const acts = [
    ...(canCommit && !isUndone ? [{ key: 'k', hint: 'commit', run: () => openCommit(agentId, scope) }] : []),
    ...(canUndo ? undos : []),
  ]
  const onFiles: KeyAction[] = [
    { key: 'v', hint: `${markVerb} ${shown ? 'file ' : ''}reviewed`, run: () => actions.mark(marked) },
    { key: 'Shift+v', run: () => actions.mark(files) },
    ...acts,
  ]
  const hasFiles = files.length > 0
  const onNothing = undoneIn ? [{ key: 'u', hint: 'bring back', run: () => openUndo(agentId, undoneIn) }] : []
  const whileReading = scope === COMMENTS ? [] : acts.map((act) => ({ ...act, hint: undefined }))
  const commitEach = {
    key: 'Shift+k',
    hint: hasFinishedTasks ? 'commit each task' : undefined,
    run: () => openCommit(agentId),
  }
  const canComment = hasFiles || item?.kind === 'remark'
  return [
    ...(canComment
      ? [{ key: 'm', hint: scope === COMMENTS ? 'edit' : 'comment', run: () => actions.comment(item) }]
      : []),
    ...(hasFiles ? onFiles : view.answer ? onNothing : whileReading),
    ...(canCommit ? [commitEach] : []),
    ...bothWays('h', hasFiles ? 'next hunk' : undefined, (step) => inDiff(() => actions.moveByHunk(step))),
    ...bothWays('f', hasFiles ? 'next file' : undefined, (step) => inDiff(() => actions.moveByFile(step))),
    ...bothWays('t', 'next task', moveByScope),
    { key: 'o', hint: canComment ? 'open' : undefined, run: () => actions.openFile(item) },
    { key: 's', run: toggleSplit },
  ]
}

/** The keys that work only while the diff has the focus. */
export function diffKeys({ item }: ScopeView, actions: DiffActions): KeyAction[] {
  const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: PAGE_LINES, PageUp: -PAGE_LINES, Home: -Infinity, End: Infinity }
  const showMoreOfLine = () => document.querySelector<HTMLElement>('#changes-cursor [data-more]')?.click()
  return [
    ...Object.entries(steps).map(([key, step]) => ({ key, repeats: true, run: () => actions.moveBy(step) })),
    { key: 'Shift+ArrowDown', repeats: true, run: () => actions.extendBy(1) },
    { key: 'Shift+ArrowUp', repeats: true, run: () => actions.extendBy(-1) },
    { key: 'ArrowLeft', run: () => document.getElementById('changes-scopes')?.focus() },
    { key: 'ArrowRight', run: showMoreOfLine },
    { key: 'Enter', run: () => actions.activate(item, false) },
    { key: 'Shift+Enter', run: () => actions.activate(item, true) },
    { key: 'Delete', run: () => item?.kind === 'remark' && actions.remove(item) },
  ]
}
