// What the demo's agents do. All of it is made up.
import { API_FILES, BILLING_FILES, LIMITER, LIMITER_TEST, NEW_SPECIFICATION, SHOP_FILES } from './files'
import { Script } from './script'

export interface Story {
  name: string
  folder: string
  prompt: string
  taskTools: 'tasks' | 'todos'
  files: Record<string, string>
  script: () => Script
}

const rateLimiting = () =>
  new Script()
    .createTask('Find where requests enter', 'Finding where requests enter', 'Every public route must be covered.')
    .createTask('Choose a limiter', 'Choosing a limiter', 'Compare a token bucket with a sliding window.')
    .createTask('Write the middleware', 'Writing the middleware', 'Answer 429 with Retry-After.')
    .createTask('Cover it with tests', 'Covering it with tests', 'Include bursts across the window edge.')
    .createTask('Document the headers', 'Documenting the headers', 'Add them to the API reference.')
    .createTask('Load test on staging', 'Load testing on staging', '200 keys at twice the limit.')
    .createTask('Open the pull request', 'Opening the pull request', 'Attach the load test results.')
    .updateTask(6, { addBlockedBy: ['4'] })
    .updateTask(7, { addBlockedBy: ['5', '6'] })
    .task(1, (agent) =>
      agent
        .tool('Grep', { pattern: 'router.use' }, { result: 'src/server.ts:6', data: { numMatches: 6 } })
        .read('src/server.ts', 142),
    )
    .task(2, (agent) =>
      agent
        .think('A token bucket allows long bursts. A sliding window costs memory for each key, but there are few keys.')
        .say('A **sliding window** fits: keys are few and bursts are short.'),
    )
    .task(3, (agent) =>
      agent
        .write('src/limit.ts', LIMITER)
        .edit(
          'src/server.ts',
          "router.use('/v1', api)",
          "router.use('/v1', authenticate)\nrouter.use('/v1', limit(100), api)",
        ),
    )
    .task(4, (agent) =>
      agent
        .write('test/limit.test.ts', LIMITER_TEST)
        .run(
          'npm test -- limit',
          'PASS test/limit.test.ts\n  allows 100 requests a minute\n  answers 429 with Retry-After',
        ),
    )
    .task(5, (agent) =>
      agent
        .edit('docs/api.md', '## Errors', '## Limits\n\n100 requests a minute for each key.\n\n## Errors')
        .generate('npm run openapi', 'openapi.yaml', NEW_SPECIFICATION),
    )
    .task(6, (agent) => agent.run('npm run load -- --keys 200', '24,000 requests, 50.1% limited, p99 11 ms'))
    .task(7, (agent) => agent.run('gh pr create --fill', 'Opened pull request 412'))
    .say(
      'Rate limiting is in:\n\n- **100 requests a minute** for each key\n- `429` with `Retry-After` beyond that\n\nTo review what each task changed, open the tasks and press **5**.',
    )

const flakyTest = () =>
  new Script()
    .todos([
      [
        'Reproduce the failure',
        'Reproducing the failure',
        (agent) => agent.run('npm test -- checkout --repeat 50', '3 of 50 failed'),
      ],
      [
        'Start from a clean database',
        'Resetting the test database',
        (agent) => agent.run('npm run db:reset -- --env test', 'Reset 14 tables', 'npm run db:reset:*'),
      ],
      [
        'Fix the race',
        'Fixing the race',
        (agent) =>
          agent.edit('test/checkout.test.ts', 'await sleep(200)', "await waitFor(() => order.state === 'paid')"),
      ],
      [
        'Prove it is gone',
        'Running it 500 times',
        (agent) => agent.run('npm test -- checkout --repeat 500', '0 of 500 failed'),
      ],
    ])
    .say('The test read the order before the payment had settled. It now waits for that.')

const auditCallers = (subagent: Script) =>
  subagent.todos([
    ['Checkout', 'Auditing checkout', (agent) => agent.read('src/checkout.ts', 310).read('src/cart.ts', 96)],
    ['Refunds', 'Auditing refunds', (agent) => agent.read('src/refunds.ts', 188).run('npm run typecheck', 'No errors')],
    [
      'Monthly reports',
      'Auditing reports',
      (agent) => agent.read('src/reports.ts', 240).say('Two callers round twice.'),
    ],
  ])

const billing = () =>
  new Script()
    .todos([
      ['Prepare', 'Preparing'],
      ['  Map the old invoice tables', 'Mapping the invoice tables', (agent) => agent.read('db/schema.sql', 412)],
      [
        '  Find every caller',
        'Finding every caller',
        (agent) => agent.delegate('Caller audit', 'List all code that reads invoice totals.', auditCallers),
      ],
      ['Migrate', 'Migrating'],
      [
        '  Store amounts in cents',
        'Changing the columns',
        (agent) => agent.edit('db/schema.sql', 'total float', 'total_cents bigint'),
      ],
      ['  Backfill old invoices', 'Backfilling', (agent) => agent.run('npm run backfill', '81,204 invoices converted')],
      ['  Compare the totals', 'Comparing totals', (agent) => agent.run('npm run reconcile', 'All totals match')],
    ])
    .say('Invoices now store whole cents, and every total matches.')

export const STORIES: Story[] = [
  {
    name: 'Rate limiting',
    folder: '~/code/api',
    prompt: 'Add per-key rate limiting to the public API',
    taskTools: 'tasks',
    files: API_FILES,
    script: rateLimiting,
  },
  {
    name: 'Flaky checkout test',
    folder: '~/code/shop',
    prompt: 'The checkout test fails now and then. Find out why and fix it.',
    taskTools: 'todos',
    files: SHOP_FILES,
    script: flakyTest,
  },
  {
    name: 'Billing migration',
    folder: '~/code/billing',
    prompt: 'Move invoice totals from floats to whole cents',
    taskTools: 'todos',
    files: BILLING_FILES,
    script: billing,
  },
]
