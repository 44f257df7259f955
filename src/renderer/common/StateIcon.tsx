import './state-icon.css'
import {
  Circle,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleHelp,
  CircleMinus,
  CirclePause,
  CircleSlash,
  CircleSmall,
  CircleX,
  Contrast,
  FlaskConical,
  GitMerge,
  Lock,
  LogOut,
  RefreshCw,
  SkipForward,
  TriangleAlert,
} from 'lucide-react'
import { memo } from 'react'
import type { AgentStatus } from '../../core/agent/info'
import type { RunTaskState } from '../../core/runs/info'
import type { TaskState } from '../../core/tasks/standing'
import type { MemberState } from '../../core/team/team'

// Each state has its own shape, so that colour is never the only sign.
const ICONS = {
  pending: Circle,
  active: Contrast,
  stalled: CirclePause,
  ready: CircleDot,
  blocked: Lock,
  cycle: RefreshCw,
  missing: CircleHelp,
  completed: CircleCheck,
  cancelled: CircleSlash,
  working: Contrast,
  'needs-you': TriangleAlert,
  idle: Circle,
  replied: CircleSmall,
  failed: CircleX,
  ended: CircleMinus,
  left: LogOut,
  unknown: CircleHelp,
  waiting: CircleDashed,
  checking: FlaskConical,
  merged: GitMerge,
  skipped: SkipForward,
  paused: CirclePause,
}

export const StateIcon = memo(function StateIcon({
  state,
}: {
  state: TaskState | AgentStatus | MemberState | RunTaskState | 'replied' | 'paused'
}) {
  const Icon = ICONS[state]
  return <Icon className="state-icon" data-state={state} size={14} strokeWidth={2.4} aria-hidden />
})
