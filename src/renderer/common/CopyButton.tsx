import './margin-button.css'
import { Check, Copy } from 'lucide-react'
import { useEffect, useState } from 'react'
import { showError } from '../state/host'

const CONFIRM_MS = 1_500

/** `text` is a function, since what is copied can be far longer than what is drawn. */
export function CopyButton({ what, text }: { what: string; text: () => string | Promise<string> }) {
  const [isCopied, setCopied] = useState(false)
  useEffect(() => {
    const timer = isCopied ? setTimeout(() => setCopied(false), CONFIRM_MS) : undefined
    return () => clearTimeout(timer)
  }, [isCopied])
  const copy = async () => navigator.clipboard.writeText(await text())
  const label = isCopied ? 'Copied' : `Copy the ${what}`
  return (
    <button
      className="margin-button"
      aria-label={label}
      title={label}
      data-copied={isCopied || undefined}
      onClick={() => void copy().then(() => setCopied(true), showError)}
    >
      {isCopied ? <Check size={13} aria-hidden /> : <Copy size={13} aria-hidden />}
    </button>
  )
}
