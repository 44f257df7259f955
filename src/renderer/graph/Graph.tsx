import './graph.css'
import { curveBasis, line } from 'd3-shape'
import { Maximize, Minus, Plus } from 'lucide-react'
import { useLayoutEffect, useMemo, useRef, type KeyboardEvent } from 'react'
import { longestOpenChain } from '../../core/tasks/dependencies'
import { plural } from '../../core/text'
import { onKeys } from '../common/keys'
import { changeOverlay } from '../state/ui'
import { matches, type Placed, type ViewProps } from '../tasks/placed'
import { GraphNode } from './GraphNode'
import type { Layout, Point } from './layout'
import { along, nearest } from './moves'
import { useLayout } from './useLayout'
import { usePanZoom } from './usePanZoom'

const PAN_PX = 120
const EDGE_KINDS = ['plain', 'selected', 'chain', 'cycle'] as const

const curve = line<Point>(
  ({ x }) => x,
  ({ y }) => y,
).curve(curveBasis)

function Edges({
  layout,
  kindOf,
}: {
  layout: Layout
  kindOf: (from: string, to: string) => (typeof EDGE_KINDS)[number]
}) {
  const paths = useMemo(() => layout.edges.map((edge) => ({ ...edge, path: curve(edge.points) ?? '' })), [layout])
  return (
    <svg width={layout.width} height={layout.height} aria-hidden>
      {EDGE_KINDS.map((kind) => (
        <g key={kind} className="graph-edges" data-kind={kind}>
          <marker
            id={`arrow-${kind}`}
            viewBox="-8 -5 9 10"
            markerUnits="userSpaceOnUse"
            markerWidth={9}
            markerHeight={10}
            orient="auto"
          >
            <path d="M-7,-4 L0,0 L-7,4" />
          </marker>
          {paths.map(
            ({ from, to, path }) =>
              kindOf(from, to) === kind && <path key={`${from} ${to}`} d={path} markerEnd={`url(#arrow-${kind})`} />,
          )}
        </g>
      ))}
    </svg>
  )
}

