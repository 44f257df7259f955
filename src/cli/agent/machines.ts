import { MachineStore } from '../../client/machine-store'
import { dataFolderOf } from '../../host/storage/data-folder'
import type { Environment } from '../../host/system/environment'
import { warn } from './target'

const storeOf = (env: Environment) => new MachineStore(dataFolderOf(env), { add: warn })

export const machinesWithAgents = async (env: Environment) => (await storeOf(env).read()).map(({ name }) => name)

/** This is how a window, open now or later, learns that it has tabs on that machine. */
export const rememberMachine = (env: Environment, name: string) => storeOf(env).add(name)
