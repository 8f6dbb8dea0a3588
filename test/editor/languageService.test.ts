// Next edits that come from the editor's own TypeScript service, with the IntelliSense list as users have it.
import { expect } from "vitest";
import { scenario } from "./harness/scenario";
import { useScriptedModel } from "./harness/scriptedModel";

/** Opens the first file once the service has loaded the project, which its last line's error shows. */
async function openProject(workbench, folder: string, files: Record<string, string>) {
  await useScriptedModel(workbench, { chains: [["a", "<|endoftext|>"]] });
  const [[name, marked], ...others] = Object.entries(files);
  await workbench.write(
    `${folder}/tsconfig.json`,
    '{ "compilerOptions": { "target": "es2022", "module": "preserve" } }',
  );
  for (const [path, text] of others) await workbench.write(`${folder}/${path}`, text);
  await workbench.open(`${folder}/${name}`, `${marked}const wrong: string = 1;\n`);
  await workbench.page.locator(".squiggly-error").first().waitFor();
}

scenario("an interface's field is renamed in a closed file, and its namesake is not", async ({ workbench }) => {
  await openProject(workbench, "field", {
    "person.ts": 'export interface Person {\n  mail▮: string;\n}\nexport const guest: Person = { mail: "" };\n',
    "send.ts": 'import type { Person } from "./person";\nexport const f = (p: Person, box) => [p.mail, box.mail];\n',
  });
  await workbench.press("ControlOrMeta+Shift+ArrowLeft");
  await workbench.glance();
  await workbench.type("address");
  await expect.poll(() => workbench.drawing()).toContain("+Tab renames 2 uses in 2 files");
  await workbench.picture("next-edit-member");
  await workbench.press("Tab");
  await expect.poll(() => workbench.text()).toContain('{ address: "" }');
  await workbench.goTo("field/send.ts", 1, 1);
  expect(await workbench.text()).toContain("[p.address, box.mail]");
});

scenario("a name that was just typed gets its import, and an await its async", async ({ workbench }) => {
  await openProject(workbench, "fixes", {
    "main.ts": "export function show(id: number) {\n  ▮\n}\n",
    "users.ts": "export async function fetchUser(id: number) {\n  return id;\n}\n",
  });
  // Typed out and left with a space, which does not take the list's item and its import.
  await workbench.type("const load = await fetchUser ");
  for (const hint of ["+Tab makes the function async", '+Tab adds import { fetchUser } from "./users";']) {
    await expect.poll(async () => (await workbench.drawing()).join().replaceAll("\\", "")).toContain(hint);
    await workbench.picture(`next-edit-${hint.split(" ")[1]}`);
    await workbench.press("Tab");
  }
  await expect
    .poll(() => workbench.text())
    .toMatch(/^import \{ fetchUser \} from ".\/users";\s+export async function show/);
  await workbench.type("(id);");
  expect(await workbench.text()).toContain("await fetchUser (id);");
});
