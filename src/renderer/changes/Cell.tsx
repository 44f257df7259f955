import type { ComponentProps, MouseEvent } from 'react'
import { focusDiff, type DiffActions } from './actions'
import type { Item } from './rows'

interface Props extends ComponentProps<'div'> {
  item: Item
  actions: DiffActions
  isCursor: boolean
}

/** A place for the cursor. A click puts it there, and with Shift selects the lines up to there. */
export function Cell({ item, actions, isCursor, ...props }: Props) {
  const onMouseDown = (event: MouseEvent) => {
    if (event.button !== 0 || (event.target as Element).closest('button')) return
    if (!event.shiftKey || item.kind !== 'line') return actions.pointAt(item)
    // The browser would select the text as well.
    event.preventDefault()
    focusDiff()
    actions.extendTo(item)
  }
  return <div role="gridcell" id={isCursor ? 'changes-cursor' : undefined} onMouseDown={onMouseDown} {...props} />
}

interface ButtonProps extends ComponentProps<'button'> {
  onClick: () => void
  /** Each of several quick clicks counts. Otherwise a double click would also hit whatever moved under the pointer. */
  repeats?: boolean
}

/** Each of these has a key too, so it is no Tab stop. It leaves the focus in the diff, since its row may go. */
export function RowButton({ onClick, repeats, ...props }: ButtonProps) {
  const act = ({ detail }: MouseEvent) => {
    if (detail > 1 && !repeats) return
    focusDiff()
    onClick()
  }
  return <button tabIndex={-1} onMouseDown={(event) => event.preventDefault()} onClick={act} {...props} />
}
