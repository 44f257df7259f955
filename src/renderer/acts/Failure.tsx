import { withoutEscapeCodes } from '../../core/text'
import { FormError } from '../common/fields'

/** A refusal's first line is its reason. Any more is what git or a hook printed. */
export function Failure({ text }: { text: string }) {
  const [reason, ...printed] = withoutEscapeCodes(text)
    .trim()
    .split(/\r\n?|\n/)
  return (
    <>
      <FormError text={reason} />
      {printed.length > 0 && (
        <pre className="act-output selectable" role="group" aria-label="Output" tabIndex={0}>
          {printed.join('\n').replace(/^\n+/, '')}
        </pre>
      )}
    </>
  )
}
