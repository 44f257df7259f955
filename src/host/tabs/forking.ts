// Goes on from one of an agent's messages in a new tab, with a copy of its list. The agent itself stays as it is.
import { randomUUID } from 'node:crypto'
import { labelOf } from '../../core/agent/info'
import { namedList, sessionList } from '../../core/formats/claude/list-names'
import { withoutBypass } from '../../core/launch/extra-arguments'
import { BYPASS } from '../../core/launch/modes'
import { MAX_LIST_NAME } from '../../core/limits'
import type { FieldsOf } from '../../core/protocol/requests'
import { taskFolderPath } from '../claude/task-folder'
import { runRewind } from '../sources/claude/rewind-process'
import type { ClaudeTab } from '../storage/tab-format'
import { whyFileFailed } from '../system/file-errors'
import { newTab, shortName } from './new-tabs'
import { finishRewind, newsOfFiles, prepare, sendInItsPlace } from './rewinding'
import type { Tab, View } from './tab'
import type { Tabs } from './tabs'

/** Like the agent that it comes from, but it never skips permissions because that one does. */
function forkOf(from: Tab): ClaudeTab {
  const claude = from.need('claude')
  const { kind, options, claudeFolder, lastModel, lastMode, renewsSystemPrompt } = claude.tab()
  const { link } = claude.session.linked
  const suffix = `-${randomUUID().slice(0, 8)}`
  const own = {
    ...options,
    // It works on the same files, but without `--worktree`: the worktree's owner may remove it as it exits.
    folder: claude.session.startFolder,
    worktree: undefined,
    extraArguments: withoutBypass(options.extraArguments, process.platform),
    mode: options.mode === BYPASS ? undefined : options.mode,
    // Whatever named the parent's list would name the fork's too, unless the fork has a name of its own.
    listName: link && link.scope !== 'session' ? link.key.slice(0, MAX_LIST_NAME - suffix.length) + suffix : undefined,
  }
  return {
    ...newTab(kind, own, {}),
    ...{ claudeFolder, lastModel, renewsSystemPrompt },
    name: `${shortName(labelOf(from.info))} fork`,
    lastMode: lastMode === BYPASS ? undefined : lastMode,
  }
}

export async function fork(tabs: Tabs, from: Tab, view: View, wanted: FieldsOf<'fork'>): Promise<string> {
  const { run, message, entryId, cut } = await prepare(tabs, from, view, wanted, true)
  const claude = from.need('claude')
  const stored = forkOf(from)
  const { sessionId, claudeFolder, options } = stored
  const news = await newsOfFiles(from, entryId, cut)
  await runRewind(run, { forkId: sessionId })

  const { folder } = claude.session.linked
  const { key } = options.listName ? namedList(options.listName) : sessionList(sessionId)
  await folder?.copyTo(taskFolderPath(claudeFolder, key)).catch((error: unknown) => {
    throw new Error(`The task list cannot be copied: ${whyFileFailed(error)}.`, { cause: error })
  })
  const starter = { env: claude.environment(view.env), isWindow: view.isWindow }
  const tab = tabs.open({ ...stored, rewinding: run.turnId }, starter)
  const controls = tab.need('controls')
  controls.outbox.add(message, 'not-sent')
  tab.source.load?.()
  await controls.whileStopped(() => finishRewind(tabs, tab, { names: from.names, news }))
  if (tabs.find(tab.id)) view.select(tab)
  await sendInItsPlace(tabs, tab, message)
  return tab.id
}
