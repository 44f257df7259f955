// npm runs this before it packs, and to install from git. A global install brings no dev dependencies; the build sees to them.
import { mendGlobalGitInstall } from './lib/global-git-install.js'
import { npm } from './lib/shell.js'

mendGlobalGitInstall()
npm('run', 'build', '--global=false', '--location=project')
