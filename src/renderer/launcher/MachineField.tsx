import { useEffect, useState } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { messageOf } from '../../core/text'
import { TextField } from '../common/fields'
import { ask } from '../state/host'
import { useHostState, useMachine } from '../state/host-state'

interface Props {
  machine: string
  /** The form shows a refusal, which is newer than any failure to connect, and may well be the same. */
  isRefused: boolean
  onChange: (machine: string) => void
}

/** Connects once the name is complete, so that the rest of the form can tell of that machine. */
export function MachineField({ machine, isRefused, onChange }: Props) {
  const [configured, setConfigured] = useState<string[]>([])
  const [failure, setFailure] = useState<{ machine: string; why: string }>()
  const linked = useHostState(useShallow(({ machines = {} }) => Object.keys(machines).filter(Boolean)))
  const reach = useMachine(machine)?.reach
  useEffect(() => void ask({ type: 'list-machines' }).then(setConfigured, () => {}), [])

  const connect = () => {
    if (!machine || reach || failure?.machine === machine) return
    ask({ type: 'connect', machine }).catch((error) => setFailure({ machine, why: messageOf(error) }))
  }
  const why = !isRefused && failure?.machine === machine && reach?.state !== 'connected' && failure.why
  const progress =
    machine && reach?.state === 'connecting' && (reach.isInstalling ? 'Copying Taskdeck there…' : 'Connecting…')
  return (
    <>
      <TextField
        label="Host"
        placeholder="This machine. Or any name that ssh takes"
        suggestions={[...new Set([...linked, ...configured])]}
        spellCheck={false}
        value={machine}
        onChange={(typed) => onChange(typed.trim())}
        onFinish={connect}
      />
      {(progress || why) && (
        <p className={`machine-state selectable ${progress ? 'muted' : 'danger'}`} role="status">
          {progress || why}
        </p>
      )}
    </>
  )
}
