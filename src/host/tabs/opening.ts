// The ways in which a person gets a new tab. Each puts it in the view of the client that asked.
import type { RunnableKind } from '../../core/agent/info'
import type { LaunchOptions } from '../../core/launch/arguments'
import { withoutBypass } from '../../core/launch/extra-arguments'
import { BYPASS } from '../../core/launch/modes'
import { workOnMessage } from '../../core/steering/edits'
import { titleOf } from '../../core/tasks/model'
import { worktreeFolder } from '../git/checkout'
import { checkExtraArguments } from '../sources/claude/launch'
import type { ClaudeTab, LogTab } from '../storage/tab-format'
import type { Environment } from '../system/environment'
import { commandTab, newTab, shortName } from './new-tabs'
import { taskIn } from './owners'
import type { Tab, View } from './tab'
import type { Tabs } from './tabs'

interface Start {
  kind: RunnableKind
  options: LaunchOptions
  env: Environment
  prompt?: string
  name?: string
}

export async function startAgent(tabs: Tabs, view: View, { kind, options, env, prompt, name }: Start): Promise<void> {
  const { recents } = tabs.services
  checkExtraArguments(options.extraArguments)
  // Teams form only in a terminal.
  const stored = newTab(options.teams ? 'terminal' : kind, options, env)
  if (options.worktree) stored.worktreeFolder = await worktreeFolder(options.folder, options.worktree)
  const tab = tabs.open({ ...stored, name: name ?? stored.name }, env)
  view.select(tab)
  recents.addFolder(options.folder)
  if (prompt === undefined) return tab.need('process').resume()
  recents.addMessage(prompt)
  await tab.need('controls').send({ text: prompt })
}

export async function startCommand(
  tabs: Tabs,
  view: View,
  folder: string,
  command: string | string[],
  env: Environment,
): Promise<void> {
  const tab = tabs.open(commandTab(folder, command), env)
  view.select(tab)
  tabs.services.recents.addFolder(folder)
  await tab.need('process').resume()
}

/** Goes to the tab that shows this, and opens one if there is none. */
export function watch(tabs: Tabs, view: View, stored: ClaudeTab | LogTab, env: Environment): Tab {
  let tab = tabs.showing(stored)
  if (!tab) {
    const seenList = 'sessionId' in stored && { seenList: tabs.services.recents.listOf(stored.sessionId) }
    tab = tabs.open({ ...stored, ...seenList }, env)
    tab.source.load?.()
  }
  view.select(tab)
  return tab
}

/** The new agent is like the one whose list it joins, but never skips permissions because that one does. */
export async function startOnTask(tabs: Tabs, view: View, from: Tab, listId: string, taskId: string): Promise<void> {
  const claude = from.need('claude')
  const { list, task } = taskIn(from, listId, taskId)
  if (!list.current || !list.namespaceId) throw new Error('Another agent can join only a list that has a name.')
  const { kind, options } = claude.tab()
  await startAgent(tabs, view, {
    kind: kind === 'terminal' ? kind : 'conversation',
    options: {
      ...options,
      // The new agent works on the same files, but without `--worktree`: the worktree's owner may remove it as it exits.
      folder: claude.session.startFolder,
      worktree: undefined,
      extraArguments: withoutBypass(options.extraArguments),
      mode: options.mode === BYPASS ? undefined : options.mode,
      taskTools: 'tasks',
      listName: list.namespaceId,
      teams: undefined,
    },
    env: claude.environment(),
    prompt: workOnMessage(task),
    name: shortName(`${task.id} ${titleOf(task)}`),
  })
}
