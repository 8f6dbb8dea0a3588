// The code of the extension that `installBusyNeighbour` installs. It holds the host until its file is deleted.
/* eslint-disable @typescript-eslint/no-require-imports -- The editor gives its API only to `require`. */
const { existsSync, writeFileSync } = require("node:fs");
const vscode = require("vscode");

exports.activate = () => {
  vscode.commands.registerCommand("test.beBusy", () => {
    const file = vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, "..", "busy").fsPath;
    writeFileSync(file, "");
    while (existsSync(file)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
  });
};
