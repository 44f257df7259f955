// Requests about an agent's lists and tasks.
import type { Whereabouts } from '../../../core/protocol/results'
import { carryOnMessage, leftBehind } from '../../../core/tasks/unfinished'
import { findMember, findOwner, findWorker, tabsOnListOf } from '../../tabs/owners'
import { startOnTask } from '../../tabs/start-on-task'
import { askForEdit, editTask } from '../../tabs/steering'
import { sendUntold } from '../../tabs/untold'
import { tabToResume, type Caller, type Handlers } from './handler'

function goTo(found: Whereabouts, { tabs, client }: Caller): Whereabouts {
  if (found.agentId) client.select(tabs.get(found.agentId))
  return found
}

export const TASK_HANDLERS = {
  'ask-for-list': ({ agentId }, caller) => tabToResume(agentId, caller).need('controls').askForList(),
  async 'carry-on'({ agentId }, caller) {
    const tab = tabToResume(agentId, caller)
    const tasks = leftBehind(tab.lists)
    if (tasks.length > 0) await tab.need('controls').send({ text: carryOnMessage(tasks) })
  },
  'pick-list': ({ agentId, listName }, { tabs }) => tabs.get(agentId).need('claude').pickList(listName),
  'edit-task'({ agentId, listId, edit }, { tabs, client }) {
    const tab = tabs.get(agentId)
    // Any agent on the list may be given the task, and be resumed for it.
    for (const other of tabsOnListOf(tabs, tab)) other.mayBeStartedBy(client)
    return editTask(tabs, tab, listId, edit)
  },
  'ask-for-edit': ({ agentId, listId, edit }, caller) => askForEdit(tabToResume(agentId, caller), listId, edit),
  'tell-of-edits': ({ agentId }, caller) => sendUntold(tabToResume(agentId, caller)),
  'start-on-task': ({ agentId, ...choice }, { tabs, client }) => startOnTask(tabs, client, tabs.get(agentId), choice),
  async 'go-to-owner'({ agentId, listId, taskId }, caller) {
    const { tabs } = caller
    const tab = tabs.get(agentId)
    return goTo((await findWorker(tabs, tab, listId, taskId)) ?? (await findOwner(tabs, tab, listId, taskId)), caller)
  },
  'go-to-member': async ({ agentId, memberId }, caller) =>
    goTo(await findMember(caller.tabs, caller.tabs.get(agentId), memberId), caller),
} satisfies Partial<Handlers>
