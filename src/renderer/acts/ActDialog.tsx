import { FinishDialog } from '../finish/FinishDialog'
import { RewindDialog } from '../rewind/RewindDialog'
import { useUi } from '../state/ui'
import { CommitDialog } from './CommitDialog'
import { UndoDialog } from './UndoDialog'

export function ActDialog() {
  const act = useUi((ui) => ui.act)
  if (act?.kind === 'rewind') return <RewindDialog {...act} />
  if (act?.kind === 'finish') return <FinishDialog key={act.agentId} {...act} />
  return act && (act.kind === 'commit' ? <CommitDialog {...act} /> : <UndoDialog {...act} />)
}
