import { changeView, NEW_OVERLAY, viewOf } from '../state/ui'
import { focusOverlay } from '../tasks/focus'

/** Opens the overlay on Changes. With no scope, the view chooses one. */
export function showChanges(agentId: string, scope?: string): void {
  changeView(agentId, {
    overlay: { ...(viewOf(agentId).overlay ?? NEW_OVERLAY), mode: 'changes', scope, selectedKey: undefined },
  })
  // A pinned overlay that shows Changes already would not take the focus by itself.
  focusOverlay()
}