export function Graph({ info, view, tasks, selected, onJump }: ViewProps & { tasks: Placed[] }) {
  const selectedId = selected?.standing.task.id ?? ''
  const byId = useMemo(() => new Map(tasks.map((placed) => [placed.standing.task.id, placed])), [tasks])
  const chain = useMemo(
    () => new Map(longestOpenChain(tasks.map(({ standing }) => standing.task)).map((id, index) => [id, index])),
    [tasks],
  )
  const { layout, isPart, impliedEdges } = useLayout(tasks, selectedId)
  const { frame, canvas, controls } = usePanZoom()
  const select = (id: string | undefined) =>
    id !== undefined && changeOverlay(info.id, { selectedKey: byId.get(id)?.key })

  const shown = useRef<{ layout: Layout; selectedId: string }>(undefined)
  const hasDetails = view.detailed.length > 0
  useLayoutEffect(() => {
    const [before, corner] = [shown.current?.layout.nodes.get(selectedId), layout.nodes.get(selectedId)]
    if (before && corner) controls.hold(before, corner)
    else controls.fit(layout)
    const isOnlyLaidOut = before && shown.current?.selectedId === selectedId && shown.current.layout !== layout
    if (corner && !isOnlyLaidOut) controls.reveal(corner)
    shown.current = { layout, selectedId }
  }, [controls, layout, selectedId, hasDetails])

  /** The other tasks that the last move along an edge could have led to. Up and down go through those first. */
  const forks = useRef<string[]>([])
  const onKeyDown = (event: KeyboardEvent) => {
    const all = [...layout.nodes.keys()]
    const sideways = (side: 'blockers' | 'blocked', step: 1 | -1) => () => {
      if (event.shiftKey) return controls.panBy(-step * PAN_PX, 0)
      const ends = along(layout, selectedId, side)
      const isLoose = layout.edges.every(({ from, to }) => from !== selectedId && to !== selectedId)
      if (ends.length > 0) forks.current = ends
      select(isLoose ? nearest(layout, selectedId, all, 'x', step) : nearest(layout, selectedId, ends, 'x'))
    }
    const upright = (step: 1 | -1) => () => {
      if (event.shiftKey) return controls.panBy(0, -step * PAN_PX)
      const fork = forks.current.includes(selectedId)
        ? forks.current[forks.current.indexOf(selectedId) + step]
        : undefined
      select(fork !== undefined && layout.nodes.has(fork) ? fork : nearest(layout, selectedId, all, 'y', step))
    }
    const wanted = tasks.filter((placed) => placed === selected || matches(placed, view))
    const inOrder = (index: number) => () => void select(wanted[index]?.standing.task.id)
    const position = selected ? wanted.indexOf(selected) : 0
    onKeys(event, {
      ArrowLeft: sideways('blockers', -1),
      ArrowRight: sideways('blocked', 1),
      ArrowUp: upright(-1),
      ArrowDown: upright(1),
      PageUp: inOrder(position - 1),
      PageDown: inOrder(position + 1),
      Home: inOrder(0),
      End: inOrder(wanted.length - 1),
      '+': () => controls.zoomBy(1),
      '=': () => controls.zoomBy(1),
      '-': () => controls.zoomBy(-1),
      0: () => controls.fit(layout, 0),
    })
  }

  const kindOf = (from: string, to: string) => {
    const standing = byId.get(to)?.standing
    if (standing?.cycle !== undefined && standing.cycle === byId.get(from)?.standing.cycle) return 'cycle'
    if (chain.has(from) && chain.get(to) === (chain.get(from) ?? 0) + 1) return 'chain'
    return from === selectedId || to === selectedId ? 'selected' : 'plain'
  }

  return (
    <div className="graph">
      <div
        ref={frame}
        className="graph-frame"
        role="listbox"
        aria-label="Dependency graph"
        aria-activedescendant={layout.nodes.has(selectedId) ? 'graph-selection' : undefined}
        tabIndex={0}
        data-takes-keys
        onKeyDown={onKeyDown}
        onWheel={({ ctrlKey, metaKey, deltaX, deltaY }) => ctrlKey || metaKey || controls.panBy(-deltaX, -deltaY)}
      >
        <div ref={canvas} className="graph-canvas">
          <Edges layout={layout} kindOf={kindOf} />
          {[...layout.nodes].map(([id, corner]) => {
            const placed = byId.get(id)
            return (
              placed && (
                <GraphNode
                  key={id}
                  id={id === selectedId ? 'graph-selection' : undefined}
                  {...{ info, placed, corner }}
                  isSelected={id === selectedId}
                  isInChain={chain.has(id)}
                  isDimmed={!matches(placed, view)}
                  onSelect={() => select(id)}
                  onJump={() => onJump(placed)}
                />
              )
            )
          })}
        </div>
      </div>
      <p className="graph-part muted">
        {isPart &&
          `The ${layout.nodes.size} nearest of ${plural(tasks.length, 'task')}. PageUp and PageDown go through all. `}
        {impliedEdges > 0 && `Not drawn: ${plural(impliedEdges, 'edge')} that others imply.`}
      </p>
      <div className="graph-zoom">
        <button
          className="overlay-close"
          aria-label="Zoom out"
          title="Zoom out (-)"
          onClick={() => controls.zoomBy(-1)}
        >
          <Minus size={14} />
        </button>
        <button className="overlay-close" aria-label="Zoom in" title="Zoom in (+)" onClick={() => controls.zoomBy(1)}>
          <Plus size={14} />
        </button>
        <button className="overlay-close" aria-label="Fit" title="Fit (0)" onClick={() => controls.fit(layout, 0)}>
          <Maximize size={14} />
        </button>
      </div>
    </div>
  )
}
