// Requests about the host itself, and about the sessions and lists on its machine.
import { hasWorkToLose } from '../../../core/agent/status'
import { PROTOCOL_VERSION } from '../../../core/protocol/messages'
import { checkExtraArguments } from '../../sources/claude/launch'
import { headOf } from '../../sources/mcp/list-head'
import { completeFolder, expandFolder } from '../../system/folders'
import { forgetLoginShell } from '../../system/login-shell'
import { todoListTab } from '../../tabs/new-tabs'
import { watch } from '../../tabs/opening'
import { takeEnvironment } from '../client-environment'
import type { Handlers } from './handler'

export const HOST_HANDLERS = {
  hello({ version, env, isWindow = false }, { host, client }) {
    // Over ssh, the relay greets first, to bring the far machine's environment.
    if (env) takeEnvironment(host, client, env)
    if (version !== PROTOCOL_VERSION) {
      const age = version > PROTOCOL_VERSION ? 'an older' : 'a newer'
      const versions = `It speaks version ${PROTOCOL_VERSION} of the protocol, and this client version ${version}.`
      throw new Error(`The host that runs the agents is of ${age} Taskdeck. ${versions}`, { cause: 'other-version' })
    }
    client.isWindow = isWindow
    // Opening the app again is how a user expects a change to their profile to be taken.
    if (isWindow) forgetLoginShell()
    // A hook's client brings no environment.
    const wakeRuns = () => Object.keys(client.env).length > 0 && host.runs.wake(client.env)
    if (!client.askShell) wakeRuns()
    else if (isWindow || host.runs.all.length > 0) void client.askShell().then(() => host.ending ?? wakeRuns())
    // A command must not come and go before the runs that it wakes have their environment.
    client.isHeldForShell = !isWindow && host.runs.all.length > 0
    if (client.stage === 'new') client.stage = 'greeted'
  },
  async 'shut-down'(_, { host }) {
    // A host that ends for any other reason leaves its runs to the next.
    await host.runs.stopAll()
    await host.shutDown()
  },
  async retire(_, { host, tabs, client }) {
    const isAtRest = () => !tabs.all.some(({ info }) => hasWorkToLose(info) || info.run?.isAtWork)
    await host.conditions.until(isAtRest, client.presence.signal)
    await host.shutDown('a client of another version is to replace it')
  },
  async leave(_, { host, client }) {
    client.isWindow = false
    await (host.clients.size > 1 || host.hasKeptAgents ? host.windowClosed() : host.shutDown('its window closed'))
  },
  'hand-over'({ request }, { host }) {
    const window = [...host.clients].find(({ isWindow }) => isWindow)
    window?.send({ type: 'handed-over', request })
    return window !== undefined
  },
  ping: () => Date.now(),
  snapshot({ logs }, { host, client }) {
    // A page that has been loaded afresh has no terminals yet.
    client.detachTerminals()
    host.feed.flush('all')
    return client.snapshot(host.info, logs)
  },
  'change-settings'({ change }, { host }) {
    checkExtraArguments(change.launch?.extraArguments)
    host.services.settings.change(change)
    host.idleStop.look()
    if ('keepsAgents' in change) host.feed.flush('all')
  },
  'forget-trust': ({ folder }, { host }) => host.services.trust.set(folder, undefined),
  'add-notice': ({ text }, { host }) => host.notices.add(text),
  'dismiss-notices': ({ text }, { host }) =>
    text === undefined ? host.notices.dismiss() : host.notices.withdraw(text),
  'log-error': ({ text }, { host }) => host.errors.add(text),
  'find-error-log': (_, { host }) => host.errors.prepare(),

  'complete-folder': ({ typed }) => completeFolder(typed),
  'list-names': (_, { host, client }) => host.catalogFor(client).listNames(),
  'list-sessions': ({ limit }, { host, client }) => host.catalogFor(client).sessions(limit),
  'summarise-session': ({ sessionId }, { host, client }) => host.catalogFor(client).summary(sessionId),
  async 'find-unfinished'({ folder }, { host, client }) {
    const found = await host.catalogFor(client).latestUnfinished(expandFolder(folder))
    return found && { ...found, contents: undefined }
  },

  async 'list-todo-lists'(_, { tabs }) {
    const heads = (await tabs.outsideLists.all()).map(headOf)
    return heads.map((head) => ({ ...head, agentId: tabs.showing(todoListTab(head.id))?.id }))
  },
  async 'open-todo-list'({ listId }, { tabs, client }) {
    const isStored = (await tabs.outsideLists.all()).some(({ session_id }) => session_id === listId)
    if (!isStored) throw new Error('That list has been cleared.')
    watch(tabs, client, todoListTab(listId))
    await tabs.outsideLists.catchUp()
  },
} satisfies Partial<Handlers>
