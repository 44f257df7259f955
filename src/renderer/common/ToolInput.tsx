import './tool-input.css'
import type { DiffLine } from '../../core/conversation/edits'
import { fieldsOf } from '../../core/conversation/find'
import type { JsonObject } from '../../core/json'
import { plural } from '../../core/text'

/** More lines than this as elements would stall the window. The rest follow as plain text. */
const MAX_DRAWN_LINES = 2_000
const SIGNS = { added: '+', removed: '-', same: ' ', gap: '⋯' }

function Diff({ lines }: { lines: DiffLine[] }) {
  const rest = lines.slice(MAX_DRAWN_LINES)
  return (
    <div className="diff" role="group" aria-label={`Diff, ${plural(lines.length, 'line')}`}>
      {lines.slice(0, MAX_DRAWN_LINES).map(({ kind, text, number }, index) => (
        <pre key={index} className={kind} data-number={number}>
          {SIGNS[kind]} {text}
        </pre>
      ))}
      {rest.length > 0 && <pre>{rest.map(({ kind, text }) => `${SIGNS[kind]} ${text}`).join('\n')}</pre>}
    </div>
  )
}

/** All of a call's input, with an edit drawn as a diff. */
export function ToolInput({ input, diff }: { input: JsonObject; diff?: DiffLine[] }) {
  return (
    <>
      <dl className="tool-input">
        {fieldsOf({ input, diff }).map(([name, text]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>
              <pre>{text}</pre>
            </dd>
          </div>
        ))}
      </dl>
      {diff && <Diff lines={diff} />}
    </>
  )
}
