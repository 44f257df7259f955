// A tab's name is also what tasks are assigned to, so no two tabs answer to the same one.
import { TASKS_SOURCE } from '../../core/tasks/model'
import type { Tab } from './tab'

const MAX_FORMER_NAMES = 20

/** Whether a task on the tab's list has this owner in its file. */
export function hasOwnerOnList({ source }: Tab, name: string): boolean {
  return source.fold.lists.some(
    (list) => list.current && list.source === TASKS_SOURCE && list.tasks.some(({ owner }) => owner === name),
  )
}

/** A tab holds on to a former name for as long as a task bears it. */
const holds = (tab: Tab, name: string) =>
  tab.name === name || (tab.formerNames.includes(name) && hasOwnerOnList(tab, name))

/** `wanted`, with a number after it if one of `tabs` holds that name, or if it `isTaken` otherwise. */
export function freeName(tabs: Tab[], wanted: string, isTaken?: (name: string) => boolean): string {
  let name = wanted
  for (let count = 2; tabs.some((tab) => holds(tab, name)) || isTaken?.(name); count++) name = `${wanted} (${count})`
  return name
}

/** Gives a tab the name, or the nearest that is free. Returns the other tabs that no longer answer to it. */
export function giveName(tab: Tab, wanted: string, all: Tab[]): Tab[] {
  const others = all.filter((other) => other !== tab)
  const name = (tab.name = freeName(others, wanted))
  const changed = others.filter(({ formerNames }) => formerNames.includes(name))
  for (const some of [tab, ...changed]) some.formerNames = some.formerNames.filter((former) => former !== name)
  return changed
}

/** Like `giveName`, for a tab that keeps what was assigned to it so far. */
export function rename(tab: Tab, wanted: string, all: Tab[]): Tab[] {
  const { names, source } = tab
  tab.isNamed = true
  // A member's own tab owns nothing under the tab's name.
  if (source.claude && !source.claude.session.owner.memberId)
    tab.formerNames = names.filter((name, age) => age < MAX_FORMER_NAMES || hasOwnerOnList(tab, name))
  return giveName(tab, wanted, all)
}
