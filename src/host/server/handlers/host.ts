// Requests about the host itself, and about the sessions and lists on its machine.
import { hasWorkToLose } from '../../../core/agent/status'
import { PROTOCOL_VERSION } from '../../../core/protocol/messages'
import { checkExtraArguments } from '../../sources/claude/launch'
import { headOf } from '../../sources/mcp/list-head'
import { expandFolder } from '../../system/folders'
import { todoListTab } from '../../tabs/new-tabs'
import { watch } from '../../tabs/opening'
import type { Handlers } from './handler'

export const HOST_HANDLERS = {
  hello({ version }, { client }) {
    if (version !== PROTOCOL_VERSION)
      throw new Error(
        `This host speaks version ${PROTOCOL_VERSION} of the protocol, and the client version ${version}.`,
      )
    if (client.stage === 'new') client.stage = 'greeted'
  },
  snapshot({ logs }, { host, client }) {
    // A page that has been loaded afresh has no terminals yet.
    client.detachTerminals()
    host.feed.flush('all')
    return client.snapshot(host.info, logs)
  },
  'change-settings'({ change }, { host }) {
    checkExtraArguments(change.launch?.extraArguments)
    host.services.settings.change(change)
  },
  'forget-trust': ({ folder }, { host }) => host.services.trust.set(folder, undefined),
  'add-notice': ({ text }, { host }) => host.notices.add(text),
  'dismiss-notices': ({ text }, { host }) =>
    text === undefined ? host.notices.dismiss() : host.notices.withdraw(text),
  'log-error': ({ text }, { host }) => host.errors.add(text),
  'find-error-log': (_, { host }) => host.errors.prepare(),
  'has-work-to-lose': (_, { tabs }) => tabs.all.some(({ info }) => hasWorkToLose(info)),
  'shut-down': (_, { host }) => host.shutDown(),

  'list-names': (_, { host }) => host.catalog.listNames(),
  'list-sessions': ({ limit }, { host }) => host.catalog.sessions(limit),
  'summarise-session': ({ sessionId }, { host }) => host.catalog.summary(sessionId),
  async 'find-unfinished'({ folder }, { host }) {
    const found = await host.catalog.latestUnfinished(expandFolder(folder))
    return found && { ...found, contents: undefined }
  },

  async 'list-todo-lists'(_, { tabs }) {
    const heads = (await tabs.outsideLists.all()).map(headOf)
    return heads.map((head) => ({ ...head, agentId: tabs.showing(todoListTab(head.id))?.id }))
  },
  async 'open-todo-list'({ listId }, { host, tabs, client }) {
    const isStored = (await tabs.outsideLists.all()).some(({ session_id }) => session_id === listId)
    if (!isStored) throw new Error('That list has been cleared.')
    watch(tabs, client, todoListTab(listId), host.env)
    await tabs.outsideLists.catchUp()
  },
} satisfies Partial<Handlers>
