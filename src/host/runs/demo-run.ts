// The demo's lead, whose list is run as any other is once it has been planned.
import { warning } from '../../core/formats/claude/read-notices'
import { messageOf } from '../../core/text'
import { RunStage } from '../sources/demo/run-stage'
import { RUN_STORY } from '../sources/demo/run-story'
import type { Environment } from '../system/environment'
import { newTab } from '../tabs/new-tabs'
import type { Tab } from '../tabs/tab'
import type { Runs } from './runs'
import { startRun } from './starting'

/** Resolves once the lead has taken its first message. */
export function startDemoRun(runs: Runs, env: Environment): Promise<void> {
  const { tabs } = runs
  const { name, folder, prompt, options } = RUN_STORY
  const stage = new RunStage(env)
  const { claudeFolder, listName, project } = stage
  let starting: Promise<unknown> | undefined

  function startOnce(): void {
    starting ??= startRun(lead, { options }, runs, env).catch((error: unknown) => {
      lead.source.fold.take(warning(`The demo cannot run this list. ${messageOf(error)}`), Date.now())
      tabs.touch(lead.id)
    })
  }

  /** The workers go with their lead, and so do the logs of those that were cleared away. */
  async function cleanUp(): Promise<void> {
    // A run that was still starting when its lead was closed has not been forgotten.
    await starting
    await Promise.all([runs.forget(lead), lead.run?.close()])
    const isOnStage = (tab: Tab) => tab !== lead && tab.source.claude?.session.owner.claudeFolder === claudeFolder
    await Promise.allSettled(tabs.all.filter(isOnStage).map((tab) => tabs.close(tab)))
    await stage.remove()
  }

  const fresh = newTab('conversation', { folder, taskTools: 'tasks', askForList: true, listName }, {})
  const demo = { replay: stage.lead(startOnce), project, run: stage, cleanUp }
  const lead = tabs.open({ ...fresh, name, claudeFolder }, undefined, demo)
  return lead.need('controls').send({ text: prompt })
}
