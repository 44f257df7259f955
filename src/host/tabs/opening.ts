// The ways in which a person gets a new tab. Each puts it in the view of the client that asked.
import type { RunnableKind } from '../../core/agent/info'
import type { LaunchOptions } from '../../core/launch/arguments'
import { worktreeFolder } from '../git/checkout'
import { checkExtraArguments } from '../sources/claude/launch'
import type { ClaudeTab, LogTab, TodoListTab } from '../storage/tab-format'
import { commandTab, newTab } from './new-tabs'
import type { Starter, Tab, View } from './tab'
import type { Tabs } from './tabs'

export interface Start {
  kind: RunnableKind
  options: LaunchOptions
  starter: Starter
  name?: string
}

/** Opens an agent's tab, with no process yet. */
export async function openAgent(tabs: Tabs, { kind, options, starter, name }: Start): Promise<Tab> {
  checkExtraArguments(options.extraArguments)
  // Teams form only in a terminal.
  const stored = newTab(options.teams ? 'terminal' : kind, options, starter.env)
  if (options.worktree) stored.worktreeFolder = await worktreeFolder(options.folder, options.worktree, starter.env)
  const tab = tabs.open({ ...stored, name: name ?? stored.name, isNamed: name !== undefined || undefined }, starter)
  tabs.services.recents.addFolder(options.folder)
  return tab
}

export async function startAgent(tabs: Tabs, view: View, { prompt, ...start }: Start & { prompt?: string }) {
  const tab = await openAgent(tabs, start)
  view.select(tab)
  if (prompt === undefined) return tab.need('process').resume()
  tabs.services.recents.addMessage(prompt)
  await tab.need('controls').send({ text: prompt })
}

export async function startCommand(
  tabs: Tabs,
  view: View,
  folder: string,
  command: string | string[],
  starter: Starter,
): Promise<void> {
  const tab = tabs.open(commandTab(folder, command), starter)
  view.select(tab)
  tabs.services.recents.addFolder(folder)
  await tab.need('process').resume()
}

/** Goes to the tab that shows this, and opens one if there is none. */
export function watch(tabs: Tabs, view: View, stored: ClaudeTab | LogTab | TodoListTab): Tab {
  let tab = tabs.showing(stored)
  if (!tab) {
    const seenList = 'sessionId' in stored && { seenList: tabs.services.recents.listOf(stored.sessionId) }
    tab = tabs.open({ ...stored, ...seenList })
    tab.source.load?.()
  }
  view.select(tab)
  return tab
}
