import { UnfoldVertical } from 'lucide-react'
import { memo } from 'react'
import { plural } from '../../core/text'
import { Literal } from '../common/Literal'
import { bindingLabel } from '../common/key-labels'
import type { DiffActions } from './actions'
import { Cell, RowButton } from './Cell'
import { FileHeader } from './FileHeader'
import { Images } from './Images'
import { LineCell } from './LineCell'
import { RemarkBox } from './RemarkBox'
import type { Item, Row } from './rows'

const OFFERS = {
  unfold: 'Show it',
  whole: 'Show all its changes',
  'since-mark': 'Show only what is new',
  'read-again': 'Try again',
  undone: 'Show what was undone',
}

interface Props {
  agentId: string
  scope: string
  row: Row
  actions: DiffActions
  canUndo: boolean
  /** Set if the cursor is in this row. */
  cursorKey?: string
  isFirstTinted?: boolean
  isSecondTinted?: boolean
}

type ContentProps = Omit<Props, 'row'> & { item: Exclude<Item, { kind: 'line' }> }

function Content({ agentId, scope, item, actions, canUndo }: ContentProps) {
  switch (item.kind) {
    case 'header':
      return <FileHeader item={item} scope={scope} actions={actions} canUndo={canUndo} />
    case 'images':
      return <Images agentId={agentId} scope={scope} file={item.shown.file} />
    case 'unread':
      return <span className="muted">Reading…</span>
    case 'remark':
      return <RemarkBox agentId={agentId} item={item} actions={actions} />
    case 'note':
      return (
        <p className="selectable" data-tone={item.tone}>
          <Literal text={item.text} by="phrase" />{' '}
          {item.offer && (
            <RowButton className="link" onClick={() => actions.takeOffer(item)}>
              {OFFERS[item.offer]}
            </RowButton>
          )}
        </p>
      )
    case 'gap':
      return (
        <>
          <RowButton
            className="gap-more"
            title={`Show more (${bindingLabel('Enter')})`}
            repeats
            onClick={() => actions.openGap(item, false)}
          >
            <UnfoldVertical size={14} aria-hidden />
            {item.count === undefined ? 'The rest of the file' : plural(item.count, 'unchanged line')}
          </RowButton>
          <RowButton
            className="link"
            title={`Show all (${bindingLabel('Shift+Enter')})`}
            onClick={() => actions.openGap(item, true)}
          >
            Show all
          </RowButton>
        </>
      )
  }
}

export const DiffRow = memo(function DiffRow({ row, cursorKey, isFirstTinted, isSecondTinted, ...props }: Props) {
  const { actions } = props
  if (row.kind === 'line')
    return <LineCell line={row} actions={actions} isCursor={cursorKey !== undefined} isTinted={isFirstTinted} />
  if (row.kind !== 'pair')
    return (
      <Cell item={row} actions={actions} isCursor={cursorKey !== undefined}>
        <Content {...props} item={row} />
      </Cell>
    )
  const { left, right } = row
  const isOn = (side: typeof left) => side !== undefined && side.key === cursorKey
  const blank = <div className="diff-blank" role="gridcell" />
  return (
    <>
      {left ? (
        <LineCell
          line={left}
          side="old"
          actions={actions}
          isCursor={isOn(left) && left !== right}
          isTinted={isFirstTinted}
        />
      ) : (
        blank
      )}
      {right ? (
        <LineCell line={right} side="new" actions={actions} isCursor={isOn(right)} isTinted={isSecondTinted} />
      ) : (
        blank
      )}
    </>
  )
})
