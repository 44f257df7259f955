import { expect, test } from 'vitest'
import { nextInNeed } from '../../src/core/agent/news.ts'

const agent = (id, status, since, unseen) => ({ id, status, news: { since, unseen, seenAt: 0 } })

test('Ctrl+J goes through those that ask, then what is unseen, then round what is left', () => {
  const agents = [
    agent('seen failure', 'failed', 1),
    agent('late reply', 'idle', 9, 'reply'),
    agent('late question', 'needs-you', 8),
    agent('new failure', 'failed', 5, 'failure'),
    agent('early question', 'needs-you', 7),
    agent('early reply', 'ended', 2, 'reply'),
    agent('busy', 'working', 0),
  ]
  const visited = []
  for (let current = agents.at(-1); visited.length < 8;) {
    current = nextInNeed(agents, current)
    visited.push(current.id)
    current.news.unseen = undefined
    if (visited.length === 2) for (const some of agents) if (some.status === 'needs-you') some.status = 'working'
  }
  expect(visited).toEqual([
    ...['early question', 'late question', 'early reply', 'new failure', 'late reply'],
    ...['seen failure', 'new failure', 'seen failure'],
  ])
})
