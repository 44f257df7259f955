// Takes the manual's pictures from the built app, with the real Claude Code and a scripted model.
// The run and the team are the demo's.
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { createSandbox, ROOT } from '../test/support/sandbox.js'
import { call, gate, say } from '../test/support/scripted-model.js'
import { begin, complete, create } from '../test/support/task-calls.js'
import { openApp } from '../test/support/window.js'

const SERVER = "import { api } from './api'\n\nrouter.use('/health', health)\nrouter.use('/v1', api)\n"
const LIMITER = `const WINDOW_MS = 60_000
const seen = new Map<string, number[]>()

export const limit = (most: number) => (request, response, next) => {
  const now = Date.now()
  const times = (seen.get(request.key) ?? []).filter((at) => now - at < WINDOW_MS)
  if (times.length >= most) return response.sendStatus(429)
  seen.set(request.key, [...times, now])
  next()
}
`
const TASKS = {
  'Find where requests enter': 'Finding where requests enter',
  'Write the middleware': 'Writing the middleware',
  'Rename the quota helper': 'Renaming the quota helper',
  'Cover it with tests': 'Covering it with tests',
  'Document the headers': 'Documenting the headers',
  'Load test on staging': 'Load testing on staging',
  'Open the pull request': 'Opening the pull request',
}

/** Holds a reply back, so that the tasks have times to show. */
function taking(seconds) {
  const pause = gate()
  pause.reached.then(() => setTimeout(pause.open, seconds * 1000))
  return pause
}

async function photograph({ page }, name) {
  await page.mouse.move(0, 700)
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme })
    await page.screenshot({ path: join(ROOT, 'docs', 'images', `${name}-${colorScheme}.png`), animations: 'disabled' })
  }
}

const sandbox = await createSandbox()
const { model } = sandbox
const ROUTES = ['keys', 'users', 'orders']
const TESTS = String.raw`seq 140
printf '\033[32m✓\033[0m allows 100 requests a minute\n\033[31m✗ answers 429 with Retry-After\033[0m\n'
printf '  expected \033[32m"60"\033[0m, received \033[31m"60000"\033[0m\n\nTests: 1 failed, 41 passed\nTime: 2.4 s\n'; exit 1`
sandbox.write('code/api/src/server.ts', SERVER)
for (const name of ROUTES) sandbox.write(`code/api/src/routes/${name}.ts`, 'quotaOf(request)\n'.repeat(4))
sandbox.write('code/api/run-tests', TESTS)
sandbox.write('claude-config/settings.json', {
  permissions: { defaultMode: 'acceptEdits', allow: ['Bash'], ask: ['Bash(npm install)'] },
})
const folderOf = (name) => sandbox.makeFolder(`code/${name}`)
for (const [name, branch] of Object.entries({ api: 'rate-limit', shop: 'main', website: 'main' })) {
  const options = { cwd: folderOf(name), env: sandbox.env }
  execFileSync('git', ['init', '--quiet', `--initial-branch=${branch}`], options)
}

const inApi = (path) => join(folderOf('api'), path)
const read = (path) => call('Read', { file_path: inApi(path) })
const [away, midway, upgraded] = [gate(), gate(), gate()]
const limited = { old_string: "router.use('/v1', api)", new_string: "router.use('/v1', authenticate, limit(100), api)" }
model.on(
  'rate limiting',
  Object.entries(TASKS).map(([subject, activeForm]) => create(subject, { activeForm })),
  begin(1),
  [taking(4), read('src/server.ts'), ...ROUTES.map((name) => read(`src/routes/${name}.ts`))],
  [complete(1), begin(2)],
  [
    taking(7),
    say(
      'A sliding window fits: keys are few and bursts are short. It lives in `src/limit.ts`, and the server mounts it before the routes.',
    ),
    call('Write', { file_path: inApi('src/limit.ts'), content: LIMITER }),
    call('Edit', { file_path: inApi('src/server.ts'), ...limited }),
  ],
  [complete(2), begin(3)],
  [taking(2), call('Bash', { command: "sed -i 's/quotaOf/limitOf/g' src/routes/*.ts" })],
  [away, complete(3), begin(4)],
  [taking(5), call('Bash', { command: 'sh run-tests' })],
  [say('The header takes seconds, not milliseconds. Fixed, and the suite passes.'), complete(4), begin(5)],
  [taking(3), call('Write', { file_path: inApi('docs/limits.md'), content: 'Limits\n'.repeat(8) })],
  midway,
)

