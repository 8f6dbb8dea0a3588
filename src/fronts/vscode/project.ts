// The workspace as a source of context. It reads through the editor, so remote and virtual workspaces work too.
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import type { Project } from "../../features/completion/context/gatherer";
import { NAME } from "../../features/completion/context/names";
import { definitionAt } from "../../features/completion/context/passages";
import type { Passage } from "../../protocol/backend";
import { languageOfPath } from "../../text/languages";
import { contextText } from "./excluded";
import { notebookOf, projectPath } from "./snapshot";

export function projectAround(
  document: vscode.TextDocument,
  position: vscode.Position,
  edited: readonly vscode.Uri[],
): Project {
  const folder = vscode.workspace.getWorkspaceFolder(notebookOf(document.uri)?.uri ?? document.uri);

  async function fileAt(uri: vscode.Uri): Promise<Passage | undefined> {
    const text = uri.toString() === document.uri.toString() ? undefined : await contextText(uri);
    return text === undefined ? undefined : { path: projectPath(uri), text };
  }

  async function definitionOf(name: vscode.Position): Promise<Passage | undefined> {
    type Found = (vscode.Location | vscode.LocationLink)[] | undefined;
    const [found] =
      (await vscode.commands.executeCommand<Found>("vscode.executeDefinitionProvider", document.uri, name)) ?? [];
    if (!found) return undefined;
    const [uri, range] = "targetUri" in found ? [found.targetUri, found.targetRange] : [found.uri, found.range];
    const file = await fileAt(uri);
    return file && { path: file.path, text: definitionAt(file.text, range.start.line, document.languageId) };
  }

  return {
    head: () => document.getText(new vscode.Range(new vscode.Position(0, 0), document.positionAt(HEAD_CHARS))),
    read: async (path) => folder && (await fileAt(vscode.Uri.joinPath(folder.uri, path)))?.text,

    async recentFiles() {
      const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs.map(({ input }) => input));
      const open = tabs.filter((input) => input instanceof vscode.TabInputText).map(({ uri }) => uri);
      const uris = new Map([...edited, ...open].map((uri) => [uri.toString(), uri]));
      const related = [...uris.values()].filter((uri) => areKin(uri, document)).slice(0, MAX_RECENT_FILES);
      return (await Promise.all(related.map(fileAt))).filter((file) => file !== undefined);
    },

    async definitions() {
      const timeUp = sleep(DEFINITIONS_MS, undefined, { ref: false });
      const lookUps = namesBefore(document, position).map((name) => definitionOf(name).catch(() => undefined));
      const found = await Promise.all(lookUps.map((lookUp) => Promise.race([lookUp, timeUp])));
      return [...new Map(found.flatMap((passage) => (passage ? [[passage.text, passage]] : []))).values()];
    },
  };
}

/** The nearest first, each once. */
function namesBefore(document: vscode.TextDocument, position: vscode.Position): vscode.Position[] {
  const start = Math.max(0, document.offsetAt(position) - 600);
  const text = document.getText(new vscode.Range(document.positionAt(start), position));
  const offsets = new Map([...text.matchAll(NAME)].map((match) => [match[0], start + match.index]));
  const nearest = [...offsets.values()].sort((a, b) => b - a).slice(0, MAX_NAMES);
  return nearest.map((offset) => document.positionAt(offset));
}

function areKin({ path }: vscode.Uri, { languageId }: vscode.TextDocument): boolean {
  const family = (id: string): string => id.replace(/^(java|type)script(react)?$/, "javascript").replace(/^c$/, "cpp");
  return family(languageOfPath(path)) === family(languageId);
}

const HEAD_CHARS = 6000;
const MAX_RECENT_FILES = 8;
const MAX_NAMES = 12;
const DEFINITIONS_MS = 400;
