// Requests that start and steer a run.
import { defined } from '../../../core/json'
import { startRun } from '../../runs/starting'
import { previewRun } from '../../runs/survey'
import { tabToResume, type Handlers } from './handler'

export const RUN_HANDLERS = {
  'preview-run': ({ agentId, listId }, { host, tabs, client }) =>
    previewRun(tabs.get(agentId), listId, host.runs, client.env),
  'start-run'({ agentId, ...wanted }, caller) {
    const lead = tabToResume(agentId, caller)
    return startRun(lead, wanted, caller.host.runs, lead.need('claude').environment(caller.client.env))
  },
  'steer-run': ({ agentId, act }, { host, tabs, client }) => host.runs.get(tabs.get(agentId)).steer(act, client.env),
  'steer-task': ({ agentId, taskId, act }, { host, tabs }) => host.runs.get(tabs.get(agentId)).steerTask(taskId, act),
  'change-run': ({ agentId, parallel, limitUsd }, { host, tabs }) =>
    host.runs
      .get(tabs.get(agentId))
      .change({ ...defined({ parallel }), ...(limitUsd !== undefined && { limitUsd: limitUsd ?? undefined }) }),
} satisfies Partial<Handlers>
