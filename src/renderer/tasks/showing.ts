// The overlay floats over its terminal until it is closed, or is pinned beside it in every tab.
import { focusPrompt } from '../common/focus'
import { changeSettings, currentSettings } from '../state/settings'
import { changeOverlay, changeView, NEW_OVERLAY, useUi, viewOf, type OverlayMode } from '../state/ui'
import { focusOverlay } from './focus'

/** Pinned tasks are always open, so the person is in them only while they have the focus. */
export function isInTasks(agentId: string): boolean {
  if (currentSettings().pinsTasks) return Boolean(document.activeElement?.closest('.overlay'))
  return viewOf(agentId).overlay !== undefined
}

export function toggleTasks(agentId: string): void {
  const wasIn = isInTasks(agentId)
  if (!currentSettings().pinsTasks) changeView(agentId, { overlay: wasIn ? undefined : NEW_OVERLAY })
  if (wasIn) focusPrompt()
  else focusOverlay()
}

/** Changes opens on the selected task each time, so it forgets its scope on the way in. */
export function showMode(agentId: string, mode: OverlayMode): void {
  if (viewOf(agentId).overlay?.mode === mode) focusOverlay()
  else changeOverlay(agentId, { mode, scope: undefined })
}

/** Pins the tasks, or unpins them. Unpinned, they stay open only if the person is in them. */
export function pinTasks(agentId: string): void {
  const { pinsTasks } = currentSettings()
  const keptId = isInTasks(agentId) ? agentId : undefined
  void changeSettings({ pinsTasks: !pinsTasks }).then(() => {
    if (!pinsTasks) return
    for (const id of Object.keys(useUi.getState().views)) if (id !== keptId) changeView(id, { overlay: undefined })
  })
}

export function closeTasks(agentId: string): void {
  focusPrompt()
  if (currentSettings().pinsTasks) pinTasks(agentId)
  else changeView(agentId, { overlay: undefined })
}
