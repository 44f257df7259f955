import type { AgentInfo } from '../../core/agent/info'
import { compactNumber } from '../../core/text'
import { tooltipOf } from '../commands/bindings'
import { COMMANDS } from '../commands/commands'

const NEARLY_FULL = 0.8

export function ContextMeter({ info }: { info: AgentInfo }) {
  const { contextTokens: used, contextWindow, contextLimit: size = contextWindow, isCompacting } = info.facts
  if (used === undefined) return null
  const text = `${compactNumber(used)}${size ? ` of ${compactNumber(size)}` : ''} context`
  return (
    <span className="context when-roomy" title={`Tokens in the context window: ${text}`}>
      {size && (
        <span
          className="context-meter"
          role="meter"
          aria-label="Context"
          aria-valuemin={0}
          aria-valuemax={size}
          aria-valuenow={Math.min(used, size)}
          aria-valuetext={text}
          data-nearly-full={used / size > NEARLY_FULL || undefined}
        >
          <span style={{ width: `${Math.min(100, (100 * used) / size)}%` }} />
        </span>
      )}
      <span className={size ? 'when-widest' : undefined}>{text}</span>
      {COMMANDS.compact.suits?.(info) && (
        <button
          className="link"
          title={tooltipOf(COMMANDS.compact)}
          disabled={isCompacting}
          onClick={({ detail }) => detail < 2 && COMMANDS.compact.run()}
        >
          Compact
        </button>
      )}
    </span>
  )
}
