// `taskdeck agent VERB`.
import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { text as textOf } from 'node:stream/consumers'
import type { HostClient } from '../../client/host-client'
import { messageOf, oneLine } from '../../core/text'
import { dataFolderOf } from '../../host/storage/data-folder'
import { TREE_VARIABLE } from '../../host/system/environment'
import { jsonForTerminal } from '../json-text'
import type { Verb } from './arguments'
import { agentsAsTable } from './table'
import { Target, warn } from './target'

const EXIT_REFUSED = 1
const EXIT_TIMED_OUT = 124
const EXIT_AFTER_WAIT = { idle: 0, ended: 0, working: EXIT_TIMED_OUT, failed: 1, 'needs-you': 3 }
const ANSWER_LIMIT_MS = 5_000
/** A longer time would overflow a timer, which then fires at once. */
const MAX_TIMER_MS = 2 ** 31 - 1

type Run<Given> = (verb: Given, target: Target) => Promise<number | void>
type Verbs = { [Given in Verb as Given['verb']]: Run<Given> }

const idOf = (text: string, client: HostClient) => client.ask({ type: 'find-agent', text })

/** Says where else agents may be running, since a command is about one machine. */
async function noteOtherMachines({ installation, machine }: Target): Promise<void> {
  const folder = join(dataFolderOf(installation.env), 'machines')
  if (machine || !existsSync(folder) || readdirSync(folder).length === 0) return
  const names = await (await import('./machines')).machinesWithAgents(installation.env)
  if (names.length > 0) warn(`There are agents on ${names.join(', ')} too. Add --host to reach them.`)
}

async function endHost(type: 'shut-down' | 'retire', target: Target): Promise<void> {
  const client = await target.connectToAnyVersion()
  const reply = await client?.forward({ type })
  // A host that is already shutting down turns us away. The link then closes too, but before it has done so.
  if (reply && 'error' in reply && !client?.isClosing) {
    if (reply.cause !== 'link-lost' || target.machine) throw new Error(reply.error)
    return endHost(type, target)
  }
  await client?.closed
}

const VERBS: Verbs = {
  start: async (flags, target) => (await import('./start')).startAgent(flags, target),
  async list({ json }, target) {
    const agents = await target.persist((client) => client.ask({ type: 'list-agents' }))
    console.log(json ? jsonForTerminal({ version: 1, agents }) : agentsAsTable(agents))
    if (!json) await noteOtherMachines(target)
  },
  async send({ agent, text: given }, target) {
    const text = given === '-' ? (await textOf(process.stdin)).trimEnd() : given
    if (text === '') throw new Error('Standard input holds no text to send.')
    const messageId = crypto.randomUUID()
    await target.persist(async (client) =>
      client.ask({ type: 'send-and-wait', agentId: await idOf(agent, client), messageId, text }),
    )
  },
  async wait({ agent, timeout }, target) {
    const deadline = Date.now() + (timeout ?? Infinity) * 1000
    const giveUp = () => {
      warn(`${agent} could not be reached within ${timeout} s.`)
      target.close()
      process.exit(EXIT_TIMED_OUT)
    }
    // The host keeps the time, so that even `--timeout 0` tells an idle agent from a busy one. This is for when it cannot.
    const timer = setTimeout(giveUp, Math.min(MAX_TIMER_MS, deadline - Date.now() + ANSWER_LIMIT_MS))
    if (timeout === undefined) clearTimeout(timer)
    const { status, why } = await target
      .persist(async (client) => {
        const agentId = await idOf(agent, client)
        const limitMs = timeout === undefined ? undefined : Math.min(MAX_TIMER_MS, Math.max(0, deadline - Date.now()))
        return client.ask({ type: 'wait-for-agent', agentId, limitMs })
      })
      .catch((error: unknown) => {
        if (!target.hasShutDown) throw error
        return { status: 'ended', why: undefined } as const
      })
      .finally(() => clearTimeout(timer))
    console.log(oneLine(why ? `${status}: ${why}` : status))
    return EXIT_AFTER_WAIT[status] ?? EXIT_REFUSED
  },
  async answer({ agent, isAllowed }, target) {
    if (target.installation.env[TREE_VARIABLE] !== undefined)
      throw new Error(`An agent may not answer requests, and ${TREE_VARIABLE} says that this runs inside one.`)
    const client = await target.connect()
    const asked = await client.ask({ type: 'answer-waiting', agentId: await idOf(agent, client), isAllowed })
    console.log(oneLine(`${asked} ${isAllowed ? 'Allowed' : 'Denied'}.`))
  },
  log: async ({ agent, follow = false }, target) => (await import('./log')).printLog(agent, follow, target),
  async stop({ agent }, target) {
    if (agent !== undefined)
      return target.persist(async (client) => client.ask({ type: 'stop', agentId: await idOf(agent, client) }))
    await endHost('shut-down', target)
    await noteOtherMachines(target)
  },
  diff: async (verb, target) => (await import('./changes')).printPatch(verb, target),
  commit: async (verb, target) => (await import('./changes')).commit(verb, target),
  undo: async (verb, target) => (await import('./changes')).undo(verb, target),
  'run-list': async (verb, target) => (await import('./runs')).runList(verb, target),
  run: async (verb, target) => (await import('./runs')).steerRun(verb, target),
  finish: async (verb, target) => (await import('./finish')).finish(verb, target),
  hold: async (_, target) => (await import('./changes')).hold(target),
  'restart-host'(_, target) {
    warn('Waiting until no agent is at work. The next command or window then starts a new host.')
    return endHost('retire', target)
  },
}

/** Resolves to the exit status. */
export async function runVerb(appFolder: string, verb: Verb): Promise<number> {
  const target = new Target({ appFolder, env: process.env }, verb.host)
  try {
    // The table pairs each function with its verb, which a lookup by a union cannot show.
    return (await (VERBS[verb.verb] as Run<Verb>)(verb, target)) ?? 0
  } catch (error) {
    const isOfSsh = error instanceof Error && 'isPassing' in error
    const why = verb.host && !isOfSsh ? `${verb.host}: ${messageOf(error)}` : messageOf(error)
    // A hook's output, and a list of what would be lost, keep their lines.
    const [first = '', ...more] = ['commit', 'finish'].includes(verb.verb) ? why.trimEnd().split('\n') : [why]
    warn(first)
    for (const line of more) console.error(oneLine(line))
    return EXIT_REFUSED
  } finally {
    target.close()
  }
}
