import './tool-input.css'
import type { DiffLine } from '../../core/log/diffs'
import { fieldsOf } from '../../core/log/find'
import type { JsonObject } from '../../core/json'
import { plural } from '../../core/text'
import { Literal } from './Literal'

/** More lines than this as elements would stall the window. The rest follow as plain text. */
const MAX_DRAWN_LINES = 2_000
const SIGNS = { added: '+', removed: '-', same: ' ', gap: '⋯', note: ' ' }
/** These hold sentences. In any other field, a space may part two arguments. */
const PROSE_FIELDS = ['description', 'prompt', 'subject', 'activeForm', 'message', 'summary', 'query']

function Diff({ lines }: { lines: DiffLine[] }) {
  const rest = lines.slice(MAX_DRAWN_LINES)
  return (
    <div className="diff" role="group" aria-label={`Diff, ${plural(lines.length, 'line')}`}>
      {lines.slice(0, MAX_DRAWN_LINES).map(({ kind, text, number }, index) => (
        <pre key={index} className={kind} data-number={number}>
          {SIGNS[kind]} <Literal text={text} by="phrase" />
        </pre>
      ))}
      {rest.length > 0 && (
        <pre>
          <Literal text={rest.map(({ kind, text }) => `${SIGNS[kind]} ${text}`).join('\n')} by="phrase" />
        </pre>
      )}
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
            <dt>
              <Literal text={name} />
            </dt>
            <dd>
              <pre>
                <Literal text={text} by={PROSE_FIELDS.includes(name) ? 'phrase' : 'word'} />
              </pre>
            </dd>
          </div>
        ))}
      </dl>
      {diff && <Diff lines={diff} />}
    </>
  )
}
