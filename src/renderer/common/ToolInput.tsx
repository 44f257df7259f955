import './tool-input.css'
import type { DiffLine } from '../../core/conversation/edits'
import type { JsonObject } from '../../core/json'
import { plural } from '../../core/text'

/** More lines than this as elements would stall the window. The rest follow as plain text. */
const MAX_DRAWN_LINES = 2_000
const SIGNS = { added: '+', removed: '-', same: ' ', gap: '⋯' }
const SHOWN_BY_DIFF = ['old_string', 'new_string', 'content', 'edits']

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
  const fields = Object.entries(input).filter(
    ([name, value]) => !diff || !(SHOWN_BY_DIFF.includes(name) || value === false),
  )
  return (
    <>
      <dl className="tool-input">
        {fields.map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>
              <pre>{typeof value === 'string' ? value : JSON.stringify(value, null, 2)}</pre>
            </dd>
          </div>
        ))}
      </dl>
      {diff && <Diff lines={diff} />}
    </>
  )
}
