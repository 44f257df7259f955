import type { MenuEntry } from '../../core/protocol/bridge'
import { useUi } from '../state/ui'
import { useHostState } from '../state/host-state'
import { acceleratorOf } from './bindings'
import { ALL_COMMANDS, isAvailable } from './commands'

/** The menu need not keep pace with a stream, and rebuilding it is slow. */
const LAG_MS = 300

function menuEntries(): MenuEntry[] {
  return ALL_COMMANDS.flatMap((command) => {
    const { id, menu, title: label } = command
    if (!menu) return []
    const isForAgent = command.suits !== undefined
    return { id, menu, label, accelerator: acceleratorOf(command), enabled: isAvailable(command), isForAgent }
  })
}

/** Keeps the native menu in step with the command table, the keys and the agent in view. */
export function feedNativeMenu(): void {
  let shown: string | undefined
  let timer: number | undefined
  const show = () => {
    timer = undefined
    const entries = menuEntries()
    if (JSON.stringify(entries) !== shown) window.taskdeck.showMenu(entries)
    shown = JSON.stringify(entries)
  }
  const showSoon = () => void (timer ??= setTimeout(show, LAG_MS))
  useHostState.subscribe(showSoon)
  useUi.subscribe(showSoon)
  showSoon()

  window.taskdeck.onMenuPick((picked) => {
    const command = ALL_COMMANDS.find(({ id }) => id === picked)
    if (command && isAvailable(command) && !document.querySelector('dialog[open]')) command.run()
  })
}
