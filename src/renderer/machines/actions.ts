import { ask, tell } from '../state/host'
import { useUi } from '../state/ui'

/** A failure shows in the machine's bar, so it needs no notice. */
export const connect = (machine: string) => void ask({ type: 'connect', machine }).catch(() => {})

export function forget(machine: string): void {
  const question = {
    title: `Forget ${machine}?`,
    body: `Its tabs leave this window, with any message that was not sent. Its agents are not stopped, and come back when you next connect to it.`,
    action: 'Forget',
    confirm: () => void tell({ type: 'forget-machine', machine }),
  }
  useUi.setState({ question })
}
