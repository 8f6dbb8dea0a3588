// Gives a model without fill-in-the-middle tokens three stand-ins. Its text is then meaningless, but its timing is real.
import { createWriteStream, existsSync, mkdirSync, openAsBlob, renameSync, statSync } from "node:fs";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { buildGgufHeader, gguf, GGUFValueType } from "@huggingface/gguf";
import { DEV_CACHE } from "../scripts/devCache";

export async function withStandInMarkers(model: string): Promise<string> {
  const copy = path.join(DEV_CACHE, "fim", `${statSync(model).size}-${path.basename(model)}`);
  if (existsSync(copy)) return copy;
  const { metadata, typedMetadata, tensorDataOffset, ...layout } = await gguf(model, {
    allowLocalFile: true,
    typedMetadata: true,
  });
  if (metadata["tokenizer.ggml.tokens"].some((piece) => /fim/i.test(piece) && piece.startsWith("<"))) return model;
  // Control tokens of the starter pair that code never contains.
  for (const [name, value] of Object.entries({ pre: 14, suf: 15, mid: 16 })) {
    typedMetadata[`tokenizer.ggml.fim_${name}_token_id`] = { value, type: GGUFValueType.UINT32 };
  }
  const original = await openAsBlob(model);
  const header = await buildGgufHeader(original, typedMetadata, layout);
  mkdirSync(path.dirname(copy), { recursive: true });
  await pipeline(
    new Blob([header, original.slice(Number(tensorDataOffset))]).stream(),
    createWriteStream(`${copy}.part`),
  );
  renameSync(`${copy}.part`, copy);
  return copy;
}