/** Replies that make a list and complete the first `done` of it. */
const worked = (titles, done) => [
  titles.map((title) => create(title, { activeForm: title.replace(/e?(?= |$)/, 'ing') })),
  [...titles.slice(0, done).map((_, index) => complete(index + 1)), ...(done < titles.length ? [begin(done + 1)] : [])],
]
const OTHERS = [
  [
    'api',
    'Flaky checkout test',
    ...worked(['Reproduce it', 'Reset the data', 'Fix it', 'Prove it'], 1),
    call('Bash', { command: 'npm install' }),
  ],
  [
    'api',
    'Postgres 18 upgrade',
    ...worked(['Read the notes', 'Upgrade', 'Test'], 3),
    [upgraded, say('All green. Shall I push?')],
  ],
  [
    'shop',
    'Split the checkout',
    ...worked(['Map it', 'Audit it', 'Extract the cart service', 'Move the tax rules', 'Compare'], 2),
    gate(),
  ],
  ['shop', 'Coupon engine', ...worked(['List the rules', 'Port the percent coupons', 'Test'], 1), gate()],
  ['website', 'Bump dependencies', ...worked(['React', 'Vite', 'ESLint'], 3), say('All three are up to date.')],
  ['website', 'Pricing page copy', say('Which plan comes first?')],
]

const deck = await openApp(sandbox, [folderOf('api'), '--prompt', 'Add per-key rate limiting to the public API'])
const COMMENT = 'A key that goes quiet stays in this map for ever. Drop it after a minute.'

async function commentOnLimiter() {
  await deck.press('Control+t')
  await deck.press('5')
  await deck.overlay.getByRole('treeitem', { name: /^Write the middleware/ }).click()
  await deck.overlay.getByRole('grid', { name: 'Diff' }).locator('.diff-line', { hasText: 'seen.set' }).click()
  await deck.press('m')
  await deck.page.keyboard.type(`${COMMENT}\n`)
}

async function startDemo() {
  await deck.ask({ type: 'start-demo' })
  await deck.tab(/^CSV export/).waitFor()
}

/** A run's workers are closed with their lead. */
async function closeTabs(isUnwanted) {
  const { state } = await deck.ask({ type: 'snapshot' })
  for (const { info } of Object.values(state.agents))
    if (!info.worker && isUnwanted(info)) await deck.ask({ type: 'close', agentId: info.id })
}

try {
  await away.reached
  for (const [project, prompt, ...replies] of OTHERS) {
    model.on(prompt, ...replies)
    await deck.launchAgent(folderOf(project))
    await deck.send(prompt)
    if (project === 'website') await deck.tab(`${prompt} idle`).waitFor()
  }
  for (const held of [away, upgraded]) held.open()
  await midway.reached
  await deck.tab('Add per-key').click()
  await photograph(deck, 'agent')

  await commentOnLimiter()
  await startDemo()
  await closeTabs(({ name, isDemo }) => (isDemo ? name !== 'CSV export' : name.startsWith('website')))
  await deck.tab(/^CSV export/).click()
  await deck.press('Control+t')
  await deck.overlay.getByRole('treeitem', { name: /Read a page at a time/ }).waitFor()
  await photograph(deck, 'run')
  await deck.tab('Add per-key').click()
  await deck.overlay.getByText(COMMENT).waitFor()
  await photograph(deck, 'review')

  await closeTabs(() => true)
  await startDemo()
  await deck.tab('Search team').click()
  await deck.page.getByText('api needs you').waitFor()
  await deck.press('Control+t')
  await deck.press('2')
  await deck.overlay.getByRole('option', { name: 'Write the new mapping' }).click({ position: { x: 120, y: 45 } })
  await deck.overlay.getByRole('button', { name: /^Fit/ }).click()
  await photograph(deck, 'team')
} finally {
  await deck.close()
  await sandbox.dispose()
}
