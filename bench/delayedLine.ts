// A loopback relay that delays every byte, and every hang-up, as a network would.
import { once } from "node:events";
import { connect, createServer, type AddressInfo, type Socket } from "node:net";

export async function delayedLine(url: string, roundTripMs: number): Promise<{ url: string } & Disposable> {
  const later = (act: () => void): void => void setTimeout(act, roundTripMs / 2);
  const pass = (from: Socket, to: Socket): void => {
    from.on("data", (data) => later(() => to.write(data)));
    from.on("close", () => later(() => to.destroySoon())).on("error", () => undefined);
  };
  const relay = createServer({ noDelay: true }, (near) => {
    const far = connect({ port: Number(new URL(url).port), host: "127.0.0.1", noDelay: true });
    pass(near, far);
    pass(far, near);
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(relay.address() as AddressInfo).port}`,
    [Symbol.dispose]: () => void relay.close(),
  };
}
