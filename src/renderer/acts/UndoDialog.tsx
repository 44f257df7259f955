import { isTaskScope, undoIdIn } from '../../core/changes/scopes'
import { Dialog } from '../common/Dialog'
import { Literal } from '../common/Literal'
import { ask } from '../state/host'
import { ActForm } from './ActForm'
import { closeAct } from './open'
import { PreviewBody } from './PreviewBody'
import { useActPreview } from './useActPreview'

const UNDO = {
  action: 'Undo',
  underWay: 'Undoing…',
  done: 'Undone. Changes lists it under Undone, where you can bring it back.',
}
const BRING_BACK = { action: 'Bring back', underWay: 'Bringing back…', done: 'Brought back.' }

export function UndoDialog({ agentId, scope, path }: { agentId: string; scope: string; path?: string }) {
  const state = useActPreview({ type: 'preview-undo', agentId, scope, path })
  const { action, underWay, done } = undoIdIn(scope) === undefined ? UNDO : BRING_BACK
  const whole = isTaskScope(scope) ? 'this task' : 'these changes'

  return (
    <Dialog title={`${action} ${path === undefined ? whole : 'this file'}`} onClose={closeAct}>
      <ActForm
        {...state}
        action={action}
        underWay={underWay}
        carryOut={async (accepted) => {
          const { notes } = await ask({ type: 'undo', agentId, scope, path, ...accepted })
          return { summary: <p>{done}</p>, notes }
        }}
      >
        <PreviewBody
          state={state}
          heading={({ subject }) => (
            <p>
              <Literal text={subject} by="phrase" /> <span className="muted">· what becomes of your files:</span>
            </p>
          )}
        />
      </ActForm>
    </Dialog>
  )
}
