// Requests about what an agent has changed.
import { taskScope } from '../../../core/changes/scopes'
import { mainList } from '../../../core/tasks/progress'
import type { Review } from '../../changes/review'
import { sendOnBehalf } from '../../tabs/untold'
import { until } from '../delivery'
import { tabToResume, type Caller, type Handlers } from './handler'

function reviewOf(agentId: string, { tabs }: Caller): Review {
  const { name, source } = tabs.get(agentId)
  if (!source.review) throw new Error(`Taskdeck records no changes for ${name}.`)
  return source.review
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
    await review.settled()
  } while (!isReady())
  return review
}

const reviewToActOn = (agentId: string, previewId: string | undefined, caller: Caller) =>
  previewId ? reviewOf(agentId, caller) : settledReview(agentId, caller, true)

export const CHANGE_HANDLERS = {
  hold: ({ agentId, payload }, caller) => reviewOf(agentId, caller).hold(payload),
  'read-changes': ({ agentId, scope }, caller) => reviewOf(agentId, caller).read(scope),
  'read-hunks': ({ agentId, scope, fileId, isSinceMark }, caller) =>
    reviewOf(agentId, caller).hunks(scope, fileId, isSinceMark),
  'read-file': ({ agentId, scope, fileId, side }, caller) => reviewOf(agentId, caller).content(scope, fileId, side),
  'read-patch': async ({ agentId, scope, added }, caller) => (await settledReview(agentId, caller)).patch(scope, added),
  'mark-reviewed': ({ agentId, scope, fileIds, isReviewed }, caller) =>
    reviewOf(agentId, caller).mark(scope, fileIds, isReviewed),
  'save-comment': ({ agentId, comment }, caller) => reviewOf(agentId, caller).saveComment(comment),
  'delete-comment': ({ agentId, commentId }, caller) => reviewOf(agentId, caller).deleteComment(commentId),
  'send-comments'({ agentId }, caller) {
    const tab = tabToResume(agentId, caller)
    return reviewOf(agentId, caller).sendComments((text) => sendOnBehalf(tab, text))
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
