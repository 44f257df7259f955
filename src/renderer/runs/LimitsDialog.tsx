import './run-sheet.css'
import { useState } from 'react'
import type { RunInfo } from '../../core/runs/info'
import { Dialog } from '../common/Dialog'
import { FormError } from '../common/fields'
import { ask } from '../state/host'
import { ParallelField, SpendingField, type Limits } from './limit-fields'
import { closeRunDialog } from './open'
import { dollars } from './summary'
import { useSubmit } from './useSubmit'

export function LimitsDialog({ agentId, run }: { agentId: string; run: RunInfo }) {
  const [limits, setLimits] = useState<Limits>(run.options)
  const fields = { limits, onChange: (change: Partial<Limits>) => setLimits({ ...limits, ...change }) }
  const { handlers, refusal } = useSubmit(async () => {
    await ask({ type: 'change-run', agentId, parallel: limits.parallel, limitUsd: limits.limitUsd ?? null })
    closeRunDialog()
  })
  return (
    <Dialog title="Limits of the run" className="run-limits" onClose={closeRunDialog}>
      <form {...handlers} onFocus={({ target }) => target instanceof HTMLInputElement && target.select()}>
        <div className="fields">
          <ParallelField {...fields} />
          <SpendingField {...fields} />
        </div>
        <p className="muted">
          Tasks that have begun go on, whatever the number. The run has cost {dollars(run.costUsd)} so far, and pauses
          at its limit.
        </p>
        <div className="dialog-actions">
          <FormError text={refusal} />
          <button type="button" className="button" onClick={closeRunDialog}>
            Cancel
          </button>
          <button className="button primary">Save</button>
        </div>
      </form>
    </Dialog>
  )
}
