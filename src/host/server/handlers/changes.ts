// Requests about what an agent has changed.
import { taskScope } from '../../../core/changes/scopes'
import { caveatOn, runTaskIn, workerOn } from '../../../core/runs/task-scopes'
import { mainList } from '../../../core/tasks/progress'
import type { Review } from '../../changes/review'
import { showDiffsOf } from '../../runs/diffs'
import type { Tab } from '../../tabs/tab'
import { sendOnBehalf } from '../../tabs/untold'
import { until } from '../delivery'
import { tabToResume, type Caller, type Handlers } from './handler'

type Scoped = { agentId: string; scope: string }

function reviewOf(agentId: string, { tabs }: Caller): Review {
  const { name, source } = tabs.get(agentId)
  if (!source.review) throw new Error(`Taskdeck records no changes for ${name}.`)
  return source.review
}

const caveatsOn = ({ agentId, scope }: Scoped, { tabs }: Caller) =>
  [caveatOn(runTaskIn(tabs.get(agentId).run?.info, scope)) ?? []].flat()

const holderOf = ({ agentId, scope }: Scoped, caller: Caller) => reviewOf(agentId, caller).holderOf(scope)

/** Resolves once the agent's changes show all that it, and its run, have done so far. */
export async function settleDiffs(tab: Tab, { host }: Caller): Promise<void> {
  const run = host.runs.of(tab)
  if (run) showDiffsOf(run)
  await tab.source.review?.settled()
}

/** For a script, which must get all that the agent has done, even straight after a start of the host. */
async function settledReview(agentId: string, caller: Caller, waitsForRest = false): Promise<Review> {
  const review = reviewOf(agentId, caller)
  const isReady = () => {
    const { isLoading, review } = caller.tabs.get(agentId).info
    return !isLoading && !(waitsForRest && review?.isWriting)
  }
  do {
    await until(isReady, caller)
    await caller.tabs.get(agentId).need('claude').session.settled()
    await settleDiffs(caller.tabs.get(agentId), caller)
  } while (!isReady())
  return review
}

const reviewToActOn = (agentId: string, previewId: string | undefined, caller: Caller) =>
  previewId ? reviewOf(agentId, caller) : settledReview(agentId, caller, true)

export const CHANGE_HANDLERS = {
  hold: ({ agentId, payload }, caller) => reviewOf(agentId, caller).hold(payload),
  async 'read-changes'(wanted, caller) {
    const { review, scope } = holderOf(wanted, caller)
    const changes = await review.read(scope)
    return { ...changes, places: changes.places ?? caveatsOn(wanted, caller) }
  },
  'read-hunks'({ fileId, isSinceMark, ...wanted }, caller) {
    const { review, scope } = holderOf(wanted, caller)
    return review.hunks(scope, fileId, isSinceMark)
  },
  'read-file'({ fileId, side, ...wanted }, caller) {
    const { review, scope } = holderOf(wanted, caller)
    return review.content(scope, fileId, side)
  },
  async 'read-patch'({ added, ...wanted }, caller) {
    const { review, scope } = (await settledReview(wanted.agentId, caller)).holderOf(wanted.scope)
    if (scope !== wanted.scope) await review.settled()
    const { base64, notes } = await review.patch(scope, added)
    return { base64, notes: [...notes, ...caveatsOn(wanted, caller)] }
  },
  'mark-reviewed'({ fileIds, isReviewed, ...wanted }, caller) {
    const { review, scope } = holderOf(wanted, caller)
    return review.mark(scope, fileIds, isReviewed)
  },
  'save-comment': ({ agentId, comment }, caller) => reviewOf(agentId, caller).saveComment(comment),
  'delete-comment': ({ agentId, commentId }, caller) => reviewOf(agentId, caller).deleteComment(commentId),
  'send-comments'({ agentId }, caller) {
    const run = caller.tabs.get(agentId).run?.info
    return reviewOf(agentId, caller).sendComments((scope) => {
      const id = workerOn(runTaskIn(run, scope)) ?? agentId
      return { id, isWorker: id !== agentId, send: async (text) => sendOnBehalf(tabToResume(id, caller), text) }
    })
  },
  'preview-commit': ({ agentId, ...wanted }, caller) => reviewOf(agentId, caller).previewCommit(wanted),
  commit: async ({ agentId, ...wanted }, caller) =>
    (await reviewToActOn(agentId, wanted.previewId, caller)).commit(wanted, caller.client.env),
  'preview-undo': ({ agentId, ...wanted }, caller) => reviewOf(agentId, caller).previewUndo(wanted),
  undo: async ({ agentId, ...wanted }, caller) => (await reviewToActOn(agentId, wanted.previewId, caller)).undo(wanted),
  async 'find-task'({ agentId, taskId, isUndone }, caller) {
    const review = await settledReview(agentId, caller)
    const { name, lists } = caller.tabs.get(agentId)
    const list = mainList(lists)
    if (!list?.tasks.some(({ id }) => id === taskId)) throw new Error(`The list of ${name} has no task ${taskId}.`)
    const scope = taskScope(list.id, taskId)
    const wanted = isUndone ? review.info.scopes[scope]?.undoneIn : scope
    if (!wanted) throw new Error(`Nothing of task ${taskId} has been undone.`)
    return wanted
  },
} satisfies Partial<Handlers>
