import type { ReactNode } from 'react'
import type { Ran } from '../../core/formats/events'
import { CopyButton } from '../common/CopyButton'
import { Literal } from '../common/Literal'
import { OutputBox } from '../common/Output'

/** A command that the user ran with `!`, and what it printed. */
export function RanCommand({ ran: { command, output, failure }, children }: { ran: Ran; children?: ReactNode }) {
  return (
    <div className="ran-command">
      <div className="tool-line">
        <strong>!</strong>
        <pre>
          <Literal text={command} />
        </pre>
        {failure && <span className="danger">{failure}</span>}
        <CopyButton what="command" text={() => command} />
      </div>
      {output && (
        <div className="log-detail">
          <OutputBox text={output} opensAtEnd />
        </div>
      )}
      {children}
    </div>
  )
}
