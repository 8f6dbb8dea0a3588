// Messages as bytes on stdio.
import type { Readable } from "node:stream";
import {
  AbstractMessageReader,
  AbstractMessageWriter,
  ErrorCodes,
  Message,
  type DataCallback,
  type Disposable,
} from "vscode-languageserver/node";

/** The library's reader answers no malformed message, and never finds the next after a bad header. */
export class ForgivingReader extends AbstractMessageReader {
  private chunks: Buffer[] = [];
  private missingBytes = 0;
  private latestTyping: unknown;

  constructor(
    private readonly input: Readable,
    private readonly refuse: (id: number | string | null, code: number, message: string) => void,
  ) {
    super();
  }

  listen(deliver: DataCallback): Disposable {
    this.input.on("close", () => this.fireClose());
    this.input.on("data", (chunk: Buffer) => {
      this.chunks.push(chunk);
      this.missingBytes -= chunk.length;
      if (this.missingBytes <= 0) this.chunks = [this.readAll(Buffer.concat(this.chunks), deliver)];
    });
    return { dispose: () => void this.input.removeAllListeners("data") };
  }

  /**
   * Whether a later change or request for a suggestion has arrived, and waits behind the message with these parameters.
   */
  isOvertaken(params: unknown): boolean {
    return params !== this.latestTyping;
  }

  /** Delivers every whole message in `bytes`, and gives the bytes that are left over. */
  private readAll(bytes: Buffer, deliver: DataCallback): Buffer {
    for (let end = bytes.indexOf(HEADER_END); end >= 0; end = bytes.indexOf(HEADER_END)) {
      const header = bytes.toString("latin1", Math.max(0, end - MAX_HEADER_BYTES), end);
      const length = Number(/content-length: ?(\d+)(?:\r|$)/i.exec(header)?.[1]);
      const start = end + HEADER_END.length;
      const isSound = length <= MAX_MESSAGE_MB * 1e6;
      this.missingBytes = isSound ? start + length - bytes.length : 0;
      if (this.missingBytes > 0) return bytes;
      if (isSound) this.parse(bytes.toString("utf8", start, start + length), deliver);
      else
        this.refuse(null, ErrorCodes.ParseError, `A message needs a Content-Length of at most ${MAX_MESSAGE_MB} MB.`);
      bytes = bytes.subarray(isSound ? start + length : start);
    }
    this.missingBytes = 0;
    return bytes.subarray(-MAX_HEADER_BYTES);
  }

  /** No error quotes the message, which may hold the user's text. */
  private parse(body: string, deliver: DataCallback): void {
    let message: (Message & { id?: unknown }) | undefined;
    try {
      message = JSON.parse(body) as Message;
    } catch {
      return this.refuse(null, ErrorCodes.ParseError, "The message is not JSON.");
    }
    const id = typeof message?.id === "number" || typeof message?.id === "string" ? message.id : null;
    const { method = "", params } = Object(message) as { method?: string; params?: unknown };
    if (TYPING_METHODS.includes(method)) this.latestTyping = params;
    try {
      if (Message.isRequest(message) || Message.isNotification(message) || Message.isResponse(message))
        return deliver(message);
    } catch {
      // The library reads a cancel at once, and trusts its shape.
    }
    this.refuse(id, ErrorCodes.InvalidRequest, "The message is no sound request, notification or response.");
  }
}

/** The library's writer sends a header and its body apart, which wakes the editor twice. */
export class WholeWriter extends AbstractMessageWriter {
  write(message: Message): Promise<void> {
    const body = JSON.stringify(message);
    return new Promise((resolve) =>
      process.stdout.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`, () => resolve()),
    );
  }

  end(): void {}
}

const TYPING_METHODS = ["textDocument/didChange", "textDocument/inlineCompletion"];
const HEADER_END = "\r\n\r\n";
const MAX_HEADER_BYTES = 1000;
const MAX_MESSAGE_MB = 100;
