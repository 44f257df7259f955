import { dataFolderOf } from '../storage/data-folder'
import type { Environment } from '../system/environment'
import { loginShellAnswer, needsLoginShell, NO_ANSWER, usersEnvironment } from '../system/login-shell'
import type { Client } from './client'
import type { Host } from './host'

/** A client's variables with its login shell's. A profile may name another data folder, but our tools must find this one. */
export async function completed(launched: Environment): Promise<Environment> {
  const env = await usersEnvironment(launched)
  const dataFolder = dataFolderOf(launched)
  return dataFolderOf(env) === dataFolder ? env : { ...env, TASKDECK_HOME: dataFolder }
}

/** Gives a client its environment. One that came from no terminal gets the rest when `client.askShell` is called. */
export function takeEnvironment(host: Host, client: Client, launched: Environment): void {
  client.env = launched
  if (!needsLoginShell(launched)) return
  const ask = async () => {
    const [env, answer] = await Promise.all([completed(launched), loginShellAnswer(launched)])
    Object.assign(client, { env, askShell: undefined })
    if (answer) host.notices.withdraw(NO_ANSWER)
    else host.notices.add(NO_ANSWER)
  }
  let asked: Promise<void> | undefined
  client.askShell = () => (asked ??= ask())
}
