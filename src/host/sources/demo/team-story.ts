// What the demo's team does. All of it is made up.
import { LEAD } from '../../../core/team/mail'
import type { TeamStage } from './team-stage'

export const TEAM_STORY = { name: 'Search team', folder: '~/code/search' }

const TASKS: [subject: string, waitsFor: number[], owner?: string][] = [
  ['Audit the old index', []],
  ['List the search endpoints', []],
  ['Write the new mapping', [1]],
  ['Write to both indexes', [2]],
  ['Draft the upgrade guide', [2]],
  ['Reindex old documents', [3, 4], 'index'],
  ['Review the guide', [5], 'docs'],
  ['Switch reads over', [6, 7], LEAD],
]

export async function playTeam(stage: TeamStage): Promise<void> {
  const work = async (who: string, task: number, ...steps: (() => Promise<void>)[]) => {
    await stage.update(who, task, { owner: who, status: 'in_progress' })
    for (const step of steps) await step()
    await stage.update(who, task, { status: 'completed' })
  }
  const run = (who: string, seconds: number, command: string, result: string) => () =>
    stage.use(who, seconds, 'Bash', { command }, result)
  const edit =
    (who: string, seconds: number, file_path: string, old_string: string, new_string: string) => async () => {
      await stage.pause(seconds)
      await stage.use(who, 0.2, 'Edit', { file_path, old_string, new_string }, 'Updated.')
    }
  const askToInstall = async () => {
    const finish = stage.call('api', 'Bash', { command: 'npm install search-client@9' })
    stage.setStatus('waiting')
    await stage.pause(9)
    stage.setStatus('busy')
    finish('added 1 package')
  }

  stage.hear(LEAD, 'Move search to the new index. Use a team.')
  for (const task of TASKS) await stage.create(...task)
  stage.spawn('index', 'Owns the index', 'Audit the old index, then write the new mapping.')
  stage.spawn('api', 'Owns the endpoints', 'List the search endpoints, then write to both indexes.')
  stage.spawn('docs', 'Writes the guide', 'Wait until the endpoints are listed.')
  stage.say(LEAD, 'Three teammates are working from the shared list.')
  stage.say('docs', 'Waiting for the list of endpoints.')

  const index = async () => {
    await work('index', 1, run('index', 5, 'npm run index:stats', '14 fields, 3 of them unused'))
    await work('index', 3, edit('index', 16, 'search/mapping.json', '"type": "string"', '"type": "keyword"'))
    stage.say('index', 'The mapping is ready. Reindexing waits for the dual writes.')
  }
  const api = async () => {
    await work('api', 2, run('api', 3, 'grep -rl "search(" src', 'src/products.ts\nsrc/orders.ts'))
    await work(
      'api',
      4,
      () => stage.pause(4),
      askToInstall,
      edit('api', 7, 'src/products.ts', 'old.put(item)', 'both.put(item)'),
    )
    stage.send('api', 'index', 'Both indexes get every write now. You can reindex.')
    stage.say('api', 'Dual writes are on.')
    await work('index', 6, run('index', 12, 'npm run reindex', '2,140,388 documents copied'))
    stage.say('index', 'Everything is in the new index.')
  }
  const docs = async () => {
    await stage.pause(18)
    stage.send('api', 'docs', 'There are two endpoints: products and orders. Task 5 is yours.')
    await work(
      'docs',
      5,
      edit('docs', 8, 'docs/upgrade.md', '# Upgrading', '# Upgrading\n\nSearch moves to a new index.'),
    )
    await work('docs', 7, run('docs', 5, 'npm run docs:check', 'No broken links'))
    stage.say('docs', 'The guide is done.')
  }
  await Promise.all([index(), api(), docs()])

  stage.send('index', LEAD, 'Reindexing is complete, and the counts match.')
  await work(LEAD, 8, edit(LEAD, 4, 'src/search.ts', "read: 'old'", "read: 'new'"))
  stage.say(LEAD, 'Search now reads from the new index.')
  stage.setStatus('idle')
}
