// What the lead and the workers of the demo's run do. All of it is made up.
import { COLUMNS, DOWNLOAD, ENCODER, EXPORT_GUIDE, ORDER_STREAM, REPORTS_FILES } from './files'
import { Script } from './script'

export interface StoryTask {
  subject: string
  activeForm: string
  description: string
  blockedBy: string[]
  work: (worker: Script) => Script
  summary: string
}

export const RUN_STORY = {
  name: 'CSV export',
  folder: '~/code/reports',
  prompt: 'Let people download a month of orders as CSV. Plan it first.',
  files: REPORTS_FILES,
  options: { parallel: 3, branch: 'csv-export', check: 'npm test' },
}

/** The mistake that the check finds, for as long as a worktree has it. */
export const FLAW = {
  path: 'src/export/csv.ts',
  text: '(text: string) => text\n',
  mended: `(text: string) => (/[",\\n]/.test(text) ? \`"\${text.replaceAll('"', '""')}"\` : text)\n`,
  finding: 'FAIL a customer named "Smith, Jones & Co" stays in one column',
}

const COLUMNS_PATH = 'src/export/columns.ts'

/** In the order of their ids. The first four are a diamond. */
export const RUN_TASKS: StoryTask[] = [
  {
    subject: 'Define the columns',
    activeForm: 'Defining the columns',
    description: 'Everything else builds on them.',
    blockedBy: [],
    work: (worker) =>
      worker.todos([
        ['See what an order holds', 'Reading the order model', (agent) => agent.read('src/orders.ts', 120)],
        ['Name the columns', 'Naming the columns', (agent) => agent.write(COLUMNS_PATH, COLUMNS)],
      ]),
    summary: 'COLUMNS maps each of the four headings to its value.',
  },
  {
    subject: 'Write the CSV encoder',
    activeForm: 'Writing the CSV encoder',
    description: 'A heading, and then a line for each order.',
    blockedBy: ['1'],
    work: (worker) =>
      worker.todos([
        ['Read the columns', 'Reading the columns', (agent) => agent.read(COLUMNS_PATH, 6)],
        ['Encode a line at a time', 'Encoding lines', (agent) => agent.write(FLAW.path, ENCODER)],
        ['Check the types', 'Checking the types', (agent) => agent.run('npm run typecheck', 'No errors')],
      ]),
    summary: 'asCsv turns a stream of orders into lines of CSV.',
  },
  {
    subject: 'Stream the orders',
    activeForm: 'Streaming the orders',
    description: 'A month may not fit in memory.',
    blockedBy: ['1'],
    work: (worker) =>
      worker.todos([
        ['Find the largest month', 'Counting orders', (agent) => agent.run('npm run db:count', 'December: 412,906')],
        ['Read a page at a time', 'Paging the query', (agent) => agent.write('src/export/stream.ts', ORDER_STREAM)],
        ['Measure the memory', 'Measuring the memory', (agent) => agent.run('npm run profile', 'Peak: 38 MB')],
        ['Check the types', 'Checking the types', (agent) => agent.run('npm run typecheck', 'No errors')],
      ]),
    summary: 'ordersIn yields a month of orders, a page at a time.',
  },
  {
    subject: 'Add the download route',
    activeForm: 'Adding the download route',
    description: 'GET /orders.csv, with the month in its query.',
    blockedBy: ['2', '3'],
    work: (worker) =>
      worker.todos([
        ['Write the handler', 'Writing the handler', (agent) => agent.write('src/export/download.ts', DOWNLOAD)],
        [
          'Mount it',
          'Mounting the route',
          (agent) => agent.edit('src/routes.ts', 'listOrders)', "listOrders)\nrouter.get('/orders.csv', download)"),
        ],
      ]),
    summary: 'GET /orders.csv sends the month as a file.',
  },
  {
    subject: 'Describe the export',
    activeForm: 'Describing the export',
    description: 'A short page for the bookkeepers.',
    blockedBy: ['1'],
    work: (worker) =>
      worker.todos([
        ['Write the page', 'Writing the page', (agent) => agent.write('docs/export.md', EXPORT_GUIDE)],
        [
          'Link to it',
          'Linking to the page',
          (agent) => agent.edit('README.md', 'books.', 'books. See [Exporting orders](docs/export.md).'),
        ],
        ['Check the links', 'Checking the links', (agent) => agent.run('npm run docs:check', 'No broken links')],
      ]),
    summary: 'docs/export.md describes the route and its columns.',
  },
]

export function planning(): Script {
  const lead = new Script()
  for (const { subject, activeForm, description } of RUN_TASKS) lead.createTask(subject, activeForm, description)
  for (const [at, { blockedBy }] of RUN_TASKS.entries())
    if (blockedBy.length > 0) lead.updateTask(at + 1, { addBlockedBy: blockedBy })
  return lead.say('The plan has five tasks. Once the columns are defined, three of them can be done side by side.')
}

export const standingBy = () =>
  new Script().say('I will leave those tasks to their workers. **Open the tasks** to watch the run, or to steer it.')

export const mending = () =>
  new Script()
    .say('A comma in a name splits its column, so such fields need quotes.')
    .todos([
      ['Quote fields that need it', 'Quoting fields', (agent) => agent.edit(FLAW.path, FLAW.text, FLAW.mended)],
      ['Run the test that failed', 'Running the test', (agent) => agent.run('npm test -- csv', 'Tests: 3 passed')],
    ])
    .report('asCsv turns a stream of orders into lines of CSV, and quotes the fields that need it.')
