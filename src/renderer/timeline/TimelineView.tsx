import './timeline.css'
import { useState, type KeyboardEvent } from 'react'
import { selfName } from '../../core/agent/viewpoint'
import { titleOf } from '../../core/tasks/model'
import { timelineOf, type Bar, type Timeline } from '../../core/tasks/timeline'
import { formatDuration, plural } from '../../core/text'
import { onKeys, reveal } from '../common/keys'
import { Spoken } from '../common/Spoken'
import { StateIcon } from '../common/StateIcon'
import { timeFormat } from '../common/time-format'
import { dollars } from '../runs/summary'
import { shownState, shownText } from '../runs/task-state'
import { changeOverlay } from '../state/ui'
import { matches, taskKey, type Placed, type ViewProps } from '../tasks/placed'
import { useNow } from '../tasks/TaskTime'
import { OwnerBadge, ownerStyle } from '../team/OwnerBadge'

const clock = timeFormat({ timeStyle: 'medium' })
const dayAndClock = timeFormat({ dateStyle: 'medium', timeStyle: 'short' })

const percent = (share: number) => `${share * 100}%`
const keyOf = ({ list, standing }: Bar) => taskKey(list, standing.task)
const lengthOf = ({ spans }: Bar) => formatDuration(spans.reduce((sum, { from, to }) => sum + to - from, 0))

function Axis({ timeline: { from, to, untimed, omitted } }: { timeline: Timeline }) {
  const format = new Date(from).toDateString() === new Date().toDateString() ? clock : dayAndClock
  const notes = [
    `${formatDuration(to - from)} in all`,
    untimed > 0 && `${plural(untimed, 'task')} with no known time`,
    omitted > 0 && `${plural(omitted, 'older task')} not drawn`,
  ]
  return (
    <p className="timeline-axis muted">
      <time>{format(from)}</time>
      <span className="truncate">{notes.filter(Boolean).join(' · ')}</span>
      <time>{format(to)}</time>
    </p>
  )
}

export function TimelineView({ info, view, tasks, selected, onJump }: ViewProps & { tasks: Placed[] }) {
  const now = useNow(tasks.some(({ standing }) => standing.task.runningSince !== undefined))
  const lists = [...new Set(tasks.map(({ list }) => list))]
  const timeline = timelineOf(lists, info.team?.members.map(({ name }) => name) ?? [], selfName(info) ?? info.name, now)
  const { lanes, place, cuts } = timeline
  const byKey = new Map(tasks.map((placed) => [placed.key, placed]))

  // A task that was handed over has a bar in more than one lane.
  const [lane, setLane] = useState<string>()
  const rows = lanes.flatMap((some) => some.rows)
  const own = rows.flat().filter((bar) => keyOf(bar) === selected?.key)
  const current = own.find(({ name }) => name === lane) ?? own.at(-1)
  const select = (bar: Bar | undefined) => {
    if (!bar) return
    setLane(bar.name)
    changeOverlay(info.id, { selectedKey: keyOf(bar) })
  }

  const onKeyDown = (event: KeyboardEvent) => {
    const row = rows.find((bars) => current && bars.includes(current))
    const move = (to: (bars: Bar[], bar: Bar) => Bar | undefined) => () =>
      select(row && current ? to(row, current) : rows[0]?.[0])
    const beside = (step: number) => move((bars, bar) => bars[bars.indexOf(bar) + step])
    const across = (step: number) =>
      move(
        (bars, { from }) =>
          rows[rows.indexOf(bars) + step]?.toSorted((a, b) => Math.abs(a.from - from) - Math.abs(b.from - from))[0],
      )
    onKeys(event, { ArrowLeft: beside(-1), ArrowRight: beside(1), ArrowUp: across(-1), ArrowDown: across(1) })
  }

  const drawBar = (bar: Bar) => {
    const placed = byKey.get(keyOf(bar)) as Placed
    const { task } = bar.standing
    const { inRun } = placed
    const cost = inRun?.costUsd !== undefined && dollars(inRun.costUsd)
    const [left, width] = [place(bar.from), place(bar.to) - place(bar.from)]
    const label = [titleOf(task), bar.name, shownText(placed), lengthOf(bar), cost].filter(Boolean).join(', ')
    const within = (time: number) => (width > 0 ? (place(time) - left) / width : 0)
    return (
      <div
        key={placed.key}
        ref={bar === current ? reveal : undefined}
        id={bar === current ? 'timeline-selection' : undefined}
        className="timeline-bar"
        role="option"
        aria-selected={bar === current}
        title={label}
        data-state={shownState(placed)}
        data-run={inRun && true}
        data-dimmed={!matches({ ...placed, owner: bar.name }, view) || undefined}
        style={{ left: percent(left), width: percent(width), ...ownerStyle(bar.name, info.team) }}
        onClick={() => select(bar)}
      >
        {bar.spans.map(({ from, to }, index) => (
          <i key={index} style={{ left: percent(within(from)), right: percent(width > 0 ? 1 - within(to) : 0) }} />
        ))}
        {inRun && <StateIcon state={inRun.state} />}
        <span className="task-title truncate" onClick={() => onJump(placed)}>
          {titleOf(task)}
        </span>
        <Spoken text={bar.name} />
        {inRun ? (
          <span className="timeline-state">{[shownText(placed), cost].filter(Boolean).join(' · ')}</span>
        ) : (
          <Spoken text={shownText(placed)} />
        )}
        <time aria-hidden={bar.standing.state === 'active'}>{lengthOf(bar)}</time>
      </div>
    )
  }

  if (rows.length === 0) {
    const why =
      timeline.untimed > 0
        ? 'No task has a known time: the work was neither seen nor logged.'
        : 'No task has been begun yet.'
    return <p className="overlay-empty muted">{why}</p>
  }
  return (
    <div className="timeline">
      <Axis timeline={timeline} />
      <div
        className="timeline-lanes"
        role="listbox"
        aria-label="Timeline"
        aria-activedescendant={current && 'timeline-selection'}
        tabIndex={0}
        data-takes-keys
        onKeyDown={onKeyDown}
      >
        {lanes.map(({ name, rows: bars }) => (
          <div key={name} className="timeline-lane" role="group" aria-label={name}>
            <div aria-hidden>
              <OwnerBadge name={name} team={info.team} />
            </div>
            <div className="timeline-track">
              {cuts.map(({ from, to }) => (
                <span
                  key={from}
                  className="timeline-cut"
                  title={`Nothing ran for ${formatDuration(to - from)}`}
                  style={{ left: percent(place(from)), width: percent(place(to) - place(from)) }}
                />
              ))}
              {bars.map((row, index) => (
                <div key={index}>{row.map(drawBar)}</div>
              ))}
            </div>
          </div>
        ))}
      </div>
    </div>
  )
}
