appId: app.taskdeck
productName: Taskdeck
icon: resources/icon.png
directories:
  output: dist
files:
  - out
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
  target: tar.gz
  category: Development
  executableName: taskdeck
mac:
  target: dmg
  category: public.app-category.developer-tools
win:
  target: nsis
