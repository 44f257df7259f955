import './dialog.css'
import { useId, useLayoutEffect, useRef, type ReactNode } from 'react'

interface Props {
  title: string
  role?: 'alertdialog'
  className?: string
  onClose: () => void
  children: ReactNode
}

/** A modal dialog. The browser keeps the focus inside it, and gives it back afterwards. */
export function Dialog({ title, role, className = '', onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null)
  const titleId = useId()
  useLayoutEffect(() => {
    const element = dialog.current
    element?.showModal()
    return () => element?.close()
  }, [])

  return (
    <dialog
      ref={dialog}
      className={`dialog ${className}`}
      role={role}
      aria-labelledby={titleId}
      onCancel={onClose}
      // The second half of the double click that opened it lands on the backdrop, and would take the focus from its field.
      onMouseDown={(event) => event.target === event.currentTarget && event.detail > 1 && event.preventDefault()}
    >
      <h2 id={titleId}>{title}</h2>
      {children}
    </dialog>
  )
}
