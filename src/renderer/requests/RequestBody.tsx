import { ArrowDown } from 'lucide-react'
import { useEffect, useRef, useState, type ReactNode } from 'react'

const END_SLACK_PX = 4

/** What is to be approved. It says when there is more than fits, since a command can end far below blank lines. */
export function RequestBody({ children }: { children: ReactNode }) {
  const body = useRef<HTMLDivElement>(null)
  const [hasMore, setHasMore] = useState(false)
  const measure = () => {
    const { scrollHeight = 0, scrollTop = 0, clientHeight = 0 } = body.current ?? {}
    setHasMore(scrollHeight - scrollTop - clientHeight > END_SLACK_PX)
  }
  useEffect(() => {
    const observer = new ResizeObserver(measure)
    if (body.current) observer.observe(body.current)
    return () => observer.disconnect()
  }, [])

  return (
    <div className="request-frame">
      <div ref={body} className="request-body selectable" tabIndex={0} onScroll={measure}>
        {children}
      </div>
      {hasMore && (
        <span className="chip request-more">
          <ArrowDown size={11} aria-hidden /> More below
        </span>
      )}
    </div>
  )
}
