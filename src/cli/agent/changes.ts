// `taskdeck agent diff`, `commit` and `undo`, and the hook that holds a Terminal for a checkpoint.
import { basename, dirname } from 'node:path'
import { text as textOf } from 'node:stream/consumers'
import { HostClient } from '../../client/host-client'
import { socketToRunningHost } from '../../client/local-host'
import { EVERYTHING } from '../../core/changes/scopes'
import { asObject, parseJson } from '../../core/json'
import { oneLine } from '../../core/text'
import { TREE_VARIABLE, type Environment } from '../../host/system/environment'
import type { OnChanges } from './arguments'
import { warn, type Target } from './target'

const SHORT_ID = 7
const CONTROLS = /[^\P{Cc}\n\t]/gu

async function locate({ agent, task, include: added, back }: OnChanges, target: Target) {
  const client = await target.connect()
  const agentId = await client.ask({ type: 'find-agent', text: agent })
  const scope =
    task === undefined ? undefined : await client.ask({ type: 'find-task', agentId, taskId: task, isUndone: back })
  return { client, scope, fields: { agentId, added } }
}

/** A patch is bytes, and only a terminal gets them changed: it would obey their control characters. */
export async function printPatch(verb: OnChanges, target: Target): Promise<void> {
  const { client, scope = EVERYTHING, fields } = await locate(verb, target)
  const { base64, notes } = await client.ask({ type: 'read-patch', scope, ...fields })
  const patch = Buffer.from(base64, 'base64')
  process.stdout.write(process.stdout.isTTY ? patch.toString().replace(CONTROLS, '\ufffd') : patch)
  notes.forEach(warn)
}

export async function commit(verb: OnChanges, target: Target): Promise<void> {
  const { client, scope, fields } = await locate(verb, target)
  const messages = scope && verb.message ? { [scope]: verb.message } : undefined
  const { commits, notes } = await client.ask({ type: 'commit', scope, messages, ...fields })
  for (const { commit, subject } of commits) console.log(oneLine(`${commit.slice(0, SHORT_ID)} ${subject}`))
  notes.forEach(warn)
}

export async function undo(verb: OnChanges, target: Target): Promise<void> {
  const { client, scope = '', fields } = await locate(verb, target)
  const { notes } = await client.ask({ type: 'undo', scope, path: verb.file, ...fields })
  notes.forEach(warn)
}

async function askToGoOn(env: Environment, payload: string): Promise<object> {
  const mark = env[TREE_VARIABLE] ?? ''
  const socket = mark && (await socketToRunningHost({ TASKDECK_HOME: dirname(mark) }))
  if (!socket) return {}
  const client = new HostClient(socket)
  try {
    await client.greet({})
    return await client.ask({ type: 'hold', agentId: basename(mark), payload: asObject(parseJson(payload)) })
  } finally {
    client.close()
  }
}

/** Whatever fails, the agent goes on. Its host then takes the checkpoint late. */
export async function hold({ installation }: Target): Promise<void> {
  console.log(JSON.stringify(await askToGoOn(installation.env, await textOf(process.stdin)).catch(() => ({}))))
}
