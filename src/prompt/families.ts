// The families of models: their markers, their order, and how to tell them apart. For the engine and servers alike.
import type { LayoutChoice } from "../protocol/engine";
import type { Layout } from "./layout";

interface Family extends Omit<Layout, "name"> {
  /** Matches the names of the family's models. */
  readonly named: RegExp;
  /** Matches the names of models that have the family's markers, but were not trained on them. */
  readonly untrained?: RegExp;
}

const STARCODER_MARKERS = { prefix: "<fim_prefix>", suffix: "<fim_suffix>", middle: "<fim_middle>" };

/** Where two families share their markers, the earlier is taken unless the model's name says otherwise. */
const FAMILIES: Record<Exclude<LayoutChoice, "auto" | "plain">, Family> = {
  qwen: {
    named: /qwen[\d.]{0,4}-?coder/i,
    markers: {
      prefix: "<|fim_prefix|>",
      suffix: "<|fim_suffix|>",
      middle: "<|fim_middle|>",
      repository: "<|repo_name|>",
      file: "<|file_sep|>",
    },
  },
  starcoder: {
    named: /starcoder/i,
    markers: { ...STARCODER_MARKERS, repository: "<repo_name>", file: "<file_sep>" },
    hasPathInPrefix: true,
  },
  mellum: { named: /mellum/i, markers: { ...STARCODER_MARKERS, file: "<filename>" }, isSuffixFirst: true },
  deepseek: {
    named: /deepseek-?coder/i,
    markers: { prefix: "<｜fim▁begin｜>", suffix: "<｜fim▁hole｜>", middle: "<｜fim▁end｜>" },
  },
  codellama: {
    named: /code-?llama/i,
    untrained: /code-?llama.{0,12}(?:python|34b|70b)/i,
    markers: { prefix: "▁<PRE>", suffix: "▁<SUF>", middle: "▁<MID>" },
  },
  codestral: {
    named: /codestral/i,
    untrained: /^(?!.*codestral).*(?:mi[sx]|minis|devs|magis|maths|pix)tral/i,
    markers: { prefix: "[PREFIX]", suffix: "[SUFFIX]" },
    isSuffixFirst: true,
  },
  seed: {
    named: /seed-?coder/i,
    markers: { prefix: "<[fim-prefix]>", suffix: "<[fim-suffix]>", middle: "<[fim-middle]>" },
    isSuffixFirst: true,
  },
};

export const ALL_MARKERS = [...new Set(Object.values(FAMILIES).flatMap(({ markers }) => Object.values(markers)))];
export const PLAIN: Layout = { name: "plain", markers: {} };

/**
 * `names` holds every name of the model. `tokens` holds the markers in its vocabulary, if those can be known.
 * Undefined if no family fits, or if the model lacks the markers of the chosen family.
 */
export function layoutFor(choice: LayoutChoice, names: string, tokens?: ReadonlySet<string>): Layout | undefined {
  if (choice === "plain") return PLAIN;
  const has = (marker?: string): boolean => !marker || !tokens || tokens.has(marker);
  const fitting = Object.entries(FAMILIES).filter(
    ([name, { markers }]) =>
      [name, "auto"].includes(choice) && [markers.prefix, markers.suffix, markers.middle].every(has),
  );
  const [name, family] =
    fitting.find(([, { named }]) => named.test(names)) ?? (tokens || choice !== "auto" ? fitting[0] : undefined) ?? [];
  if (!name || !family) return undefined;
  const { named: _named, untrained, markers, ...order } = family;
  if (choice === "auto" && untrained?.test(names)) return PLAIN;
  // Some models lack the markers for other files: CodeGemma has only Qwen's main three, and StarCoder only the main
  // three of StarCoder2.
  const { repository, file, ...main } = markers;
  const hasFiles = tokens ? has(repository) && has(file) : name !== "starcoder" || /starcoder-?2/i.test(names);
  return { name, ...order, markers: hasFiles ? markers : main };
}
