// Takes an agent back to one of the user's messages, and sends another in its place.
import { randomUUID } from 'node:crypto'
import type { Ledger } from '../../core/changes/ledger'
import { sinceScope, taskScope } from '../../core/changes/scopes'
import type { Cut } from '../../core/conversation/cut'
import type { Unsent } from '../../core/conversation/outbox'
import { whyNoRewind, whyNotNow, type RewindPreview } from '../../core/conversation/rewind'
import { warning } from '../../core/formats/claude/read-notices'
import type { FieldsOf } from '../../core/protocol/requests'
import { droppedBetween, todoSteps } from '../../core/tasks/left-behind'
import { isInternal, TASKS_SOURCE, titleOf, type TaskList } from '../../core/tasks/model'
import { countedTasks } from '../../core/tasks/progress'
import { stepFor, type Step } from '../../core/tasks/reversal'
import { LEAD } from '../../core/team/mail'
import { messageOf } from '../../core/text'
import { followTasks, newsAfterRewind, tellAfterRewind, type TasksGoneBack } from '../changes/going-back'
import { findClaude } from '../claude/find-claude'
import { readCut, takeListsBack } from '../sessions/going-back'
import { runRewind, type RewindRun } from '../sources/claude/rewind-process'
import { whyFileFailed } from '../system/file-errors'
import { checkFolder } from '../system/folders'
import type { Starter, Tab } from './tab'
import type { Tabs } from './tabs'

/** The owners that stand for the agent. With teams on, Claude Code makes the lead the owner of what it begins. */
const withLead = (names: string[]) => [...names, LEAD]

function refuseIf(why: string | undefined): void {
  if (why) throw new Error(why)
}

/** The cut as it would be made. */
async function liveCut(tab: Tab, turnId: string): Promise<Cut> {
  const cut = await readCut(tab.need('claude').session, turnId)
  if (!cut.isLive) throw new Error('Claude Code has no record of that message as the start of a turn.')
  cut.assume()
  return cut
}

/** Makes every check that a rewind and a fork share, and gives what either needs. Changes nothing. */
export async function prepare(tabs: Tabs, tab: Tab, { env }: Starter, wanted: FieldsOf<'fork'>, isFork: boolean) {
  const { turnId, text, keepsImages, messageId: id = randomUUID() } = wanted
  const claude = tab.need('claude')
  const { session } = claude
  await session.loaded
  await session.checkProcess()
  refuseIf(whyNoRewind(tab.info) ?? whyNotNow(tab.info, isFork))
  const entryId = tab.log.returnPoints.entryIdOf(turnId)
  if (entryId === undefined) throw new Error('The agent no longer has that message.')
  const cut = await liveCut(tab, turnId)
  const message: Unsent = { id, text, images: keepsImages && tab.info.kind === 'conversation' ? cut.images : [] }
  if (text.trim() === '' && !message.images?.length) throw new Error('Invalid text: must not be empty.')
  await checkFolder(session.startFolder)
  const { own, settings } = tabs.services
  const installation = await findClaude(claude.environment(env), settings.current.claudeProgram)
  const run: RewindRun = { ...installation, own, turnId, folder: session.startFolder, sessionId: session.id }
  return { run, message, entryId, cut }
}

/** A record of changes that cannot be read must not hold up a rewind. */
export const newsOfFiles = async ({ source: { review } }: Tab, entryId: number, { lastTurnAt }: Cut) =>
  review ? newsAfterRewind(review.changes, entryId, lastTurnAt).catch(() => []) : []

function tasksGoneBack(before: TaskList[], after: TaskList[], { begunIds }: Cut): TasksGoneBack {
  const dropped = droppedBetween(before, after)
  const held = after.flatMap(({ id, current, subagent, source, tasks }) =>
    countedTasks(current && !subagent ? tasks : [])
      // On a Task list, what is in progress may be another agent's.
      .filter((task) => task.status === 'in_progress' && (source !== TASKS_SOURCE || begunIds.includes(task.id)))
      .map((task) => taskScope(id, task.id)),
  )
  return {
    held,
    moved: new Map(dropped.map(({ taskId, from, to }) => [taskScope(from, taskId), taskScope(to, taskId)])),
  }
}

