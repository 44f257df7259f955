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
    <dialog ref={dialog} className={`dialog ${className}`} role={role} aria-labelledby={titleId} onCancel={onClose}>
      <h2 id={titleId}>{title}</h2>
      {children}
    </dialog>
  )
}
