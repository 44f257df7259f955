import './tabs.css'
import './sidebar.css'
import { Settings } from 'lucide-react'
import { useShallow } from 'zustand/react/shallow'
import { tabStatusOf } from '../../core/agent/run-status'
import { withMarks } from '../../core/invisibles'
import type { HostState } from '../../core/protocol/state'
import { plural } from '../../core/text'
import { keyLabel, tooltipOf } from '../commands/bindings'
import { COMMANDS } from '../commands/commands'
import { agentsInNeed, agentsOf, lookupIn, useHostState } from '../state/host-state'
import { groupsOf, type Group } from './groups'
import { useHasReplied } from './news'
import { topRowOf } from './order'
import { Tab } from './Tab'
import { Branch } from './TabDetail'

function Summary() {
  const hasReplied = useHasReplied()
  const [needing = 0, failed, replied, working, all = 0] = useHostState(
    useShallow((state) => {
      const agents = agentsOf(state).map(({ info }) => info)
      const count = (status: string) => agents.filter((agent) => tabStatusOf(agent, lookupIn(state)) === status).length
      return [
        agentsInNeed(state).length,
        count('failed'),
        agents.filter(hasReplied).length,
        count('working'),
        agents.length,
      ]
    }),
  )
  const others = [failed && `${failed} failed`, replied && `${replied} replied`].filter(Boolean)
  if (needing + others.length === 0)
    return (
      <p className="sidebar-summary">
        {plural(all, 'agent')}
        {working ? ` · ${working} working` : ''}
      </p>
    )
  return (
    <button className="sidebar-summary" title={COMMANDS.needsYou.title} onClick={COMMANDS.needsYou.run}>
      <span className="truncate spacer">
        {needing > 0 && <strong>{plural(needing, 'needs you', 'need you')}</strong>}
        {others.map((text, index) => `${needing + index > 0 ? ' · ' : ''}${text}`)}
      </span>{' '}
      <kbd>{keyLabel(COMMANDS.needsYou)}</kbd>
    </button>
  )
}

/** A branch that all of a project's agents are on is named here, which leaves their own lines more room. */
function Heading({ id, group: { name, folder, machine }, branch }: { id: string; group: Group; branch?: string }) {
  return (
    <div id={id} className="project" title={withMarks(folder)} aria-hidden>
      <strong className="truncate">{withMarks(name) || 'Other'}</strong> {branch && <Branch name={branch} />}{' '}
      <span className="spacer" />
      {machine && <span className="truncate">on {machine}</span>}
    </div>
  )
}

/** A worker's branch is the run's own affair, and is not shown. */
function sharedBranchOf({ agents }: HostState, ids: string[]): string | undefined {
  const [branch, ...others] = new Set(
    ids.flatMap((id) => (agents[id]?.info.worker ? [] : [agents[id]?.info.session?.branch])),
  )
  return others.length === 0 ? branch : undefined
}

export function Sidebar() {
  // Only a tab that comes, goes or moves changes the groups.
  const order = useHostState(useShallow(topRowOf))
  const groups = groupsOf(agentsOf({ ...useHostState.getState(), order }).map(({ info }) => info))
  const branches = useHostState(useShallow((state) => groups.map(({ ids }) => sharedBranchOf(state, ids))))
  // In a terminal the keys have Shift in them, and there is room for only one.
  const isShort = !useHostState(() => keyLabel(COMMANDS.switcher)).includes('Shift')
  return (
    <header className="sidebar">
      <h1 className="visually-hidden">Taskdeck</h1>
      <Summary />
      <div className="sidebar-tabs" role="tablist" aria-label="Agents" aria-orientation="vertical">
        {groups.flatMap((group, place) => [
          <Heading
            key={`${group.machine} ${group.folder}`}
            id={`project-${place}`}
            group={group}
            branch={branches[place]}
          />,
          ...group.ids.map((id) => (
            <Tab
              key={id}
              agentId={id}
              index={order.indexOf(id)}
              groupId={`project-${place}`}
              hidesBranch={branches[place] !== undefined}
            />
          )),
        ])}
      </div>
      <div className="sidebar-foot">
        <button title={tooltipOf(COMMANDS.newAgent)} onClick={COMMANDS.newAgent.run}>
          New agent <kbd aria-hidden>{keyLabel(COMMANDS.newAgent)}</kbd>
        </button>
        <span className="spacer" />
        <button title={tooltipOf(COMMANDS.switcher)} onClick={COMMANDS.switcher.run}>
          Find {isShort && <kbd>{keyLabel(COMMANDS.switcher)}</kbd>}
        </button>
        <button aria-label="Settings" title={tooltipOf(COMMANDS.settings)} onClick={COMMANDS.settings.run}>
          <Settings size={14} />
        </button>
      </div>
    </header>
  )
}
