// A language server on stdio: it tells a session what the client reports, and passes on what the session says.
import {
  createConnection,
  ErrorCodes,
  InlineCompletionTriggerKind,
  LSPErrorCodes,
  ResponseError,
  TextDocumentSyncKind,
  type Connection,
  type InitializeParams,
  type ResponseMessage,
  type ServerCapabilities,
} from "vscode-languageserver/node";
import { version } from "../../../package.json";
import { describeProblem, toProblemData } from "../../protocol/problem";
import { CursorlessTyping } from "./cursorless";
import type { Replacement } from "../../protocol/edits";
import type { Host } from "../../workspace/host";
import { Session } from "../../session/session";
import { replacementBetween, textAfter, type ContentChange } from "./changes";
import { actionsFor, COMMANDS, type Running } from "./commands";
import type { OpenDocument } from "./documents";
import { Client } from "./host";
import { ACTIONS, CHANGED, checked, COMMAND, COMPLETION, NAMED, OPENED } from "./params";
import { ForgivingReader, WholeWriter } from "./wire";

export function serve(flags: Host): void {
  const writer = new WholeWriter();
  const reader = new ForgivingReader(process.stdin, (id, code, message) => {
    const response: ResponseMessage = { jsonrpc: "2.0", id, error: { code, message } };
    void writer.write(response);
  });
  const connection = createConnection(reader, writer);
  let server: Server | undefined;
  connection.onInitialize((params) => {
    if (server) throw new ResponseError(ErrorCodes.InvalidRequest, "The server has been initialised already.");
    server = new Server(connection, reader, flags, params);
    return { capabilities: CAPABILITIES, serverInfo: { name: "Draftline", version } };
  });
  connection.onShutdown(() => server?.close());
  const end = (): void => void Promise.resolve(server?.close()).finally(() => process.exit());
  reader.onClose(end);
  process.on("SIGTERM", end);
  connection.listen();
}

class Server {
  private readonly client: Client;
  private readonly started: Promise<Running & { typing: CursorlessTyping }>;
  private running: Awaited<Server["started"]> | undefined;

  constructor(
    connection: Connection,
    reader: ForgivingReader,
    flags: Host,
    { workspaceFolders, rootUri, capabilities, initializationOptions }: InitializeParams,
  ) {
    const folderUris = workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : []);
    const client = new Client(connection, flags, folderUris);
    this.client = client;
    const documents = client.workspace;
    const readSettings = async (pushed?: unknown): Promise<void> => {
      const pulled: unknown =
        capabilities.workspace?.configuration &&
        (await connection.workspace.getConfiguration("draftline").catch(() => undefined));
      client.values = pulled || pushed || client.values;
    };
    // No model is loaded and no file read before the settings are known.
    this.started = new Promise<void>((resolve) => connection.onInitialized(() => resolve()))
      .then(() => readSettings(initializationOptions))
      .then(() => (this.running = start(client)));
    connection.onDidChangeConfiguration((params: { settings?: { draftline?: unknown } } | undefined) => {
      void this.started.then(async ({ session }) => {
        const before = JSON.stringify(client.values);
        await readSettings(params?.settings?.draftline);
        if (JSON.stringify(client.values) !== before) session.settingsChanged();
      });
    });

    connection.onDidOpenTextDocument((params) => void documents.add(checked(OPENED, params).textDocument));
    connection.onDidSaveTextDocument(
      (params) => void (documents.at(checked(NAMED, params).textDocument.uri).isDirty = false),
    );
    connection.onDidCloseTextDocument((params) => {
      const document = documents.at(checked(NAMED, params).textDocument.uri);
      documents.remove(document.uri);
      const { typing } = this.running?.session ?? {};
      if (typing?.current?.document === document) typing.moved(undefined);
    });
    connection.onDidChangeTextDocument((params) => {
      const { textDocument, contentChanges } = checked(CHANGED, params);
      this.change(documents.at(textDocument.uri), contentChanges, textDocument.version, reader.isOvertaken(params));
    });

