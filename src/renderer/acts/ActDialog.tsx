import { useUi } from '../state/ui'
import { CommitDialog } from './CommitDialog'
import { UndoDialog } from './UndoDialog'

export function ActDialog() {
  const act = useUi((ui) => ui.act)
  return act && (act.kind === 'commit' ? <CommitDialog {...act} /> : <UndoDialog {...act} />)
}
