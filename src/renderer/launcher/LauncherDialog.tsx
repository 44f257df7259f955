import { Dialog } from '../common/Dialog'
import { closeDialog } from '../state/ui'
import { Launcher } from './Launcher'

export function LauncherDialog() {
  return (
    <Dialog title="New agent" onClose={closeDialog}>
      <Launcher>
        <button type="button" className="button" onClick={closeDialog}>
          Cancel
        </button>
      </Launcher>
    </Dialog>
  )
}
