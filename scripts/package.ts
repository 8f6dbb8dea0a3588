// `npm run package`: packs the built extension into a VSIX for each target, this platform by default.
import path from "node:path";
import { parseArgs } from "node:util";
import { backEndsFor, isCuda } from "./backEnds.mjs";
import { runScript } from "./runScript";
import { PROJECT_ROOT, VSIX_TARGET, vsixName } from "./vsix";
import { writeVsix } from "./writeVsix";

runScript(async () => {
  const { values } = parseArgs({
    options: {
      target: { type: "string", multiple: true, default: [VSIX_TARGET] },
      cuda: { type: "boolean", default: false },
      "out-dir": { type: "string" },
    },
  });
  // npm runs scripts in the project's root, and says in INIT_CWD where the user was.
  const folder = path.resolve(process.env.INIT_CWD ?? ".", values["out-dir"] ?? PROJECT_ROOT);

  // Every target is checked before the first is packed.
  const archives = values.target.map((target) => {
    const backEnds = backEndsFor(target, { cuda: values.cuda || process.env.DRAFTLINE_CUDA === "1" });
    if (values.cuda && !backEnds.some(isCuda)) throw new Error(`${target} has no CUDA back end. Leave out --cuda.`);
    return { target, backEnds, file: path.join(folder, vsixName(values.cuda ? `${target}-cuda` : target)) };
  });
  for (const archive of archives) await writeVsix(archive);
});
