// Requests that open, order and close tabs.
import { homedir } from 'node:os'
import { oneLine } from '../../../core/text'
import { NO_POLICY } from '../../../core/trust/policy'
import { startDemoRun } from '../../runs/demo-run'
import { checkExtraArguments, previewLaunch } from '../../sources/claude/launch'
import { completePath } from '../../sources/claude/path-completions'
import { checkFolder, expandFolder } from '../../system/folders'
import { startDemo } from '../../tabs/demo'
import { rename } from '../../tabs/names'
import { sessionTab, tabToWatch } from '../../tabs/new-tabs'
import { startAgent, startCommand, watch } from '../../tabs/opening'
import { giveBackIfUnbegun } from '../../tabs/start-on-task'
import type { Starter } from '../../tabs/tab'
import { knownPolicy } from '../../trust/admission'
import { placeOf } from '../../trust/place'
import { completed } from '../client-environment'
import type { Handlers } from './handler'

/** Refuses a bad folder in the launcher, which keeps what was typed. From a shell, the tab says so and keeps the prompt. */
async function folderToStartIn(typed: string, isFromShell: boolean): Promise<string> {
  const folder = expandFolder(typed)
  if (!isFromShell) await checkFolder(folder)
  return folder
}

const starterOf = async ({ env, isWindow }: Starter, shell?: Pick<Starter, 'env'>) => ({
  env: shell ? await completed(shell.env) : env,
  isWindow,
})

export const TAB_HANDLERS = {
  async 'preview-launch'({ kind, options }, { host, client: { env } }) {
    const { own, trust, settings } = host.services
    checkExtraArguments(options.extraArguments)
    const place = await placeOf(expandFolder(options.folder), env)
    const policy = (await knownPolicy({ place, env }, trust)) ?? NO_POLICY
    return previewLaunch(kind, { options, env, own, policy, claudeProgram: settings.current.claudeProgram })
  },
  'complete-path-in': ({ folder, typed }, { client }) => completePath(expandFolder(folder), typed, client.env),
  async start({ kind, options, prompt, name, trust, shell }, { host, tabs, client }) {
    const folder = await folderToStartIn(options.folder, shell !== undefined)
    if (trust) host.services.trust.set(folder, 'trusted')
    const starter = await starterOf(client, shell)
    await startAgent(tabs, client, {
      kind,
      prompt,
      name: name && oneLine(name),
      options: { ...options, folder },
      starter,
    })
  },
  async 'start-command'({ folder, command, shell }, { tabs, client }) {
    await startCommand(
      tabs,
      client,
      await folderToStartIn(folder, shell !== undefined),
      command,
      await starterOf(client, shell),
    )
  },
  async 'start-demo'(_, { host, tabs, client }) {
    await Promise.all([startDemo(tabs, client), startDemoRun(host.runs, client.env)])
  },
  async 'open-log'({ path, shell }, { tabs, client }) {
    const { env } = await starterOf(client, shell)
    watch(tabs, client, await tabToWatch(path, shell?.cwd ?? homedir(), env))
  },
  async 'open-session'({ sessionId, resumeAs }, { tabs, client }) {
    const stored = await sessionTab(sessionId, client.env)
    if (!stored) throw new Error('Claude Code no longer has that session.')
    const tab = watch(tabs, client, stored)
    tab.mayBeStartedBy(client)
    if (resumeAs) await tab.need('controls').reopen(resumeAs)
  },
  select: ({ agentId }, { tabs, client }) => client.look(tabs.get(agentId)),
  'mark-seen'({ agentId }, { tabs }) {
    const tab = tabs.get(agentId)
    // A log from elsewhere may have times that lie ahead of our clock.
    tab.seenAt = Math.max(Date.now(), tab.log.latest?.at ?? 0, tab.log.turnEnd?.at ?? 0)
  },
  keep({ agentId, isKept }, { tabs }) {
    tabs.get(agentId).isKept = isKept
  },
  rename({ agentId, name }, { tabs }) {
    const tab = tabs.get(agentId)
    for (const { id } of rename(tab, oneLine(name) || tab.name, tabs.all)) tabs.touch(id)
  },
  move: ({ agentId, index }, { tabs }) => tabs.move(tabs.get(agentId), index),
  async close({ agentId }, { tabs }) {
    const tab = tabs.get(agentId)
    if (tab.run && !tab.isDemo && tab.run.info.state !== 'ended')
      throw new Error(`${tab.name} has a run, on the branch ${tab.run.info.options.branch}. Finish that first.`)
    const givenBack = giveBackIfUnbegun(tab)
    void tabs.close(tab)
    await givenBack
  },
} satisfies Partial<Handlers>
