import './tool-input.css'
import type { DiffLine } from '../../core/log/diffs'
import { fieldsOf } from '../../core/log/find'
import { asText, type JsonObject } from '../../core/json'
import { InParts } from './Deferred'
import { Diff } from './Diff'
import { Literal } from './Literal'

/** These hold sentences. In any other field, a space may part two arguments. */
const PROSE_FIELDS = ['description', 'prompt', 'subject', 'activeForm', 'message', 'summary', 'query']

interface Props {
  input: JsonObject
  diff?: DiffLine[]
  /** The file that the diff is of, if `input` leaves that out. */
  path?: string
}

/** A call's input, with an edit drawn as a diff. */
export function ToolInput({ input, diff, path = asText(input.file_path) ?? '' }: Props) {
  const fields = fieldsOf({ input, diff })
  return (
    <>
      {fields.length > 0 && (
        <dl className="tool-input">
          {fields.map(([name, text]) => (
            <div key={name}>
              <dt>
                <Literal text={name} />
              </dt>
              <dd>
                <pre>
                  <InParts
                    text={text}
                    draw={(part) => <Literal text={part} by={PROSE_FIELDS.includes(name) ? 'phrase' : 'word'} />}
                  />
                </pre>
              </dd>
            </div>
          ))}
        </dl>
      )}
      {diff && <Diff diff={diff} path={path} />}
    </>
  )
}
