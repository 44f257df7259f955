import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8')

/** What axe finds on the page as it stands, in both themes, with every rule that it runs by default. */
export async function axeFindings({ page }) {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(AXE)
  const findings = []
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' })
    const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ['violations'] }))
    for (const { id, nodes } of violations)
      findings.push(...nodes.map(({ html, failureSummary }) => `${colorScheme}: ${id}: ${html}: ${failureSummary}`))
  }
  return findings
}

/** The controls that lie outside the window, and that no scrolling can bring in. */
export function outOfReach({ page }) {
  return page.evaluate(() => {
    const scrolls = (element, axis) =>
      element !== null && (/auto|scroll/.test(getComputedStyle(element)[axis]) || scrolls(element.parentElement, axis))
    return [...document.querySelectorAll('button:not([tabindex="-1"]), input, select, textarea, [role=progressbar]')]
      .filter((control) => {
        const { left, right, top, bottom } = control.getBoundingClientRect()
        const isBeyond = {
          overflowX: left < -1 || right > innerWidth + 1,
          overflowY: top < -1 || bottom > innerHeight + 1,
        }
        return (
          control.checkVisibility() &&
          !control.closest('.xterm') &&
          Object.keys(isBeyond).some((axis) => isBeyond[axis] && !scrolls(control.parentElement, axis))
        )
      })
      .map((control) => control.ariaLabel ?? control.textContent)
  })
}
