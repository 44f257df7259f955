import { select } from 'd3-selection'
import { zoom, zoomIdentity, zoomTransform, type D3ZoomEvent } from 'd3-zoom'
import { useLayoutEffect, useMemo, useRef } from 'react'
import { NODE, type Layout, type Point } from './layout'

const SCALES: [number, number] = [0.01, 2]
/** A graph opens no smaller than this, even if it then does not fit. */
const READABLE_SCALE = 0.8
const ZOOM_STEP = 1.25
const EDGE_PX = 24

/** How far to move so that `start` to `end` lies within `size`. */
const shiftInto = (start: number, end: number, size: number) =>
  start < 0 ? EDGE_PX - start : end > size ? size - EDGE_PX - end : 0

/** Drag or scroll pans `canvas` within `frame`; Ctrl and scroll, or a pinch, zooms. */
export function usePanZoom() {
  const frame = useRef<HTMLDivElement>(null)
  const canvas = useRef<HTMLDivElement>(null)

  const controls = useMemo(() => {
    const behaviour = zoom<HTMLDivElement, unknown>()
      .scaleExtent(SCALES)
      .clickDistance(4)
      .filter((event: MouseEvent) =>
        event.type === 'wheel' ? event.ctrlKey || event.metaKey : event.button === 0 || event.type === 'touchstart',
      )
      .wheelDelta(({ deltaY }: WheelEvent) => -Math.max(-30, Math.min(30, deltaY)) / 100)
      .on('zoom', ({ transform: { x, y, k } }: D3ZoomEvent<HTMLDivElement, unknown>) => {
        canvas.current?.style.setProperty('transform', `translate(${x}px, ${y}px) scale(${k})`)
      })
    const element = () => frame.current as HTMLDivElement
    const panBy = (x: number, y: number) => {
      const { k } = zoomTransform(element())
      behaviour.translateBy(select(element()), x / k, y / k)
    }
    return {
      attach: () => void select(element()).call(behaviour).on('dblclick.zoom', null),
      panBy,
      zoomBy: (steps: number) => behaviour.scaleBy(select(element()), ZOOM_STEP ** steps),
      fit({ width, height }: Layout, minScale = READABLE_SCALE): void {
        const { clientWidth, clientHeight } = element()
        const k = Math.max(minScale, Math.min(1, clientWidth / width, clientHeight / height))
        const [x, y] = [Math.max(0, (clientWidth - width * k) / 2), Math.max(0, (clientHeight - height * k) / 2)]
        behaviour.transform(select(element()), zoomIdentity.translate(Math.round(x), Math.round(y)).scale(k))
      },
      /** Keeps a task where it is on screen while the graph is laid out anew around it. */
      hold(before: Point, after: Point): void {
        behaviour.translateBy(select(element()), before.x - after.x, before.y - after.y)
      },
      reveal(corner: Point): void {
        const transform = zoomTransform(element())
        const [left, top] = transform.apply([corner.x, corner.y])
        const [right, bottom] = transform.apply([corner.x + NODE.width, corner.y + NODE.height])
        panBy(shiftInto(left, right, element().clientWidth), shiftInto(top, bottom, element().clientHeight))
      },
    }
  }, [])

  useLayoutEffect(() => controls.attach(), [controls])
  return { frame, canvas, controls }
}
