import './machines.css'
import { Unplug } from 'lucide-react'
import { useShallow } from 'zustand/react/shallow'
import { THIS_MACHINE, type Reach } from '../../core/protocol/links'
import { Literal } from '../common/Literal'
import { shortTime } from '../common/short-time'
import { tell } from '../state/host'
import { agentsOf, useHostState, useMachine } from '../state/host-state'
import { connect, forget } from './actions'

function headline(machine: string, reach: Exclude<Reach, { state: 'connected' }>): string {
  const who = machine || 'the host'
  if (reach.state === 'given-up') return `Not connected to ${who}.`
  if (reach.state === 'connecting')
    return reach.isInstalling ? `Copying Taskdeck to ${who}…` : `Reconnecting to ${who}…`
  if (reach.isRestarting) return `Waiting until the agents${machine && ` on ${machine}`} are idle, to restart the host…`
  return `The agents${machine && ` on ${machine}`} run on, but cannot be shown.`
}

/** Says why a host is out of reach, and what can be done. `lastHeardAt` is set over what it last told. */
export function LinkBar({ machine, lastHeardAt }: { machine: string; lastHeardAt?: number }) {
  const reach = useMachine(machine)?.reach
  if (!reach || reach.state === 'connected') return null
  return (
    <div className="link-bar" role="status">
      <Unplug size={14} aria-hidden />
      <p className="spacer selectable">
        <strong>{headline(machine, reach)}</strong>{' '}
        {lastHeardAt !== undefined && `You see what was last heard (${shortTime(lastHeardAt)}). `}
        <span className="muted">
          <Literal text={reach.why ?? ''} by="phrase" />
        </span>
      </p>
      {reach.state !== 'other-version' ? (
        <button className="button" onClick={() => connect(machine)}>
          Connect now
        </button>
      ) : (
        !reach.isRestarting && (
          <button className="button" onClick={() => void tell({ type: 'restart-host', machine })}>
            Restart the host once its agents are idle
          </button>
        )
      )}
      {machine !== THIS_MACHINE && (
        <button className="link" onClick={() => forget(machine)}>
          Forget
        </button>
      )}
    </div>
  )
}

/** The bars of the hosts that are out of reach and have no tab to say so in. */
export function TablessLinkBars() {
  const names = useHostState(
    useShallow((state) => {
      const withTabs = new Set(agentsOf(state).map(({ info }) => info.machine ?? THIS_MACHINE))
      const troubled = Object.entries(state.machines ?? {}).filter(([, { reach }]) => 'why' in reach)
      return troubled.flatMap(([name]) => (withTabs.has(name) ? [] : name))
    }),
  )
  return names.map((name) => <LinkBar key={name} machine={name} />)
}
