// Requests about an agent's lists and tasks.
import type { Whereabouts } from '../../../core/protocol/results'
import { carryOnMessage, leftBehind } from '../../../core/tasks/unfinished'
import { findMember, findOwner } from '../../tabs/owners'
import { startOnTask } from '../../tabs/start-on-task'
import { askForEdit, editTask } from '../../tabs/steering'
import { sendUntold } from '../../tabs/untold'
import type { Caller, Handlers } from './handler'

function goTo(found: Whereabouts, { tabs, client }: Caller): Whereabouts {
  if (found.agentId) client.select(tabs.get(found.agentId))
  return found
}

export const TASK_HANDLERS = {
  'ask-for-list': ({ agentId }, { tabs }) => tabs.get(agentId).need('controls').askForList(),
  async 'carry-on'({ agentId }, { tabs }) {
    const tab = tabs.get(agentId)
    const tasks = leftBehind(tab.lists)
    if (tasks.length > 0) await tab.need('controls').send({ text: carryOnMessage(tasks) })
  },
  'pick-list': ({ agentId, listName }, { tabs }) => tabs.get(agentId).need('claude').pickList(listName),
  'edit-task': ({ agentId, listId, edit }, { tabs }) => editTask(tabs, tabs.get(agentId), listId, edit),
  'ask-for-edit': ({ agentId, listId, edit }, { tabs }) => askForEdit(tabs.get(agentId), listId, edit),
  'tell-of-edits': ({ agentId }, { tabs }) => sendUntold(tabs.get(agentId)),
  'start-on-task': ({ agentId, ...choice }, { tabs, client }) => startOnTask(tabs, client, tabs.get(agentId), choice),
  'go-to-owner': async ({ agentId, listId, taskId }, caller) =>
    goTo(await findOwner(caller.tabs, caller.tabs.get(agentId), listId, taskId), caller),
  'go-to-member': async ({ agentId, memberId }, caller) =>
    goTo(await findMember(caller.tabs, caller.tabs.get(agentId), memberId), caller),
} satisfies Partial<Handlers>
