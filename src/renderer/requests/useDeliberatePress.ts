import { useEffect, useRef, useState, type HTMLAttributes, type SyntheticEvent } from 'react'
import { focusPrompt } from '../common/focus'
import { isChord, latinKeyOf } from '../common/key-press'

/** As long as systems allow between the two clicks of a double click. */
const SETTLE_MS = 500
const MOVES = /^(Escape|Tab|Arrow.+|Page.+|F\d+)$/

function swallow(event: SyntheticEvent): void {
  event.preventDefault()
  event.stopPropagation()
}

/**
 * Lets a click or a key through only if its press began after `shown` had been on screen for a moment.
 * Any other press was meant for whatever was there before. The handlers go on the element that holds the controls.
 */
export function useDeliberatePress(shown: unknown): { isReady: boolean; guards: HTMLAttributes<HTMLElement> } {
  const [settled, setSettled] = useState<unknown>()
  const isReady = settled === shown
  const beganEarly = useRef(false)
  useEffect(() => {
    const timer = setTimeout(() => setSettled(shown), SETTLE_MS)
    return () => clearTimeout(timer)
  }, [shown])

  const guards: HTMLAttributes<HTMLElement> = {
    onPointerDownCapture: () => (beganEarly.current = !isReady),
    // An early click must not move the focus to the request.
    onMouseDownCapture: (event) => beganEarly.current && event.preventDefault(),
    onClickCapture: (event) => {
      const isRepeat = event.detail > 1 && (event.target as Element).closest('button:not([aria-pressed])')
      if (!isReady || beganEarly.current || isRepeat) swallow(event)
      beganEarly.current = false
    },
    onKeyDownCapture: (event) => {
      const { repeat, target, nativeEvent } = event
      const key = latinKeyOf(nativeEvent)
      const isTyping = target instanceof HTMLInputElement && key !== 'Enter'
      const isShortcut = isChord(nativeEvent) && key !== 'Enter' && key !== ' '
      if (MOVES.test(key) || isShortcut) return
      // No letter answers a request, so the person means to type in the prompt. Go there, or their next space would approve.
      if (/^[^\d\s]$/u.test(key) && (target as Element).matches('button, .request-body')) return focusPrompt()
      // A key that is still held from one answer must not give the next.
      beganEarly.current = !isReady || (repeat && !isTyping)
      if (beganEarly.current) swallow(event)
    },
  }
  return { isReady, guards }
}
