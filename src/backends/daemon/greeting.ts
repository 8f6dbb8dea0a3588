// The first words on a connection, which no release may change. Each end proves that it knows the user's secret before
// any text is sent, since on Windows any user can open a pipe or take its name.
import { createHmac, randomUUID, timingSafeEqual } from "node:crypto";
import type { Duplex } from "node:stream";
import {
  createMessageConnection,
  StreamMessageReader,
  StreamMessageWriter,
  type MessageConnection,
} from "vscode-jsonrpc/node";

export interface Identity {
  readonly version: string;
  readonly protocol: number;
  readonly pid: number;
}

/** Asks an older supervisor to make way. */
export const RETIRE_NOTIFICATION = "retire";

/**
 * Undefined if the supervisor is slow or hangs up, as it does when exiting. Rejects if the other end does not know
 * this user's secret.
 */
export async function greet(
  stream: Duplex,
  connection: MessageConnection,
  secret: string,
): Promise<Identity | undefined> {
  const timer = setTimeout(() => stream.destroy(), GREETING_MS);
  try {
    const nonce = randomUUID();
    const reply = await connection.sendRequest<{ nonce: string; proof: string }>("hello", { nonce });
    if (isProof(reply.proof, secret, "supervisor", nonce))
      return await connection.sendRequest<Identity>("prove", { proof: proofOf(secret, "window", reply.nonce) });
  } catch {
    return void stream.destroy();
  } finally {
    clearTimeout(timer);
  }
  stream.destroy();
  throw new Error("another program answered in place of the shared engine");
}

/** Calls `admit` for a window that has proved itself, and hangs up on anything else. */
export function awaitGreeting(
  stream: Duplex,
  secret: string,
  identity: Identity,
  admit: (connection: MessageConnection) => void,
): void {
  const connection = connectionOver(stream);
  const timer = setTimeout(() => stream.destroy(), GREETING_MS);
  connection.onDispose(() => clearTimeout(timer));
  const nonce = randomUUID();
  connection.onRequest("hello", (hello: { nonce: string }) => ({
    nonce,
    proof: proofOf(secret, "supervisor", hello.nonce),
  }));
  const proving = connection.onRequest("prove", ({ proof }: { proof: string }): Identity | null => {
    proving.dispose();
    if (!isProof(proof, secret, "window", nonce)) {
      stream.destroy();
      return null;
    }
    clearTimeout(timer);
    admit(connection);
    return identity;
  });
}

/** The connection is disposed of when the stream closes, which rejects the requests that are under way. */
export function connectionOver(stream: Duplex): MessageConnection {
  const reader = new StreamMessageReader(stream);
  reader.partialMessageTimeout = 0;
  const connection = createMessageConnection(reader, new ForgivingWriter(stream));
  stream.on("error", () => stream.destroy()).on("close", () => connection.dispose());
  connection.listen();
  return connection;
}

/** Ignores failed writes. When the peer has just died, the library would leave their rejections unhandled. */
class ForgivingWriter extends StreamMessageWriter {
  override write(message: Parameters<StreamMessageWriter["write"]>[0]): Promise<void> {
    return super.write(message).catch(() => undefined);
  }
}

function proofOf(secret: string, speaker: "window" | "supervisor", nonce: string): string {
  return createHmac("sha256", secret).update(`${speaker} ${nonce}`).digest("hex");
}

function isProof(given: unknown, ...expected: Parameters<typeof proofOf>): boolean {
  const a = Buffer.from(String(given));
  const b = Buffer.from(proofOf(...expected));
  return a.length === b.length && timingSafeEqual(a, b);
}

const GREETING_MS = 5000;
