import './remark.css'
import { Pencil, Trash2 } from 'lucide-react'
import { useEffect, useLayoutEffect, useRef, type KeyboardEvent } from 'react'
import { clip, plural } from '../../core/text'
import { bindingLabel } from '../common/key-labels'
import { onKeys } from '../common/keys'
import { Literal } from '../common/Literal'
import { focusDiff, type DiffActions } from './actions'
import { RowButton } from './Cell'
import { placeOf, saveDraft } from './comments'
import { Path } from './FileHeader'
import type { RemarkItem } from './rows'
import { dropDraft, setDraftText, useChangesUi } from './state'

const MAX_QUOTED_LINES = 8
const MAX_QUOTED_LENGTH = 300

interface Props {
  agentId: string
  item: RemarkItem
  actions: DiffActions
}

/** What a comment is about, where its lines are not beside it. */
function Quote({ item: { remark, fileKey, isAdrift } }: Pick<Props, 'item'>) {
  const { quoted, path } = remark
  const lines = quoted.slice(0, MAX_QUOTED_LINES).map((line) => clip(line, MAX_QUOTED_LENGTH))
  return (
    <>
      <p className="remark-place">
        {fileKey === undefined && <Path path={path} />} <span>On {placeOf(remark)}</span>{' '}
        {isAdrift && <span data-tone="attention">No longer in this diff</span>}
      </p>
      {lines.length > 0 && (
        <pre className="selectable">
          <Literal text={lines.join('\n')} by="phrase" />
          {quoted.length > lines.length && `\n… and ${plural(quoted.length - lines.length, 'more line')}`}
        </pre>
      )}
    </>
  )
}

function Editor({ agentId, item, actions }: Props) {
  const { remark } = item
  const { id } = remark
  const text = useChangesUi(({ texts }) => texts[id] ?? '')
  const isCalled = useChangesUi(({ focusedDraftId }) => focusedDraftId === id)
  const field = useRef<HTMLTextAreaElement>(null)
  useEffect(() => {
    if (!isCalled) return
    field.current?.focus({ preventScroll: true })
    field.current?.setSelectionRange(field.current.textLength, field.current.textLength)
    useChangesUi.setState({ focusedDraftId: undefined })
  }, [isCalled])
  // A second Enter comes back to the field while its comment is being saved, and then the field goes.
  useLayoutEffect(() => {
    const element = field.current
    return () => void (element === document.activeElement && focusDiff())
  }, [])

  function discard(): void {
    if (remark.text === undefined) actions.leave(item)
    focusDiff()
    dropDraft(agentId, id)
  }
  function save(): void {
    if (!text.trim()) return actions.remove(item)
    focusDiff()
    void saveDraft(agentId, remark)
  }
  const onKeyDown = (event: KeyboardEvent) =>
    onKeys(event, {
      Enter: () => !event.shiftKey && save(),
      // Esc leaves the field, and throws away nothing that was typed.
      Escape: () => (text.trim() === (remark.text ?? '') ? discard() : focusDiff()),
    })

  return (
    <>
      <textarea
        ref={field}
        aria-label={`Comment on ${placeOf(remark)}`}
        placeholder={`Comment on ${placeOf(remark)}`}
        value={text}
        onChange={({ target }) => setDraftText(id, target.value)}
        onFocus={() => actions.moveTo(item)}
        onKeyDown={onKeyDown}
      />
      <p className="remark-buttons">
        <span className="remark-unsaved" data-tone="attention">
          Not saved yet
        </span>
        <button onClick={({ detail }) => detail < 2 && discard()}>Discard</button>
        <button className="link" onClick={save}>
          Save <kbd aria-hidden>{bindingLabel('Enter')}</kbd>
        </button>
      </p>
    </>
  )
}

export function RemarkBox(props: Props) {
  const { item, actions } = props
  const { remark, lines } = item
  return (
    <div className="remark">
      {!lines && <Quote item={item} />}
      {remark.isDraft ? (
        <Editor {...props} />
      ) : (
        <div className="remark-saved">
          <p className="prose selectable" onDoubleClick={() => actions.comment(item)}>
            {remark.text}
          </p>
          {lines && lines.length > 1 && <span className="muted">{placeOf(remark)}</span>}
          <RowButton
            className="file-tool"
            aria-label="Edit the comment"
            title={`Edit (${bindingLabel('Enter')})`}
            onClick={() => actions.comment(item)}
          >
            <Pencil size={13} aria-hidden />
          </RowButton>
          <RowButton
            className="file-tool"
            aria-label="Delete the comment"
            title={`Delete (${bindingLabel('Delete')})`}
            onClick={() => actions.remove(item)}
          >
            <Trash2 size={13} aria-hidden />
          </RowButton>
        </div>
      )}
    </div>
  )
}
