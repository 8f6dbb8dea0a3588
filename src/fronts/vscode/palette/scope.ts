// Decides which code a command works on when the user has selected none.
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { enclosingFunction, type FunctionKind, type LineAt } from "../../../features/commands/enclosingBlock";

/** The whole lines of the innermost function around the range, or undefined. */
export async function functionAround(
  document: vscode.TextDocument,
  range: vscode.Range,
  kind: FunctionKind,
): Promise<vscode.Range | undefined> {
  const asked = vscode.commands.executeCommand<vscode.DocumentSymbol[] | undefined>(
    "vscode.executeDocumentSymbolProvider",
    document.uri,
  );
  const symbols = await Promise.race([asked, sleep(SYMBOLS_MS, undefined, { ref: false })]).catch(() => undefined);
  const symbol = innermostFunction(symbols ?? [], range, kind);
  const lines = symbol
    ? ([symbol.range.start.line, symbol.range.end.line] as const)
    : enclosingFunction(linesOf(document), range.start.line, kind);
  return lines && wholeLines(document, new vscode.Range(lines[0], 0, lines[1], 0));
}

export function linesOf(document: vscode.TextDocument): LineAt {
  return (line) => (line >= 0 && line < document.lineCount ? document.lineAt(line).text : undefined);
}

export function wholeLines(document: vscode.TextDocument, { start, end }: vscode.Range): vscode.Range {
  return document.lineAt(start.line).range.union(document.lineAt(end.line).range);
}

function innermostFunction(
  symbols: readonly vscode.DocumentSymbol[],
  range: vscode.Range,
  kind: FunctionKind,
): vscode.DocumentSymbol | undefined {
  const around = symbols.find(
    (symbol) => symbol.range.start.line <= range.start.line && range.end.line <= symbol.range.end.line,
  );
  if (!around) return undefined;
  const { Function, Method, Constructor } = vscode.SymbolKind;
  const isFunction = [Function, Method, Constructor].includes(around.kind);
  const counts = isFunction && (kind === "any" || !MADE_UP_NAME.test(around.name));
  return innermostFunction(around.children, range, kind) ?? (counts ? around : undefined);
}

/** What language servers call a function that has no name: `items.map() callback`, `<function>`, `(anonymous)`. */
const MADE_UP_NAME = / callback$|^<|^\(?(?:anonymous|lambda)\b/;
/** A language server that is still starting is not waited for. */
const SYMBOLS_MS = 1000;
