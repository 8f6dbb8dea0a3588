// The code of the extension that `installChatClient` installs.
/* eslint-disable @typescript-eslint/no-require-imports -- The editor gives its API only to `require`. */
const vscode = require("vscode");

const { User, Assistant } = vscode.LanguageModelChatMessage;

async function converse() {
  const [model] = await vscode.lm.selectChatModels({ vendor: "draftline" });
  if (!model) return {};
  async function send(messages, cancelsAfter = Infinity) {
    const source = new vscode.CancellationTokenSource();
    const parts = [];
    for await (const part of (await model.sendRequest(messages, {}, source.token)).text)
      if (parts.push(part) >= cancelsAfter) break;
    source.cancel();
    return parts;
  }
  const story = [User("Write a long story about a lighthouse.")];
  const opening = [User("My cat is called Miso. Say hello to her in five words.")];
  const first = await send(opening);
  const second = await send([...opening, Assistant(first.join("")), User("What is my cat's name?")]);
  const refusalOf = (text) => send([User(text)]).catch((error) => error.message);
  return {
    name: model.name,
    maxInputTokens: model.maxInputTokens,
    counts: [await model.countTokens("Hello there"), await model.countTokens(User("Hello there"))],
    first,
    second,
    afterCancel: await send([...story, Assistant((await send(story, 2)).join("")), User("Stop. Say only: bye")], 1),
    tooLong: await refusalOf("word ".repeat(model.maxInputTokens)),
  };
}

const fileAt = (name) => vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, name);

exports.activate = () => {
  vscode.commands.registerCommand("test.chat", async () => {
    const result = await converse().catch((error) => ({ error: error.stack }));
    await vscode.workspace.fs.writeFile(fileAt("chat.json"), Buffer.from(JSON.stringify(result)));
  });
};
