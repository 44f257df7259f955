import type { AgentInfo } from '../../core/agent/info'
import { isolated } from '../../core/invisibles'
import { phaseCount, phaseLine } from '../../core/tasks/phase'

export function PhaseNote({ phase }: Pick<AgentInfo, 'phase'>) {
  if (!phase) return null
  if ('trouble' in phase)
    return <p className="phase-note muted">.claude/progress.json is not shown: {isolated(phase.trouble)}.</p>
  return (
    <p className="phase-note selectable">
      <strong>{phaseCount(phase)}</strong> <bdi>{phaseLine(phase)}</bdi>{' '}
      <span className="muted">(from a progress file, which counts its tasks but does not list them)</span>
      {phase.warnings && (
        <span className="muted"> In .claude/progress.json, {isolated(phase.warnings.join('; '))}.</span>
      )}
    </p>
  )
}
