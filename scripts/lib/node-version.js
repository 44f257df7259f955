/** Electron's installer and the build both `require` ES modules, which Node 21, and 22 before 22.12, cannot. */
export function whyNodeIsTooOld(version = process.versions.node) {
  const [major, minor] = version.split('.').map(Number)
  if (major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19)) return undefined
  return `Taskdeck needs Node 22.12 or later, or Node 20.19, and this is Node ${version}. Install a newer one from https://nodejs.org.`
}
