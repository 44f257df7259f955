// How a window stands with each host that it shows.

/** Stands for this machine where the others go by the name that ssh takes. */
export const THIS_MACHINE = ''

export type Reach =
  | { state: 'connected' }
  /** `why` is what broke the link, or what the last try ran into. It is absent during the first. */
  | { state: 'connecting'; why?: string; isInstalling?: boolean }
  /** No further try is made until the person asks for one. */
  | { state: 'given-up'; why: string }
  | { state: 'other-version'; why: string; isRestarting?: boolean }

export interface MachineInfo {
  reach: Reach
  homeFolder: string
  recentFolders: string[]
  /** By how many milliseconds its clock is ahead of ours. */
  clockLead: number
}

export interface SshQuestion {
  id: string
  machine: string
  text: string
  kind: 'secret' | 'yes-no' | 'notice'
}

export interface Links {
  machines: Record<string, MachineInfo>
  sshQuestions: SshQuestion[]
}