    connection.languages.inlineCompletion.on(async (params, token) => {
      const { textDocument, position, context } = checked(COMPLETION, params);
      const document = documents.at(textDocument.uri);
      const abort = new AbortController();
      const offset = document.synced.offsetAt(position);
      const asked = document.version;
      token.onCancellationRequested(() => abort.abort());
      const { typing } = this.running ?? (await this.started);
      const isExplicit = context?.triggerKind === InlineCompletionTriggerKind.Invoked;
      const isWanted = asked === document.version && !token.isCancellationRequested && !reader.isOvertaken(params);
      const offered = isWanted ? await typing.suggest({ document, offset, isExplicit }, abort.signal) : [];
      // Always a list, since Neovim keeps the old suggestion after a null. CRs go, since Neovim would insert them as
      // text.
      const restOfLine = document.synced.getText({
        start: position,
        end: { line: position.line, character: MAX_COLUMN },
      });
      const items = offered.map(({ text, replaceAfter, id }) => ({
        insertText: text.replaceAll("\r\n", "\n"),
        range: document.rangeOf({ start: offset, end: offset + replaceAfter }),
        command: {
          title: "Count the accepted suggestion",
          command: ACCEPTED,
          arguments: [textDocument.uri, id, restOfLine],
        },
      }));
      return { items };
    });
    connection.onCodeAction(async (params) => actionsFor(await this.started, checked(ACTIONS, params)));
    connection.onExecuteCommand((params) => this.execute(params).catch((error: unknown) => this.refuse(error)));
  }

  async close(): Promise<void> {
    const { running } = this;
    this.running = undefined;
    await running?.session.close();
  }

  private async execute(params: unknown): Promise<unknown> {
    const {
      command,
      arguments: [first, second],
    } = checked(COMMAND, params);
    const running = this.running ?? (await this.started);
    const run = Object.entries(COMMANDS).find(([name]) => command === `draftline.${name}`)?.[1];
    if (run) return run(running, first);
    if (command !== ACCEPTED) throw new ResponseError(ErrorCodes.InvalidParams, "There is no such command.");
    const document = this.client.workspace.at(checked(NAMED, { textDocument: { uri: first } }).textDocument.uri);
    return running.typing.accepted(Number(second), document);
  }

  private change(document: OpenDocument, changes: ContentChange[], version: number, isOvertaken: boolean): void {
    const report = (replacement: Replacement, isLast: boolean): void => {
      const apply = (): void => document.change(replacement, replacement.text, version);
      if (this.running) this.running.typing.change(document, replacement, apply, isOvertaken || !isLast);
      else apply();
    };
    const isByTool = changes.length > MAX_KEYS_IN_BATCH;
    const steps: ContentChange[] = isByTool ? [{ text: textAfter(document.slice(0), changes) }] : changes;
    for (const [i, { range, text }] of steps.entries()) {
      const replacement = range ? { ...document.spanOf(range), text } : replacementBetween(document.slice(0), text);
      report(replacement, i === steps.length - 1);
    }
  }

  /** Some clients only log a command's error, so the user is told too. */
  private refuse(error: unknown): never {
    if (error instanceof ResponseError) throw error;
    const text = describeProblem(toProblemData(error));
    this.client.tell({ level: "error", text });
    throw new ResponseError(LSPErrorCodes.RequestFailed, text);
  }
}

function start(client: Client): Running & { typing: CursorlessTyping } {
  const session = new Session(client);
  client.onWrite = () => session.settingsChanged();
  session.models.onOtherModels = () =>
    client.tell({ level: "info", text: '"draftline models list" has them. Name one with --model.' });
  let sent = "";
  let reporting: NodeJS.Timeout | undefined;
  const report = (): void => {
    const { kind, label, details } = session.status;
    const words = [kind, label, ...details].join();
    if (words !== sent) void client.connection.sendNotification("draftline/status", { kind, label, details });
    sent = words;
    reporting = undefined;
  };
  // The report is delayed, so that it does not come between a key and its answer.
  session.on("status", () => (reporting ??= setTimeout(report, 50)));
  report();
  return { session, client, typing: new CursorlessTyping(session) };
}

/** A client may send several keys together. More changes than this are the work of a tool, and count as one. */
const MAX_KEYS_IN_BATCH = 20;
/** The protocol reads a column past the end of its line as that end. */
const MAX_COLUMN = 2 ** 31 - 1;
const ACCEPTED = "_draftline.accepted";
const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  inlineCompletionProvider: true,
  codeActionProvider: true,
  executeCommandProvider: { commands: [ACCEPTED, ...Object.keys(COMMANDS).map((name) => `draftline.${name}`)] },
};
