// Picks bindings with TypeScript's own parser, and renames them with its language service.
import ts from "typescript";
import { textWith } from "../../src/protocol/edits";
import { IS_SCRIPT, RENAME_PREFERENCES, typeScriptService } from "../../test/fixtures/typeScriptService";
import type { SourceFile } from "../corpus";
import { newNameFor, SHARE_AT_USE, type Trial } from "./trial";

export function typeScriptTrials(files: readonly SourceFile[], count: number, random: () => number): Trial[] {
  const byUri = new Map(
    files.filter(({ path }) => IS_SCRIPT.test(path)).map((file) => [`/project/${file.path}`, file]),
  );
  const service = typeScriptService(byUri);
  const bindings = [...byUri.keys()].flatMap((uri) => bindingsIn(service.getProgram().getSourceFile(uri)));
  const trials: Trial[] = [];
  while (trials.length < count && bindings.length > 0) {
    const [{ identifier, kind }] = bindings.splice(Math.floor(random() * bindings.length), 1);
    const { fileName } = identifier.getSourceFile();
    const name = identifier.text;
    const newName = newNameFor(name);
    const listed = service.findRenameLocations(fileName, identifier.getStart(), false, false, RENAME_PREFERENCES) ?? [];
    // The service lists an export of an overloaded function once for each overload.
    const places = [...new Map(listed.map((place) => [`${place.fileName}:${place.textSpan.start}`, place])).values()];
    const own = places.filter((place) => place.fileName === fileName);
    const definition = own.find(({ textSpan }) => textSpan.start === identifier.getStart());
    const codeStarts = identifierStarts(identifier.getSourceFile());
    const uses = own.filter(
      (place) => place !== definition && !place.prefixText && !place.suffixText && codeStarts.has(place.textSpan.start),
    );
    // A name with no other place has nothing to offer, and would pass for a success.
    if (!definition || places.length < 2 || places.some((place) => !byUri.has(place.fileName))) continue;
    const site = (random() < SHARE_AT_USE && uses[Math.floor(random() * uses.length)]) || definition;
    const renamedText = (uri: string): string => {
      const changes = places
        .filter((place) => place.fileName === uri)
        .map(({ textSpan: { start, length }, prefixText = "", suffixText = "" }) => ({
          start,
          end: start + length,
          text: prefixText + newName + suffixText,
        }));
      return textWith(
        byUri.get(uri).text,
        changes.sort((a, b) => a.start - b.start),
      );
    };
    const end = site.textSpan.start + name.length;
    trials.push({
      kind,
      name,
      isAtUse: site !== definition,
      path: byUri.get(fileName).path,
      end,
      // In `const { total } = order` the user adds an alias, and leaves the key.
      ...(site.prefixText ? { start: end, typed: `: ${newName}` } : { start: site.textSpan.start, typed: newName }),
      renamed: Object.fromEntries(places.map(({ fileName: uri }) => [byUri.get(uri).path, renamedText(uri)])),
    });
  }
  return trials;
}

function bindingsIn(source: ts.SourceFile): { identifier: ts.Identifier; kind: Trial["kind"] }[] {
  const found = [];
  const visit = (node): void => {
    const isMember = ts.isParameter(node) && ts.isParameterPropertyDeclaration(node, node.parent);
    if (
      DECLARES.some((test) => test(node)) &&
      node.name &&
      ts.isIdentifier(node.name) &&
      node.name.text !== "this" &&
      !isMember
    ) {
      const root = ts.isBindingElement(node) ? ts.walkUpBindingElementsAndPatterns(node) : node;
      const statement = ts.isVariableDeclaration(root) ? root.parent.parent : root;
      found.push({
        identifier: node.name,
        kind: ts.isParameter(root) ? "parameter" : statement.parent === source ? "topLevel" : "local",
      });
    }
    ts.forEachChild(node, visit);
  };
  visit(source);
  return found;
}

/** Nobody begins a rename in a comment. */
function identifierStarts(source: ts.SourceFile): Set<number> {
  const starts = new Set<number>();
  const visit = (node: ts.Node): void =>
    void (ts.isIdentifier(node) ? starts.add(node.getStart()) : ts.forEachChild(node, visit));
  visit(source);
  return starts;
}

const DECLARES = [
  ts.isVariableDeclaration,
  ts.isBindingElement,
  ts.isParameter,
  ts.isFunctionDeclaration,
  ts.isClassDeclaration,
  ts.isInterfaceDeclaration,
  ts.isTypeAliasDeclaration,
  ts.isEnumDeclaration,
];
