appId: app.taskdeck
productName: Taskdeck
icon: resources/icon.png
directories:
  output: dist
files:
  - out
  - '!out/bytecode'
  - resources/icon.png
  - LICENSE
# The one native module comes prebuilt, and has programs of its own that must lie on disk.
npmRebuild: false
asarUnpack:
  - node_modules/@lydell/**
electronFuses:
  # `taskdeck mcp`, the sub-agent hook and the watchdog run on Electron as Node.
  runAsNode: true
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  resetAdHocDarwinSignature: true
linux:
  target: [tar.gz, deb]
  category: Development
  icon: resources/icon.svg
  maintainer: The Taskdeck authors
  # `taskdeck` is a launcher, which can still speak where Chromium would abort.
  executableName: taskdeck-app
  syncDesktopName: true
  extraFiles:
    - from: resources/linux/taskdeck
      to: taskdeck
# electron-builder adds an AppArmor profile that allows the program user namespaces, and the scripts that load and remove it.
deb:
  packageName: taskdeck
  packageCategory: devel
  depends:
    - libgtk-3-0t64 | libgtk-3-0
    - libasound2t64 | libasound2
    - libatspi2.0-0t64 | libatspi2.0-0
    - libgbm1
    - libnotify4
    - libnss3
    - xdg-utils
  recommends: [git, fonts-dejavu-core]
  fpm: [resources/linux/deb-command=/usr/bin/taskdeck]
mac:
  target: dmg
  category: public.app-category.developer-tools
win:
  target: nsis
