import type { AgentInfo } from '../../core/agent/info'
import { phaseLine } from '../../core/tasks/phase'
import { fraction } from '../../core/tasks/progress'

export function PhaseNote({ phase }: Pick<AgentInfo, 'phase'>) {
  if (!phase) return null
  if ('trouble' in phase)
    return <p className="phase-note muted">.claude/progress.json is not shown: {phase.trouble}.</p>
  return (
    <p className="phase-note selectable">
      <strong>{fraction(phase)}</strong> <bdi>{phaseLine(phase)}</bdi>{' '}
      <span className="muted">(from a progress file, which counts its tasks but does not list them)</span>
    </p>
  )
}
