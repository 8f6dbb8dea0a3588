// A flag for the `when` clauses in package.json.
import * as vscode from "vscode";

/** The returned function sets the flag. Only a change is sent, since each costs a message to the window. */
export function contextKey(name: string): (value: boolean) => void {
  let current = false;
  return (value) => {
    if (value === current) return;
    current = value;
    void vscode.commands.executeCommand("setContext", `draftline.${name}`, value);
  };
}
