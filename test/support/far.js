import { processesIn } from './processes.js'
import { createSandbox } from './sandbox.js'
import { hasSshd, startSshd } from './sshd.js'

/** Fixtures for a second machine, which `sandbox` reaches as `far`. It has a home, a Claude folder and a model of its own. */
export const withFarMachine = (test) =>
  test.extend({
    far: async ({ sandbox, skip }, use) => {
      skip(!hasSshd, 'there is no sshd')
      const far = await createSandbox()
      far.project = far.makeFolder(`it's a "project" $HOME`)
      far.write('.bashrc', 'echo Welcome; printf "no newline"; echo Mind the gap >&2\n')
      far.listen = async (options) => {
        far.link = await startSshd(far, options)
        Object.assign(sandbox.env, far.link.env)
      }
      far.relays = () => processesIn(far).filter(({ command }) => command.includes('relay.cjs'))
      await use(far)
      await far.dispose()
    },
  })
