// A user who makes the replay's edits in a session, with the tabs beside each file open.
import { textWith } from "../../src/protocol/edits";
import type { SessionOptions } from "../../src/session/session";
import { sessionOn, type Engine } from "../draftlineSide";
import type { Predictor } from "./replay";

export async function editorOn(engine: Engine, tuning: SessionOptions["tuning"], settings = {}) {
  const { host, session } = await sessionOn(engine, { ...tuning, idleWork: false }, settings);
  const { nextEdits } = session;
  /** From each edit to the prediction that followed it. */
  const waitsMs: number[] = [];

  const predictor: Predictor = async (script, step, tabs, project = []) => {
    const open = ({ path, text }) => {
      const document = host.documents.get(`/project/${path}`);
      return document?.text === text ? document : host.write(path, text);
    };
    project.forEach(open);
    host.openUris = [script, ...tabs].map((tab) => open(tab).uri);
    const edit = script.editFor(step);
    const selects = edit.removedLength > 0 ? "selection" : undefined;
    session.typing.moved({ document: open(script), offset: edit.offset + edit.removedLength, selects });
    script.finish(step);
    const document = Object.assign(open(script), { isDirty: true });
    // An editor holds its documents in memory already, so joining the text is not our cost.
    document.text.indexOf("\0");
    const startedAt = performance.now();
    session.typing.edited(document, [edit]);
    session.typing.moved({ document, offset: edit.offset + edit.text.length });
    await nextEdits.settled;
    const { current } = nextEdits;
    if (current) waitsMs.push(performance.now() - startedAt);
    // A jump proposes no text, so there is nothing to judge.
    if (!current || current.manner === "jump") return undefined;
    return current.files.map(({ file, changes }) => ({ path: file.path, text: textWith(file.text, changes) }));
  };
  return { predictor, waitsMs, [Symbol.asyncDispose]: () => session.close() };
}
