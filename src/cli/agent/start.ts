import { oneLine } from '../../core/text'
import { dataFolderOf } from '../../host/storage/data-folder'
import { SettingsStore } from '../../host/storage/settings-store'
import type { StartInvocation } from '../arguments'
import { startFields } from '../window-request'
import { rememberMachine } from './machines'
import { warn, type Target } from './target'

/** What no flag decides follows this machine's settings, wherever the agent runs. */
export async function startAgent(flags: StartInvocation, target: Target): Promise<void> {
  const { env } = target.installation
  const client = await target.connect()
  const settings = (!flags.host && client.info.settings) || new SettingsStore(dataFolderOf(env), { add: warn }).current
  const started = client.ask({ type: 'start-and-wait', ...startFields(flags, settings) })
  // After a failure too, there may be a tab, or an agent at work.
  const { id, name } = await started.finally(() => flags.host && rememberMachine(env, flags.host))
  if (flags.name && name !== oneLine(flags.name)) warn(`That name is taken, so this agent is called ${name}.`)
  console.log(oneLine(id))
}
