import { ChevronRight, MessageSquarePlus, Redo2, Square, SquareArrowOutUpRight, SquareCheck, Undo2 } from 'lucide-react'
import { undoIdIn } from '../../core/changes/scopes'
import { withMarks } from '../../core/invisibles'
import { Counts } from '../common/Counts'
import { Literal } from '../common/Literal'
import type { DiffActions } from './actions'
import { RowButton } from './Cell'
import { statusOf } from './facts'
import type { FileItem } from './rows'

/** A path that does not fit loses its start, since its end says more. */
export function Path({ path }: { path: string }) {
  return (
    <span className="changes-path truncate" title={withMarks(path)}>
      <span dir="ltr">
        <Literal text={path} />
      </span>
    </span>
  )
}

interface Props {
  item: FileItem
  scope: string
  actions: DiffActions
  canUndo: boolean
}

export function FileHeader({ item, scope, actions, canUndo }: Props) {
  const { shown } = item
  const { path, from, kind, added, removed, mark, after, isFromCalls } = shown.file
  const isUndone = undoIdIn(scope) !== undefined
  const tool = (name: string, key: string, Icon: typeof Undo2, onClick: () => void) => (
    <RowButton className="file-tool" aria-label={name} title={`${name} (${key})`} onClick={onClick}>
      <Icon size={14} aria-hidden />
    </RowButton>
  )
  const Check = mark === 'reviewed' ? SquareCheck : Square
  return (
    <>
      <RowButton className="file-name" aria-expanded={!shown.isFolded} onClick={() => actions.fold(shown)}>
        <ChevronRight size={14} aria-hidden />
        {from !== undefined && (
          <>
            <Path path={from} /> <span className="muted">→</span>{' '}
          </>
        )}
        <Path path={path} />
      </RowButton>
      <span className="file-tools">
        {tool('Comment on the file', 'M', MessageSquarePlus, () => actions.comment(item))}
        {(after ?? isFromCalls) && tool('Open in the editor', 'O', SquareArrowOutUpRight, () => actions.openFile(item))}
        {canUndo &&
          !isFromCalls &&
          tool(isUndone ? 'Bring back the file' : 'Undo the file', 'U', isUndone ? Redo2 : Undo2, () =>
            actions.undoFile(shown),
          )}
      </span>
      <span className="muted">{statusOf(shown.file)}</span>{' '}
      {kind === 'text' && added + removed > 0 && <Counts added={added} removed={removed} />}
      <RowButton
        className="file-tool"
        role="checkbox"
        aria-label="Reviewed"
        aria-checked={mark === 'reviewed'}
        title="Reviewed (V)"
        onClick={() => actions.mark([shown])}
      >
        <Check size={14} aria-hidden />
      </RowButton>
    </>
  )
}