export async function previewRewind(tab: Tab, entryId: number): Promise<RewindPreview> {
  refuseIf(whyNoRewind(tab.info))
  const { session } = tab.need('claude')
  const turnId = tab.log.returnPoints.turnIdOf(entryId)
  const cut = await liveCut(tab, turnId)
  await session.linked.refresh()
  const { link, folder } = session.linked
  const filed = new Map(
    typeof folder?.contents === 'object' ? folder.contents.tasks.map((task) => [task.id, task]) : [],
  )
  const steps = [
    ...(folder ? cut.reversals.flatMap((some) => stepFor(some, filed.get(some.id), withLead(tab.names)) ?? []) : []),
    ...(cut.todos ? todoSteps(cut.todos) : []),
  ]
  const titlesOf = (...types: Step['type'][]) =>
    steps.flatMap(({ type, task }) => (types.includes(type) && !isInternal(task) ? titleOf(task) : []))
  const later = tab.log.entries.slice(entryId)
  return {
    turnId,
    messageCount: later.filter(({ kind, abandonedWith }) => kind === 'prompt' && abandonedWith === undefined).length,
    imageCount: cut.images.length,
    tasks: { dropped: titlesOf('drop'), reset: titlesOf('reset', 'restore'), staying: titlesOf('stay') },
    isShared: link !== undefined && link.scope !== 'session',
    hasTypedText: tab.isRunning && tab.info.kind === 'terminal' && tab.source.terminal?.hasTypedText === true,
  }
}

/** What a fork takes from the agent that it comes from. */
interface Parent {
  names: string[]
  news: Ledger['untold']
}

/** Brings the lists and the record of changes into line with the transcript, if that has the cut which `tab.rewinding` names. */
export async function finishRewind(tabs: Tabs, tab: Tab, parent?: Parent): Promise<void> {
  const { session } = tab.need('claude')
  await session.loaded
  const cut = await readCut(session, tab.rewinding ?? '').catch(() => undefined)
  // The next start finishes it.
  if (session.isClosed) return
  if (cut && !cut.isLive) {
    const changes = tab.source.review?.changes
    const follow = async (before: TaskList[], after: TaskList[]) =>
      changes && followTasks(changes, tasksGoneBack(before, after, cut))
    await takeListsBack(session, cut, withLead(parent?.names ?? tab.names), follow).catch((error: unknown) =>
      session.fold.take(warning(`The task list could not be put back: ${whyFileFailed(error)}.`)),
    )
    const news = parent?.news ?? (await newsOfFiles(tab, tab.log.entries.length, cut))
    if (changes) tellAfterRewind(changes, news)
  }
  tab.rewinding = undefined
  tabs.touch(tab.id, true)
}

/** For those that were under way when Taskdeck last ended. */
export function finishRewinds(tabs: Tabs): void {
  for (const tab of tabs.all) if (tab.rewinding) void tab.source.controls?.whileStopped(() => finishRewind(tabs, tab))
}

export async function rewind(tabs: Tabs, tab: Tab, starter: Starter, wanted: FieldsOf<'rewind'>): Promise<void> {
  const { run, message, entryId } = await prepare(tabs, tab, starter, wanted, false)
  const controls = tab.need('controls')
  const { review } = tab.source
  if (wanted.files) {
    if (!review) throw new Error(`${tab.name} has no checkpoints, so its files cannot be put back.`)
    // Files must not go back for a rewind that Claude Code then refuses.
    await runRewind(run, 'trial')
    await review.undo({ ...wanted.files, scope: sinceScope(entryId) })
  }
  const cutAndFinish = async () => {
    // Both are saved at once, so that neither the text nor the lists are lost if Taskdeck ends here.
    tab.rewinding = run.turnId
    controls.outbox.add(message, 'not-sent')
    await runRewind(run, 'session').finally(() => finishRewind(tabs, tab))
  }
  await controls.whileStopped(cutAndFinish).catch((error: unknown) => {
    controls.outbox.take(message.id)
    if (!wanted.files) throw error
    throw new Error(`${messageOf(error)} The files have been put back, and Changes can undo that.`, { cause: error })
  })
  tab.mayBeStartedBy(starter)
  await sendInItsPlace(tabs, tab, message)
}

/** The conversation has gone back whatever happens now, so a message that cannot be sent waits in the tab. */
export async function sendInItsPlace(tabs: Tabs, tab: Tab, { id, text }: Unsent): Promise<void> {
  if (text.trim() !== '') tabs.services.recents.addMessage(text)
  await tab
    .need('controls')
    .sendAgain(id)
    .catch((error: unknown) => tab.source.fold.take(warning(`The message was not sent. ${messageOf(error)}`)))
}
